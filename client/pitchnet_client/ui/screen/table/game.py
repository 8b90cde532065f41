"""The table during a game: it follows the session at the player's pace, and reads keys."""

import asyncio
from functools import partial
from math import inf
from typing import Final

from pitchnet.actions import Action
from pitchnet.table.peer.snapshot import Turn
from pitchnet.wording.narration import move_words
from pitchnet.wording.text import counted
from pitchnet_client.storage.settings import PACES
from pitchnet_client.ui.controls.commands import COMMANDS, Reply, worded
from pitchnet_client.ui.controls.controls import Controls
from pitchnet_client.ui.controls.facts import clock
from pitchnet_client.ui.controls.status import Status
from pitchnet_client.ui.controls.teaching import hint_figures
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.cards import inked
from pitchnet_client.ui.screen.picker import Picker
from pitchnet_client.ui.screen.scene import Scene
from pitchnet_client.ui.screen.spans import Text
from pitchnet_client.ui.screen.table import pages
from pitchnet_client.ui.screen.table.base import TableMenuItem, TableScreen
from pitchnet_client.ui.screen.table.layout import Frame, draw_game, next_change
from pitchnet_client.ui.screen.table.pacer import Pacer, scores_after
from pitchnet_client.ui.screen.table.talk import TYPING_KEYS, Talk
from pitchnet_client.ui.screen.widgets import ScrollText

_THINKING: Final = "Thinking…"
_NO_TURN: Final = "Ask for a hint when it is your turn."
_ENDING_KEYS: Final = ("r", "n", "d", "c", "k")
_MESSAGE_SECONDS: Final = 8.0
_SUMMARY_SECONDS: Final = 4.0
_SUMMARY_PACES: Final = 10
_LATE_PRESS_SECONDS: Final = 0.7
"""Enter this soon after a trick or a summary went by itself was meant for that, and is no move."""


