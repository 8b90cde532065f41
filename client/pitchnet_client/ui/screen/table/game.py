"""The table's screen during a game: it follows the session at the player's pace, and reads keys.

This module keeps the screen's state. `pacer.py` decides how much of the game has been shown, and
`layout.py` does the drawing. The pacer *lingers* while a finished trick stays in view, and is
*holding* while the bots should wait for the screen. Its `past` is the finished hand that it shows.
"""

import asyncio
from functools import partial
from math import inf
from typing import Final

from pitchnet.actions import Action
from pitchnet.table.peer.snapshot import Turn
from pitchnet.wording.narration import move_words
from pitchnet.wording.text import counted
from pitchnet_client.storage.settings import PACES
from pitchnet_client.ui.controls.command import text_for
from pitchnet_client.ui.controls.commands import COMMANDS
from pitchnet_client.ui.controls.controls import Controls
from pitchnet_client.ui.controls.facts import duration_words
from pitchnet_client.ui.controls.replies import PendingReply, Reply, TextReply
from pitchnet_client.ui.controls.status import Status
from pitchnet_client.ui.controls.teaching import hint_figures
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.cards import colour_cards
from pitchnet_client.ui.screen.picker import Picker
from pitchnet_client.ui.screen.scene import Scene
from pitchnet_client.ui.screen.spans import Text
from pitchnet_client.ui.screen.table import pages
from pitchnet_client.ui.screen.table.base import TableMenuItem, TableScreen
from pitchnet_client.ui.screen.table.chat import TYPING_KEYS, ChatPanel
from pitchnet_client.ui.screen.table.layout import Frame, draw_game, seconds_until_redraw
from pitchnet_client.ui.screen.table.pacer import Pacer, scores_after
from pitchnet_client.ui.screen.table.shortcuts import GAME_SHORTCUTS
from pitchnet_client.ui.screen.widgets import KeyHint, ScrollText

_THINKING: Final = "Thinking…"
_NO_TURN: Final = TextReply("Ask for a hint when it is your turn.")
_KEY_ALIASES: Final = {"i": "h", "f1": "?"}
_AFTER_GAME_KEYS: Final = {
    shortcut.key for shortcut in GAME_SHORTCUTS.values() if shortcut.after_game
}
_MESSAGE_SECONDS: Final = 8.0
_SUMMARY_SECONDS: Final = 4.0
_SUMMARY_PACES: Final = 10
"""A summary that closes by itself stays for `_SUMMARY_SECONDS`, and this many times the pace."""
_LATE_PRESS_SECONDS: Final = 0.7
"""Enter this soon after a trick or a summary went by itself was meant for that, and is no move."""


