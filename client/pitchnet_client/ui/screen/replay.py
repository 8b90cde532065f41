"""A past game on the felt, with all hands open: forward, back, and with the coach."""

import asyncio
from functools import partial
from typing import Final

from pitchnet.rules.explain import explain
from pitchnet.sheet import Sheet
from pitchnet_client.history.stepper import Stepper
from pitchnet_client.ui.screen.boxes import Ask, TextBox
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.cards import inked
from pitchnet_client.ui.screen.panels import draw_table, score_line, section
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
    def __init__(self, sheet: Sheet, title: str, seat: int | None = None) -> None:
        """The sheet has at least one hand."""
        self.title = f"pitchnet: {title}"
        self._stepper = Stepper(sheet, seat or 0)
        self._reseated = asyncio.Event()
        self._said = ""

    async def work(self) -> None:
        while True:
            self._reseated.clear()
            while hands := self._stepper.unreviewed:
                await self._stepper.review(hands[0])
                self.refresh()
            await self._reseated.wait()

    def key(self, key: str) -> None:
        stepper, self._said = self._stepper, ""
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
            self._reseated.set()
        elif key in ("m", "w"):
            self._visit_marks(listed=key == "w")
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

    def _visit_marks(self, *, listed: bool) -> None:
        stepper = self._stepper
        if (place := stepper.next_mark) is None:
            looking = bool(stepper.unreviewed)
            self._said = "The coach is still looking." if looking else "The coach marked no move."
        elif listed and not stepper.costliest:
            self._said = "The coach has found no mistake."
        elif listed:
            rows = [
                (inked(f"Hand {m.hand_index + 1}: {m.verdict}"), m.place) for m in stepper.costliest
            ]
            self.open(
                Ask("The moves that cost most", "", rows),
                lambda to: stepper.go(to or stepper.place),
            )
        else:
            stepper.go(place)

    async def _show_why(self) -> None:
        self.open(TextBox("Why?", [*map(inked, await self._stepper.why())], 72, indent=2))
        self.refresh()

    def _show_result(self) -> None:
        stepper = self._stepper
        last = stepper.positions[stepper.next_hand - 1]
        told = stepper.narrator.result(last.result) if last.result else ["It is unfinished."]
        self.open(TextBox(f"Hand {last.hand_index + 1}", [*map(inked, told)], 70, indent=2))

    def draw(self, canvas: Canvas) -> None:
        stepper, here = self._stepper, self._stepper.here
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
        spaces = draw_table(canvas, scene, keys, self.key, title, message_rows=3)
        self._draw_marks(section(spaces.rest, heading))
        spaces.message.paragraph(0, joined(self._story(), "\n"))

    def _story(self) -> list[Line]:
        stepper, here = self._stepper, self._stepper.here
        narrator, result = stepper.narrator, here.result
        if self._said:
            return [inked(self._said, "warn")]
        if mark := stepper.mark_at(stepper.place):
            tone = "warn" if mark.is_mistake else "good"
            return [inked(f"Coach: {mark.remark.reason}"), inked(mark.sentence, tone)]
        told = [inked(" ".join(here.lines))]
        if result:
            won = "" if result.winner is None else f" {narrator.winner(result.winner)}"
            told.append(inked(narrator.verdict(result) + won, "bold"))
        elif stepper.place == len(stepper.positions) - 1:
            told.append(inked("The hand is unfinished.", "bold"))
        return told

    def _draw_marks(self, canvas: Canvas) -> None:
        stepper = self._stepper
        left, hands = len(stepper.unreviewed), len(stepper.deals)
        y = canvas.lines(0, [f"Looking: {hands - left} of {hands}"] if left else [], "dim")
        if not (left or any(mark.is_mistake for mark in stepper.marks)):
            y = canvas.lines(0, ["Nothing to mend"], "good")
        for row, mark in enumerate(stepper.marks, start=y):
            here = mark.place == stepper.place
            line = f"{'▸' if here else ' '}Hand {mark.hand_index + 1}: {mark.tag} "
            canvas.write(0, row, inked(line + mark.played, "bold" if here else ""))
            canvas.part(0, row, None, 1).on_click(partial(stepper.go, mark.place))
