"""The full screen's replay: a past game with all hands open, and the coach's remarks on it."""

import asyncio
from functools import partial
from typing import Final

from pitchnet.rules.explain import explain
from pitchnet.sheet import Sheet
from pitchnet_client.history.stepper import Stepper
from pitchnet_client.ui.screen.boxes import ChoiceBox, TextBox
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.cards import colour_cards
from pitchnet_client.ui.screen.panels import draw_table, score_line, start_section
from pitchnet_client.ui.screen.scene import Scene
from pitchnet_client.ui.screen.shell import Screen
from pitchnet_client.ui.screen.spans import Line, joined, shortened, width_of

_KEYS: Final = (
    ("←→", "move"),
    ("↑↓", "hand"),
    ("m", "next remark"),
    ("y", "why"),
    ("Tab", "seat"),
    ("Esc", "leave"),
    ("?", "help"),
)
_HELP: Final = {
    "← →": "one move back or forward; so do Backspace and Space",
    "↑ ↓": "the previous or the next hand",
    "Home End": "the start or the end of the game",
    "m": "the next move that the coach marked",
    "w": "the moves that cost most",
    "y": "why the last move was made, by anyone, with every option's figures",
    "r": "how this hand was scored",
    "Tab": "sit in the next seat, and have its moves judged",
    "Esc": "leave",
}
_ABOUT_COACH: Final = (
    "The coach judges a move only on what its player could know. A cost is the points that the "
    "move gave up on average, over deals that fit."
)


