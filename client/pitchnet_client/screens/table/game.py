"""The table during a game: it follows the session, and turns keys into what the player does."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Final

from msgspec.structs import replace

from pitchnet.actions import Action
from pitchnet.errors import IllegalActionError
from pitchnet.table import Table, Turn
from pitchnet_client.bots import BotError, hint
from pitchnet_client.screens.canvas import Canvas
from pitchnet_client.screens.cards import inked
from pitchnet_client.screens.picker import Picker
from pitchnet_client.screens.scene import Scene
from pitchnet_client.screens.shell import Screen
from pitchnet_client.screens.spans import Text
from pitchnet_client.screens.table import menu, pages, status
from pitchnet_client.screens.table.layout import draw_game
from pitchnet_client.screens.table.pacer import Pacer
from pitchnet_client.screens.table.talk import Talk
from pitchnet_client.screens.widgets import ScrollText
from pitchnet_client.session import Notice, Session
from pitchnet_client.session.situation import choice_due
from pitchnet_client.storage.settings import PACES, SettingsError, save_settings

_THINKING: Final = "Thinking…"
_MESSAGE_SECONDS: Final = 8.0
_SUMMARY_SECONDS: Final = 4.0
_SUMMARY_PACES: Final = 10
_LATE_PRESS_SECONDS: Final = 0.7
"""Enter this soon after a summary closed by itself was meant for the summary."""


class GameScreen(Screen[bool]):
    """It finishes with True for a rematch."""

    def __init__(self, session: Session, talk: Talk) -> None:
        self.session, self.talk = session, talk
        self.pacer = Pacer(session.snapshot)
        self.picker: Picker | None = None
        self.page = ScrollText()
        """The summary or the ending, which may need to scroll."""
        self.peeking = False
        self.advice: Text = ""
        self.message: Text = ""
        self.warnings: list[Notice] = []
        """Each stays until it no longer holds, or the player dismisses it."""
        self._message_until = self._summary_closed_at = float("-inf")
        self._notices_seen = 0
        self._token: bytes | None = None
        self._rung_for: bytes | None = None
        self._timer: asyncio.Task[object] | None = None

    async def work(self) -> None:
        unsubscribe = self.session.subscribe(self.follow)
        try:
            self.follow()
            await self.session.until(lambda: self.session.error)
            self.finish(False)
        finally:
            unsubscribe()
            self.session.held = False

    def follow(self) -> None:
        """Bring the screen's state up to the session's and the clock's."""
        session, pacer, now = self.session, self.pacer, self.session.now()
        if session.error:
            return
        if (closes_at := self.summary_closes_at) and now >= closes_at:
            self._close_summary()
            self._summary_closed_at = now
        due = pacer.advance(session.snapshot, now, self.terminal.settings.pace)
        session.held = pacer.holding
        self._follow_peeking()
        self._follow_turn()
        self._follow_notices()
        if now >= self._message_until:
            self.message = ""
        if self._timer:
            self._timer.cancel()
        times = [due, self.summary_closes_at, self._message_until if self.message else None]
        if wake_at := min(filter(None, times), default=None):
            self._timer = self.spawn(self._follow_after(wake_at - now))
        self.refresh()

    async def _follow_after(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
        self._timer = None
        self.follow()

    @property
    def summary_closes_at(self) -> float | None:
        """In practice a summary stays. Where others wait, or nobody may be looking, it goes."""
        session = self.session
        if self.pacer.summary is None or (session.snapshot.practice and not session.autoplay):
            return None
        seconds = _SUMMARY_SECONDS + _SUMMARY_PACES * self.terminal.settings.pace
        # Half of a timed turn is left for the move.
        terms, deadline = session.snapshot.terms, session.turn_deadline
        latest = deadline - terms.turn_seconds / 2 if deadline and terms else float("inf")
        return min(self.pacer.summary_since + seconds, latest)

    def _follow_peeking(self) -> None:
        """`--open-hands` peeks before this screen exists, which shows once cards are dealt."""
        snapshot = self.session.snapshot
        if snapshot.hand and snapshot.terms and not snapshot.terms.open_hands:
            self.peeking = snapshot.open_cards is not None

    def _follow_turn(self) -> None:
        turn = choice_due(self.session)
        self.title = "Your turn - pitchnet" if turn else "pitchnet"
        pressing = self.pacer.caught_up or not self.session.snapshot.practice
        if turn and pressing and turn.token != self._rung_for:
            self._rung_for = turn.token
            self.terminal.ring()
        if not self.pacer.caught_up:
            turn = None
        if (token := turn.token if turn else None) != self._token:
            self._token, self.advice, self.picker = token, "", None
            if turn:
                confirm = self.terminal.settings.confirm
                self.picker = Picker(turn.view, partial(self._act, turn), confirm=confirm)

    def _follow_notices(self) -> None:
        self.warnings = [notice for notice in self.warnings if notice.holds()]
        for notice in self.session.notices[self._notices_seen :]:
            if not notice.holds():
                continue
            if notice.warning:
                self.warnings.append(notice)
                self.message = self.advice = ""
            elif not self.warnings:
                self._set_message(notice.text)
        self._notices_seen = len(self.session.notices)

    @property
    def scene(self) -> Scene:
        snapshot, pacer = self.session.snapshot, self.pacer
        assert snapshot.game is not None
        result = pacer.summary.result if pacer.summary else None
        scores = result.scores if result else pacer.scores_before
        return Scene(
            rules=snapshot.game.rules,
            names=snapshot.names,
            scores=snapshot.game.scores if pacer.over else scores,
            me=snapshot.me,
            hand=pacer.hand,
            cards=pacer.cards(peeking=self.peeking),
            number=pacer.deal + 1,
            gathered=pacer.gathered,
            picker=self.picker,
            tags=status.seat_tags(snapshot),
            alerts=status.absences(snapshot, self.session.now()),
        )

    def draw(self, canvas: Canvas) -> None:
        if self.session.snapshot.game:
            draw_game(canvas, self)

    # What the player does

    def key(self, key: str) -> None:
        pacer, deciding = self.pacer, key in ("enter", "space")
        if self.talk.typing:
            self.talk.key(key)
            if key == "enter":
                self.terminal.ignore_double_press()
        elif deciding and self.session.now() - self._summary_closed_at < _LATE_PRESS_SECONDS:
            pass
        elif self.picker and self.picker.key(key):
            self.message = ""
        elif key == "escape" and self.warnings and (self.message or self.advice):
            self.message = self.advice = ""
        elif key == "escape" and self.warnings:
            del self.warnings[0]
        elif (pacer.summary or pacer.over) and self.page.key(key):
            pass
        elif key == "enter" or (deciding and not pacer.over):
            self._go_on()
        else:
            self.command(key.lower())

    def paste(self, text: str) -> None:
        self.talk.paste(text)

    def _go_on(self) -> None:
        self.terminal.ignore_double_press()
        if self.pacer.over:
            self.finish(False)
            return
        if self.pacer.summary:
            self._close_summary()
        self.pacer.hurry()
        self.follow()

    def _close_summary(self) -> None:
        self.pacer.move_on()
        self.page = ScrollText()

    def command(self, key: str) -> None:
        snapshot = self.session.snapshot
        assert snapshot.terms is not None
        match key:
            case "?" | "f1":
                self.open(pages.help_page(snapshot.terms, practice=snapshot.practice))
            case "s":
                self.open(pages.scores_page(self.scene, self.pacer.shown_past))
            case "l" if self.pacer.hand and self.pacer.hand.tricks:
                self.open(pages.LastTrick(self.scene))
            case "l":
                self.tell("No trick has been taken in this hand yet.")
            case "h" | "i":
                self._ask_for_hint()
            case "t":
                self.talk.begin()
            case "v":
                menu.open_vote(self)
            case "u":
                self.do(Table.undo if snapshot.practice else _no_undo)
            case "o":
                self.do(self._peek)
            case "f" if snapshot.me is not None:
                self.session.autoplay = not self.session.autoplay
            case "+" | "=" | "-":
                self._change_pace(quicker=key != "-")
            case "r" if self.may_rematch:
                self.finish(True)
            case "q" if self.pacer.over:
                self.finish(False)
            case "escape" | "q":
                menu.open_menu(self)

    @property
    def may_rematch(self) -> bool:
        session = self.session
        return self.pacer.over and session.snapshot.me is not None and session.rematch is not None

    def tell(self, message: Text) -> None:
        self._set_message(message)
        self.follow()

    def _set_message(self, message: Text) -> None:
        self.message, self._message_until = message, self.session.now() + _MESSAGE_SECONDS

    def do(self, call: Callable[[Table], object]) -> None:
        try:
            self.session.do(call)
        except IllegalActionError as error:
            self.tell(inked(str(error), "bad"))

    def _act(self, turn: Turn, action: Action) -> None:
        self.terminal.ignore_double_press()
        self.message = ""
        self.pacer.hurry()
        self.do(lambda table: table.act(turn.token, action))

    def _peek(self, table: Table) -> None:
        table.peek(not self.peeking)
        self.peeking = not self.peeking

    def _ask_for_hint(self) -> None:
        if not self.session.hints_allowed:
            self.tell("Hints are off at a rated table.")
        elif self.picker is None:
            self.tell("Ask for a hint when it is your turn.")
        elif self.advice != _THINKING:
            self.advice, self.message, self.picker.refusal = _THINKING, "", ""
            self.spawn(self._hint(self.picker))

    async def _hint(self, picker: Picker) -> None:
        before = picker.action
        try:
            found = await asyncio.to_thread(hint, picker.view)
        except BotError as error:
            self.advice = [("bad", str(error))] if picker is self.picker else self.advice
            return
        if picker is self.picker:
            # A player who has meanwhile chosen something may be about to press Enter on it.
            if picker.action == before:
                picker.select(found.action)
            picker.chances = found.chances
            legend = [("dim", " Under each bid is your chance of making it.")] * bool(found.chances)
            self.advice = [("accent", "Hint: "), *inked(found.reason), *legend]

    def _change_pace(self, *, quicker: bool) -> None:
        pace = self.terminal.settings.pace
        others = [n for n in PACES if (PACES[n] < pace if quicker else PACES[n] > pace)]
        if not others:
            self.tell(f"This is the {'quickest' if quicker else 'slowest'} pace.")
            return
        name = others[-1 if quicker else 0]
        self.session.pace = PACES[name]
        self.terminal.settings = replace(self.terminal.settings, pace=PACES[name])
        with suppress(SettingsError, OSError):
            save_settings(pace=PACES[name])
        self.tell(f"Pace: {name}.")


def _no_undo(_: Table) -> None:
    raise IllegalActionError("A signed move is final. Only a practice game has undo.")