class GameScreen(TableScreen):
    def __init__(self, controls: Controls, talk: Talk) -> None:
        super().__init__(controls, talk)
        self._pacer = Pacer(controls.status.snapshot)
        self._picker: Picker | None = None
        self._page = ScrollText()
        """The summary or the ending, which may need to scroll."""
        self._advice: Text = ""
        self._message_until = self._late_until = -inf
        self._notices_seen = self._warnings_dismissed = 0
        self._taken_back = controls.status.snapshot.taken_back
        self._token: bytes | None = None
        self._requests = controls.status.snapshot.take_backs
        self._rung_for: bytes | None = None
        self._timer: asyncio.Task[object] | None = None
        self.drawn |= {
            "hint": self._ask_for_hint,
            # The session may be a hand ahead of the screen.
            "figures": lambda: hint_figures(controls) if self._picker else _NO_TURN,
            "last": self._show_last_trick,
            "help": lambda: self.open(pages.help_page(controls.status)),
            "score": self._show_scores,
        }

    def follow(self) -> None:
        """Bring the screen's state up to the session's and the clock's."""
        status, pacer = self.controls.status, self._pacer
        if self.controls.done:
            self.controls.hold(False)
            self.finish(None)
            return
        if status.now >= self._summary_closes_at(status):
            self._close_summary()
            self._late_until = status.now + _LATE_PRESS_SECONDS
        lingered = pacer.lingering
        due = pacer.advance(status.snapshot, status.now, status.pace, choosing=bool(status.choice))
        if lingered and not pacer.lingering and self._picker:
            self._late_until = status.now + _LATE_PRESS_SECONDS
        self.controls.hold(pacer.holding)
        self._follow_turn(status)
        self._follow_take_backs(status)
        self._follow_notices(status)
        if status.now >= self._message_until:
            self.message, self._message_until = "", inf
        if self._timer:
            self._timer.cancel()
        if (wake_at := min(due or inf, self._summary_closes_at(status), self._message_until)) < inf:
            self._timer = self.spawn(self._follow_after(wake_at - status.now))
        self.refresh()

    async def _follow_after(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
        self._timer = None
        self.follow()

    def _summary_closes_at(self, status: Status) -> float:
        """In practice a summary stays. Where others wait, or nobody may be looking, it goes."""
        if self._pacer.summary is None or (status.snapshot.practice and not status.autoplay):
            return inf
        # Half of a timed turn is left for the move.
        latest = status.deadline - status.terms.turn_seconds / 2 if status.deadline else inf
        seconds = _SUMMARY_SECONDS + _SUMMARY_PACES * status.pace
        return min(self._pacer.summary_since + seconds, latest)

    def _follow_turn(self, status: Status) -> None:
        turn, caught_up = status.choice, self._pacer.caught_up
        self.title = "Your turn - pitchnet" if turn else "pitchnet"
        if turn and (caught_up or not status.snapshot.practice) and turn.token != self._rung_for:
            self._rung_for = turn.token
            self.terminal.ring()
        if (token := turn.token if turn and caught_up else None) != self._token:
            self._token, self._advice, self._picker = token, "", None
            if turn and token:
                confirm = self.terminal.settings.confirm
                self._picker = Picker(turn.view, partial(self._act, turn), confirm=confirm)

    def _follow_take_backs(self, status: Status) -> None:
        """Say when a move has been taken back, and let no older message hide a request."""
        snapshot = status.snapshot
        if snapshot.hand and len(snapshot.taken_back) > len(self._taken_back):
            seat, action = snapshot.taken_back[-1]
            if seat == snapshot.hand.turn:  # If not, it is old news to one who is catching up.
                self._set_message(inked(self._scene().narrator.take_back(seat, action)))
        self._taken_back = snapshot.taken_back
        if snapshot.take_backs != self._requests:
            self._requests = snapshot.take_backs
            if self._requests:
                self.message = self._advice = ""

    def _follow_notices(self, status: Status) -> None:
        for notice in status.notices[self._notices_seen :]:
            if notice.warning and notice.holds():
                self.message = self._advice = ""
            elif notice.holds() and self._warning(status) is None:
                self._set_message(notice.text)
        self._notices_seen = len(status.notices)

    def _warning(self, status: Status) -> int | None:
        """The place of the first warning that still holds, and has not been dismissed."""
        notices = list(enumerate(status.notices))[self._warnings_dismissed :]
        return next((place for place, notice in notices if notice.warning and notice.holds()), None)

    def _set_message(self, message: Text) -> None:
        self.message, self._message_until = message, self.controls.status.now + _MESSAGE_SECONDS

    def tell(self, message: Text) -> None:
        self._set_message(message)
        self.follow()

    # What is drawn

    def _scene(self) -> Scene:
        status, pacer = self.controls.status, self._pacer
        snapshot, rules = status.snapshot, status.terms.rules
        hints = {taken.seat: counted(taken.count, "hint") for taken in snapshot.hints}
        scene = Scene(
            rules=rules,
            names=snapshot.names,
            scores=scores_after(pacer.shown_past, rules),
            me=snapshot.me,
            hand=pacer.hand,
            cards=pacer.cards(peeking=status.peeking),
            number=snapshot.hand_number(pacer.deal),
            gathered=pacer.gathered,
            picker=None if pacer.lingering else self._picker,
            bots=[n for n, seat in enumerate(snapshot.seats) if seat and seat.kind != "human"],
            alerts={seat: f"away {clock(seconds)}" for seat, seconds in status.absences.items()},
            hints=hints,
        )
        return (
            pages.as_played(scene, snapshot, pacer.past) if pacer.past and not pacer.over else scene
        )

    def draw(self, canvas: Canvas) -> None:
        status, pacer = self.controls.status, self._pacer
        if status.snapshot.game is None:
            return
        warning = self._warning(status)
        frame = Frame(
            status=status,
            scene=self._scene(),
            past=pacer.shown_past,
            summary=pacer.summary,
            over=pacer.over,
            behind=not pacer.caught_up or bool(pacer.holding and pacer.hand),
            keys=TYPING_KEYS if self.talk.typing else self._keys(status),
            message=self.message or self._advice,
            warning="" if warning is None else status.notices[warning].text,
            fact=self.pressing_fact(status),
        )
        draw_game(canvas, frame, self.talk, self._page, self.key)
        if delay := next_change(status):
            self.refresh(delay)

    def _keys(self, status: Status) -> list[tuple[str, str]]:
        pacer = self._pacer
        picker = None if pacer.lingering else self._picker
        keys = list(picker.keys) if picker else []
        if pacer.over:
            keys = [pair for pair in self.command_keys(status) if pair[0] in _ENDING_KEYS]
            keys.append(("Enter", "back to the event" if status.fixture else "leave"))
        elif pacer.summary or (pacer.lingering and self._picker):
            keys = [("Enter", "go on")]
        if not (picker and picker.confirming):
            keys.append(("Esc", "menu"))
        naming = picker is not None and picker.view.hand.phase == "trump"
        useless = {
            "h": picker is None or self._advice,
            "g": not self._advice,
            "w": not (pacer.summary or pacer.over),
            "s": naming,
            "u": pacer.summary,
            "j": pacer.over or not worded(COMMANDS["sit"].menu, status),
            "l": pacer.over or not (pacer.hand and pacer.hand.tricks),
        }
        for key, word in self.command_keys(status):
            if not (useless.get(key) or key in _ENDING_KEYS):
                keys.append((key, word))
        return [*keys, ("?", "help")]

    # What the player does

    def table_key(self, key: str) -> bool:
        status, pacer, picker = self.controls.status, self._pacer, self._picker
        going_on, warning = key in ("enter", "space"), self._warning(status)
        if going_on and (status.now < self._late_until or self._advice == _THINKING):
            pass  # It was meant for what has just gone, or for the hint that is still to come.
        elif going_on and (pacer.lingering or not (picker or pacer.over)):
            self._go_on()
        elif picker and picker.key(key):
            self.message, self._late_until = "", -inf
            if pacer.lingering:
                self._go_on()
        elif key == "escape" and warning is not None:
            if not (self.message or self._advice):
                self._warnings_dismissed = warning + 1
            self.message = self._advice = ""
        elif (pacer.summary or pacer.over) and self._page.key(key):
            pass
        elif key in ("enter", "q") and pacer.over:
            self.command("quit")
        elif key in ("escape", "q"):
            self._open_menu(status)
        elif key in ("+", "=", "-"):
            self._change_pace(status.pace, quicker=key != "-")
        elif (key in _ENDING_KEYS and not pacer.over) or (key == "i" and self._advice):
            return False
        else:
            return super().table_key({"i": "h", "f1": "?"}.get(key, key))
        return True

    def _go_on(self) -> None:
        self.terminal.ignore_double_press()
        if self._pacer.summary:
            self._close_summary()
        self._pacer.hurry()
        self.follow()
        self._late_until = -inf

    def _close_summary(self) -> None:
        self._pacer.move_on()
        self._page = ScrollText()

    def _act(self, turn: Turn, action: Action) -> None:
        self.terminal.ignore_double_press()
        self.message = ""
        self._pacer.hurry()
        self.attempt(partial(self.controls.act, turn, action))

    def _open_menu(self, status: Status) -> None:
        items: list[TableMenuItem] = [("Back to the table", lambda: None)]
        items += self.menu_items(status)
        self.offer("Menu", f"Invite: {status.invite}" if status.invite else "", items)

    def _show_scores(self) -> None:
        snapshot = self.controls.status.snapshot
        self.open(pages.scores_page(self._scene(), snapshot, self._pacer.shown_past))

    def _show_last_trick(self) -> None:
        if self._pacer.hand and self._pacer.hand.tricks:
            self.open(pages.LastTrick(self._scene()))
        else:
            self.tell("No trick has been taken in this hand yet.")

    def _ask_for_hint(self) -> Reply:
        if self._picker is None:
            return _NO_TURN
        if self._advice == _THINKING:
            return None
        self._advice, self.message, self._picker.refusal = _THINKING, "", ""
        self._pacer.hurry()
        return self._hint(self._picker, self.controls.turn, self._picker.action)

    async def _hint(self, picker: Picker, turn: Turn, before: Action | None) -> None:
        try:
            found = await self.controls.hint(turn)
        finally:
            self._advice = ""
        if picker is self._picker:
            # A player who has meanwhile chosen something may be about to press Enter on it.
            if picker.action == before:
                picker.select(found.action)
            picker.chances = found.chances
            # The case for a pass is made with the figures of a bid, so it must say which it is.
            call = f"{move_words(found.action)}. " if found.chances else ""
            self._advice = [("accent", f"Hint: {call}"), *inked(found.reason)]

    def _change_pace(self, pace: float, *, quicker: bool) -> None:
        if others := [n for n in PACES if (PACES[n] < pace if quicker else PACES[n] > pace)]:
            self.command("pace", others[-1 if quicker else 0])
        else:
            self.tell(f"This is the {'quickest' if quicker else 'slowest'} pace.")