class ReplayScreen(Screen[None]):
    """Lets the player step through a game, while the coach reviews one seat's moves behind it."""

    def __init__(self, sheet: Sheet, title: str, seat: int | None = None) -> None:
        """Open the sheet, which must have a hand, at its start. `seat` is the one to coach."""
        self.title = f"pitchnet: {title}"
        self._stepper = Stepper(sheet, seat or 0)
        self._seat_changed = asyncio.Event()
        self._message = ""
        """Shown in place of the commentary until the next key."""

    async def work(self) -> None:
        """Have the coach review every hand, and again whenever the player changes seat."""
        while True:
            self._seat_changed.clear()
            while hands := self._stepper.unreviewed:
                await self._stepper.review(hands[0])
                self.refresh()
            await self._seat_changed.wait()

    def key(self, key: str) -> None:
        """Move through the game, change seat, or open one of the boxes that `_HELP` lists."""
        stepper = self._stepper
        self._message = ""
        places = {
            **dict.fromkeys(("right", "space", "enter", "wheel-down"), stepper.place + 1),
            **dict.fromkeys(("left", "backspace", "b", "wheel-up"), stepper.place - 1),
            **dict.fromkeys(("down", "pagedown", "n"), stepper.next_hand),
            **dict.fromkeys(("up", "pageup", "p"), stepper.previous_hand),
            "home": 0,
            "end": len(stepper.positions),
        }
        if key in places:
            stepper.go(places[key])
        elif key in ("tab", "s"):
            stepper.seat = stepper.sheet.rules.left_of(stepper.seat)
            self._seat_changed.set()
        elif key in ("m", "w"):
            self._go_to_remark(from_list=key == "w")
        elif key == "y":
            self.spawn(self._show_why())
        elif key == "r":
            self._show_result()
        elif key == "?":
            rows = [[("key", f"{keys:<10}"), ("", means)] for keys, means in _HELP.items()]
            rules = [text for _, texts in explain(stepper.sheet.rules) for text in ("", *texts)]
            self.open(TextBox("Keys and rules", [*rows, "", _ABOUT_COACH, *rules], 72))
        elif key in ("escape", "q"):
            self.finish(None)

    def _go_to_remark(self, *, from_list: bool) -> None:
        """Go to the coach's next remark, or to one that is picked from the costliest mistakes."""
        stepper = self._stepper
        place = stepper.next_mark
        if place is None and stepper.unreviewed:
            self._message = "The coach is still looking."
        elif place is None:
            self._message = "The coach marked no move."
        elif not from_list:
            stepper.go(place)
        elif not stepper.costliest:
            self._message = "The coach has found no mistake."
        else:
            rows = [
                (colour_cards(f"Hand {mark.hand_index + 1}: {mark.verdict}"), mark.place)
                for mark in stepper.costliest
            ]
            box = ChoiceBox("The moves that cost most", "", rows)
            self.open(box, lambda chosen: stepper.go(chosen or stepper.place))

    async def _show_why(self) -> None:
        self.open(
            TextBox(
                "Why?", [*map(colour_cards, await self._stepper.explain_last_move())], 72, indent=2
            )
        )
        self.refresh()

    def _show_result(self) -> None:
        stepper = self._stepper
        last = stepper.positions[stepper.next_hand - 1]
        lines = stepper.narrator.result(last.result) if last.result else ["It is unfinished."]
        self.open(TextBox(f"Hand {last.hand_index + 1}", [*map(colour_cards, lines)], 70, indent=2))

    def draw(self, canvas: Canvas) -> None:
        """Draw the position, with the coach's remarks beside it and the last move under it."""
        stepper = self._stepper
        here = stepper.here
        scene = Scene(
            rules=stepper.sheet.rules,
            names=stepper.narrator.names,
            scores=here.result.scores if here.result else here.game.scores,
            onlooker_at=stepper.seat,
            hand=here.open.hand,
            cards=dict(enumerate(here.open.layout.held)),
            number=here.hand_index + 1,
        )
        moves = len(stepper.sheet.hands[here.hand_index].actions)
        title = (
            f"Replay · hand {scene.number} of {len(stepper.deals)} · move {here.step} of {moves}"
        )
        if width_of(title) + width_of(score_line(scene, canvas.width)) + 3 > canvas.width:
            title = f"Hand {scene.number}, move {here.step}"
        keys = [*_KEYS[:2], ("r", "points"), *_KEYS[3:]] if here.result else _KEYS
        heading = f"Coach for {shortened(scene.names[stepper.seat], 10)}"
        areas = draw_table(canvas, scene, keys, self.key, title, message_rows=3)
        self._draw_marks(start_section(areas.side_panel, heading))
        areas.message.write_paragraph(0, joined(self._commentary(), "\n"))

    def _commentary(self) -> list[Line]:
        stepper = self._stepper
        here = stepper.here
        narrator = stepper.narrator
        result = here.result
        if self._message:
            return [colour_cards(self._message, "warn")]
        if mark := stepper.mark_at(stepper.place):
            tone = "warn" if mark.is_mistake else "good"
            return [colour_cards(f"Coach: {mark.remark.reason}"), colour_cards(mark.sentence, tone)]
        lines = [colour_cards(" ".join(here.lines))]
        if result:
            won = "" if result.winner is None else f" {narrator.winner(result.winner)}"
            lines.append(colour_cards(narrator.verdict(result) + won, "bold"))
        elif stepper.place == len(stepper.positions) - 1:
            lines.append(colour_cards("The hand is unfinished.", "bold"))
        return lines

    def _draw_marks(self, canvas: Canvas) -> None:
        stepper = self._stepper
        hands = len(stepper.deals)
        reviewed = hands - len(stepper.unreviewed)
        y = 0
        if reviewed < hands:
            y = canvas.write_lines(0, [f"Looking: {reviewed} of {hands}"], "dim")
        elif not any(mark.is_mistake for mark in stepper.marks):
            y = canvas.write_lines(0, ["Nothing to mend"], "good")
        for row, mark in enumerate(stepper.marks, start=y):
            is_here = mark.place == stepper.place
            line = f"{'▸' if is_here else ' '}Hand {mark.hand_index + 1}: {mark.tag} {mark.played}"
            canvas.write(0, row, colour_cards(line, "bold" if is_here else ""))
            canvas.part(0, row, None, 1).on_click(partial(stepper.go, mark.place))