class GameScreen(TableScreen):
    """Shows a game from its first deal to its result, and takes the player's moves."""

    shortcuts = GAME_SHORTCUTS

    def __init__(self, controls: Controls, chat: ChatPanel) -> None:
        super().__init__(controls, chat)
        snapshot = controls.status.snapshot
        self._pacer = Pacer(snapshot)
        self._picker: Picker | None = None
        self._picker_token: bytes | None = None
        """The token of the turn that the picker is for."""
        self._rung_token: bytes | None = None
        """The token of the last turn for which the bell rang."""
        self._page = ScrollText()
        """The summary or the ending, which may need to scroll."""
        self._hint_text: Text = ""
        """The hint for this turn, or `_THINKING` while it is being worked out."""
        self._message_until = -inf
        self._ignore_enter_until = -inf
        self._notices_seen = 0
        self._notices_dismissed = 0
        """Warnings among this many of the first notices are no longer shown."""
        self._taken_back = snapshot.taken_back
        self._take_back_requests = snapshot.take_backs
        self._timer: asyncio.Task[object] | None = None
        self.own_handlers |= {
            "hint": self._ask_for_hint,
            "figures": self._ask_for_figures,
            "last": self._show_last_trick,
            "help": lambda: self.open(pages.help_page(controls.status)),
            "score": self._show_scores,
        }

    def update(self) -> None:
        """Bring the screen's state up to the session's and the clock's."""
        status = self.controls.status
        if self.controls.should_close:
            self.controls.hold_automatic_moves(False)
            self.finish(None)
            return
        next_move_at = self._advance_pacer(status)
        self._update_turn(status)
        self._update_take_backs(status)
        self._update_notices(status)
        if status.now >= self._message_until:
            self.message = ""
            self._message_until = inf
        if self._timer:
            self._timer.cancel()
        wake_at = min(next_move_at, self._summary_closes_at(status), self._message_until)
        if wake_at < inf:
            self._timer = self.spawn(self._update_after(wake_at - status.now))
        self.refresh()

    async def _update_after(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
        self._timer = None
        self.update()

    def _advance_pacer(self, status: Status) -> float:
        """Show the moves that are due. Return the time when more will be, or infinity."""
        pacer = self._pacer
        if status.now >= self._summary_closes_at(status):
            self._close_summary()
            self._ignore_enter_until = status.now + _LATE_PRESS_SECONDS
        was_lingering = pacer.lingering
        choosing = status.turn_to_choose is not None
        due_at = pacer.advance(status.snapshot, status.now, status.pace, choosing=choosing)
        if was_lingering and not pacer.lingering and self._picker:
            self._ignore_enter_until = status.now + _LATE_PRESS_SECONDS
        self.controls.hold_automatic_moves(pacer.holding)
        return due_at or inf

    def _summary_closes_at(self, status: Status) -> float:
        """Return when the summary closes by itself, as it does if others wait or nobody looks."""
        waits_for_enter = status.snapshot.practice and not status.autoplay
        if self._pacer.summary is None or waits_for_enter:
            return inf
        # Half of a timed turn is left for the move.
        latest = status.deadline - status.terms.turn_seconds / 2 if status.deadline else inf
        seconds = _SUMMARY_SECONDS + _SUMMARY_PACES * status.pace
        return min(self._pacer.summary_since + seconds, latest)

    def _update_turn(self, status: Status) -> None:
        """Ring for a new turn, and offer it once all the moves before it have been shown."""
        turn = status.turn_to_choose
        caught_up = self._pacer.caught_up
        self.title = "Your turn - pitchnet" if turn else "pitchnet"
        may_ring = caught_up or not status.snapshot.practice
        if turn and may_ring and turn.token != self._rung_token:
            self._rung_token = turn.token
            self.terminal.ring()
        token = turn.token if turn and caught_up else None
        if token != self._picker_token:
            self._picker_token = token
            self._hint_text = ""
            self._picker = None
            if turn and token:
                confirm = self.terminal.settings.confirm
                self._picker = Picker(turn.view, partial(self._make_move, turn), confirm=confirm)

    def _update_take_backs(self, status: Status) -> None:
        """Say when a move has been taken back, and let no older message hide a request."""
        snapshot = status.snapshot
        if snapshot.hand and len(snapshot.taken_back) > len(self._taken_back):
            seat, action = snapshot.taken_back[-1]
            if seat == snapshot.hand.turn:  # If not, it is old news to one who is catching up.
                self._set_message(colour_cards(self._scene().narrator.take_back(seat, action)))
        self._taken_back = snapshot.taken_back
        if snapshot.take_backs != self._take_back_requests:
            self._take_back_requests = snapshot.take_backs
            if snapshot.take_backs:
                self._clear_messages()

    def _update_notices(self, status: Status) -> None:
        """Show each new notice as a message, but let none hide a warning."""
        for notice in status.notices[self._notices_seen :]:
            if notice.warning and notice.holds():
                self._clear_messages()
            elif notice.holds() and self._warning_index(status) is None:
                self._set_message(notice.text)
        self._notices_seen = len(status.notices)

    def _warning_index(self, status: Status) -> int | None:
        """Return the index of the first warning that still holds, and has not been dismissed."""
        for index in range(self._notices_dismissed, len(status.notices)):
            notice = status.notices[index]
            if notice.warning and notice.holds():
                return index
        return None

    def _set_message(self, message: Text) -> None:
        self.message = message
        self._message_until = self.controls.status.now + _MESSAGE_SECONDS

    def _clear_messages(self) -> None:
        self.message = ""
        self._hint_text = ""

    def show_message(self, message: Text) -> None:
        """Show a line under the table for a few seconds."""
        self._set_message(message)
        self.update()

    # What is drawn

    @property
    def _shown_picker(self) -> Picker | None:
        """The picker, unless a finished trick is still being shown."""
        return None if self._pacer.lingering else self._picker

    def _scene(self) -> Scene:
        status = self.controls.status
        snapshot = status.snapshot
        rules = status.terms.rules
        pacer = self._pacer
        bots = [
            number for number, seat in enumerate(snapshot.seats) if seat and seat.kind != "human"
        ]
        alerts = {seat: f"away {duration_words(away)}" for seat, away in status.absences.items()}
        scene = Scene(
            rules=rules,
            names=snapshot.names,
            scores=scores_after(pacer.shown_past, rules),
            me=snapshot.me,
            hand=pacer.hand,
            cards=pacer.face_up_cards(peeking=status.peeking),
            number=snapshot.hand_number(pacer.deal_number),
            gathered=pacer.gathered,
            picker=self._shown_picker,
            bots=bots,
            alerts=alerts,
            hints={taken.seat: counted(taken.count, "hint") for taken in snapshot.hints},
        )
        if pacer.past and not pacer.over:
            return pages.with_players_of(scene, snapshot, pacer.past)
        return scene

    def draw(self, canvas: Canvas) -> None:
        """Draw the game as far as the pacer has shown it."""
        status = self.controls.status
        if status.snapshot.game is None:
            return
        pacer = self._pacer
        warning = self._warning_index(status)
        frame = Frame(
            status=status,
            scene=self._scene(),
            past=pacer.shown_past,
            summary=pacer.summary,
            over=pacer.over,
            behind=not pacer.caught_up or bool(pacer.holding and pacer.hand),
            keys=TYPING_KEYS if self.chat.field else self._key_hints(status),
            message=self.message or self._hint_text,
            warning="" if warning is None else status.notices[warning].text,
            fact=self.most_pressing_fact(status),
        )
        draw_game(canvas, frame, self.chat, self._page, self.key)
        if delay := seconds_until_redraw(status):
            self.refresh(delay)

    def _key_hints(self, status: Status) -> list[KeyHint]:
        pacer = self._pacer
        picker = self._shown_picker
        offered = self.offered_shortcuts(status)
        hints = list(picker.key_hints) if picker else []
        if pacer.over:
            hints = [
                (shortcut.key, shortcut.label)
                for shortcut in offered.values()
                if shortcut.after_game
            ]
            hints.append(("Enter", "back to the event" if status.is_fixture else "leave"))
        elif pacer.summary or (pacer.lingering and self._picker):
            hints = [("Enter", "go on")]
        if not (picker and picker.confirming):
            hints.append(("Esc", "menu"))
        # The row is short, so it leaves out a command that is allowed but of no use just now.
        is_of_no_use = {
            "hint": picker is None or self._hint_text,
            "figures": not self._hint_text,
            "why": not (pacer.summary or pacer.over),
            "score": picker and picker.view.hand.phase == "trump",  # There `s` is spades.
            "takeback": pacer.summary,
            "sit": pacer.over or not text_for(COMMANDS["sit"].menu_label, status),
            "last": pacer.over or not (pacer.hand and pacer.hand.tricks),
        }
        for name, shortcut in offered.items():
            if not (is_of_no_use.get(name) or shortcut.after_game):
                hints.append((shortcut.key, shortcut.label))
        return [*hints, ("?", "help")]

    # What the player does

    def table_key(self, key: str) -> bool:
        """Go on, choose a move, scroll, or run a command. Return whether the key meant anything."""
        status = self.controls.status
        pacer = self._pacer
        picker = self._picker
        warning = self._warning_index(status)
        means_go_on = key in ("enter", "space")
        if means_go_on and (status.now < self._ignore_enter_until or self._hint_text == _THINKING):
            pass  # It was meant for what has just gone, or for the hint that is still to come.
        elif means_go_on and (pacer.lingering or not (picker or pacer.over)):
            self._go_on()
        elif picker and picker.key(key):
            self.message = ""
            self._ignore_enter_until = -inf
            if pacer.lingering:
                self._go_on()
        elif key == "escape" and warning is not None:
            if not (self.message or self._hint_text):  # Either would be hiding the warning.
                self._notices_dismissed = warning + 1
            self._clear_messages()
        elif (pacer.summary or pacer.over) and self._page.key(key):
            pass  # The page has scrolled.
        elif key in ("enter", "q") and pacer.over:
            self.run_command("quit")
        elif key in ("escape", "q"):
            self._open_menu(status)
        elif key in ("+", "=", "-"):
            self._change_pace(status.pace, quicker=key != "-")
        elif key in _AFTER_GAME_KEYS and not pacer.over:
            return False
        elif key == "i" and self._hint_text:
            return False  # After `h` it is more likely the word "hi" than a second hint.
        else:
            return super().table_key(_KEY_ALIASES.get(key, key))
        return True

    def _go_on(self) -> None:
        """Put away the trick or the summary that is being shown."""
        self.terminal.ignore_double_press()
        if self._pacer.summary:
            self._close_summary()
        self._pacer.skip_pause()
        self.update()
        self._ignore_enter_until = -inf

    def _close_summary(self) -> None:
        self._pacer.close_summary()
        self._page = ScrollText()

    def _make_move(self, turn: Turn, action: Action) -> None:
        self.terminal.ignore_double_press()
        self.message = ""
        self._pacer.skip_pause()
        self.perform(partial(self.controls.act, turn, action))

    def _open_menu(self, status: Status) -> None:
        items: list[TableMenuItem] = [("Back to the table", lambda: None)]
        items += self.menu_items(status)
        self.offer("Menu", f"Invite: {status.invite}" if status.invite else "", items)

    def _show_scores(self) -> None:
        snapshot = self.controls.status.snapshot
        self.open(pages.scores_page(self._scene(), snapshot, self._pacer.shown_past))

    def _show_last_trick(self) -> None:
        if self._pacer.hand and self._pacer.hand.tricks:
            self.open(pages.LastTrickBox(self._scene()))
        else:
            self.show_message("No trick has been taken in this hand yet.")

    def _ask_for_figures(self) -> Reply:
        if self._picker is None:  # The session may be a hand ahead of the screen.
            return _NO_TURN
        return PendingReply(hint_figures(self.controls))

    def _ask_for_hint(self) -> Reply:
        picker = self._picker
        if picker is None:
            return _NO_TURN
        if self._hint_text == _THINKING:
            return None
        self._hint_text = _THINKING
        self.message = ""
        picker.refusal = ""
        self._pacer.skip_pause()
        return PendingReply(self._show_hint(picker, self.controls.turn, picker.action))

    async def _show_hint(self, picker: Picker, turn: Turn, selected_before: Action | None) -> None:
        try:
            hint = await self.controls.hint(turn)
        finally:
            self._hint_text = ""
        if picker is not self._picker:
            return
        # A player who has meanwhile chosen something may be about to press Enter on it.
        if picker.action == selected_before:
            picker.select(hint.action)
        picker.chances = hint.chances
        # The case for a pass is made with the figures of a bid, so it must say which it is.
        move = f"{move_words(hint.action)}. " if hint.chances else ""
        self._hint_text = [("accent", f"Hint: {move}"), *colour_cards(hint.reason)]

    def _change_pace(self, pace: float, *, quicker: bool) -> None:
        """Step to the next named pace. `PACES` runs from the quickest to the slowest."""
        if quicker:
            nearest_first = [name for name in reversed(PACES) if PACES[name] < pace]
        else:
            nearest_first = [name for name in PACES if PACES[name] > pace]
        if nearest_first:
            self.run_command("pace", nearest_first[0])
        else:
            self.show_message(f"This is the {'quickest' if quicker else 'slowest'} pace.")
