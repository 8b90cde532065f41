"""What the waiting room and the game screen share: keys run commands, and the replies are shown.

A player may type a remark without opening the chat first. Its letters must not run commands, so
once a letter means nothing, the keys that follow it closely are ignored as *prose*.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from functools import partial
from math import inf
from typing import ClassVar, Final, NamedTuple, TypeAlias

from pitchnet.errors import PitchError
from pitchnet.identity import fingerprint
from pitchnet_client.ui.controls.command import text_for
from pitchnet_client.ui.controls.commands import COMMANDS, available_commands
from pitchnet_client.ui.controls.controls import Controls
from pitchnet_client.ui.controls.facts import facts
from pitchnet_client.ui.controls.replies import (
    PageReply,
    PendingReply,
    QuestionReply,
    Reply,
    TextReply,
)
from pitchnet_client.ui.controls.status import Status, notice_words
from pitchnet_client.ui.screen.boxes import ChoiceBox, InputBox, TextBox
from pitchnet_client.ui.screen.cards import colour_cards
from pitchnet_client.ui.screen.keyboard import is_text
from pitchnet_client.ui.screen.shell import Screen
from pitchnet_client.ui.screen.spans import Line, Text, padded
from pitchnet_client.ui.screen.table.chat import PASTE_SECONDS, ChatPanel, chat_paragraphs
from pitchnet_client.ui.screen.table.pages import PAGE_WIDTH
from pitchnet_client.ui.screen.table.shortcuts import Shortcut

TableMenuItem: TypeAlias = tuple[Text, Callable[[], Reply]]
"""A row of a box that offers choices: its label, and what choosing it does."""

_PROSE_SECONDS: Final = 1.0
"""Keys this close together are one sentence."""
_PAUSE_SECONDS: Final = 0.6
"""How long a delayed shortcut waits to see whether another letter follows."""
_PLAYERS_HELP: Final = (
    "Enter mutes a player or hears them again. The fingerprint beside each name is theirs alone: "
    "compare it to be sure who it is."
)


class _DelayedCommand(NamedTuple):
    name: str
    timer: asyncio.Task[object]


class _GuardedChoiceBox(ChoiceBox[Callable[[], Reply]]):
    """A box of choices that any letter closes.

    A letter of a remark may have opened it by chance. The remark's next letter then closes it,
    before the remark's Enter can answer it.
    """

    def __init__(
        self,
        heading: str,
        question: Text,
        items: Sequence[TableMenuItem],
        on_letter: Callable[[str], None],
    ) -> None:
        super().__init__(heading, question, items)
        self._on_letter = on_letter

    def key(self, key: str) -> None:
        if len(key) == 1:
            self.finish(None)
            self._on_letter(key)
        else:
            super().key(key)


class TableScreen(Screen[None]):
    """The base of `WaitingScreen` and `GameScreen`.

    A subclass sets `shortcuts`, overrides `draw` and `update`, and extends `table_key`.
    """

    shortcuts: ClassVar[Mapping[str, Shortcut]]
    """This screen's keys, by the name of the command that each runs."""

    def __init__(self, controls: Controls, chat: ChatPanel) -> None:
        self.controls = controls
        self.chat = chat
        self.message: Text = ""
        """The latest reply or refusal, for the subclass to draw."""
        self.own_handlers: dict[str, Callable[[], Reply]] = {
            "say": chat.start_typing,
            "keys": self._open_players,
            "chatlog": lambda: self._show_log("Chat", chat_paragraphs(controls.status)),
            "notices": lambda: self._show_log("Notices", map(notice_words, controls.notices)),
        }
        """By name, the commands that this screen carries out in its own way."""
        self._notices_rung = len(controls.notices)
        self._prose_until = -inf
        self._last_letter_at = -inf
        self._delayed: _DelayedCommand | None = None

    async def work(self) -> None:
        """Follow the table's changes for as long as the screen is shown."""
        controls = self.controls
        with controls.subscribed(self.update), controls.subscribed(self._ring_for_notices):
            self.update()
            await asyncio.Event().wait()

    def _ring_for_notices(self) -> None:
        notices = self.controls.notices
        if any(notice.ring for notice in notices[self._notices_rung :]):
            self.terminal.ring()
        self._notices_rung = len(notices)

    def update(self) -> None:
        """Bring the screen up to date with the session, and finish it once its part is over."""

    def show_message(self, message: Text) -> None:
        """Show a line to the player, in place of the last one."""
        self.message = message

    # What to show

    def _key_of(self, name: str) -> str:
        """Return the key of the named command on this screen, or "" if it has none."""
        return self.shortcuts[name].key if name in self.shortcuts else ""

    def offered_shortcuts(self, status: Status) -> dict[str, Shortcut]:
        """Return, by command name, the shortcuts that are available now and have a label."""
        offered = {}
        for command in available_commands(status):
            shortcut = self.shortcuts.get(command.name)
            if shortcut and shortcut.label:
                offered[command.name] = shortcut
        return offered

    def most_pressing_fact(self, status: Status) -> Line:
        """Return the first fact that is not drawn in another way, with the key that answers it."""
        fact = next((fact for fact in facts(status) if fact.tone != "drawn"), None)
        if fact is None:
            return []
        text = fact.text
        command = COMMANDS.get(fact.command)
        if command and not command.refusal(status):
            key = self._key_of(command.name)
            way = f"Press {key}" if key else "Esc has the way"
            text += f" {way} to {fact.purpose}."
        return [(fact.tone, text)]

    def menu_items(self, status: Status) -> list[TableMenuItem]:
        """List each command that has a place in the menu now, beside its key."""
        items: list[TableMenuItem] = []
        for command in available_commands(status):
            if label := text_for(command.menu_label, status):
                if command.confirmation:
                    label += "…"
                row: Text = [f"{label:<40}", ("key", self._key_of(command.name))]
                items.append((row, partial(self.run_command, command.name)))
        return items

    # Keys

    def takes_text(self) -> bool:
        """Return whether keys are going to the chat."""
        return self.chat.takes_text(self.controls.status.now)

    def key(self, key: str) -> None:
        """Send a key to the chat, ignore it as prose, or pass it to `table_key`."""
        now = self.controls.status.now
        if self._delayed:
            self._end_delay(self._delayed, key)
        elif self.chat.wants(key, now):
            self._chat_key(key)
        elif now < self._prose_until and (is_text(key) or key == "enter"):
            self._ignore_prose(key)
        else:
            self._prose_until = -inf
            self.chat.sent_at = -inf
            is_character = len(key) == 1
            was_used = self.table_key(key)
            if is_character and not was_used:
                self._ignore_prose(key)
            self._last_letter_at = now if is_character and key.isalpha() else -inf

    def paste(self, text: str) -> None:
        """Put pasted text into the chat, opening it if need be."""
        if not self.chat.field:
            self.run_command("say")
        self.chat.paste(text)

    def _chat_key(self, key: str) -> None:
        if message := self.chat.key(key):
            self.perform(partial(COMMANDS["say"].run, self.controls, message))
        if key == "enter":
            self.chat.sent_at = self.controls.status.now

    def _ignore_prose(self, key: str) -> None:
        """Treat this key, and those that follow it closely, as a remark and not as commands."""
        status = self.controls.status
        self._prose_until = status.now + (PASTE_SECONDS if key == "enter" else _PROSE_SECONDS)
        advice = "" if COMMANDS["say"].refusal(status) else " To chat, press t first."
        self.show_message([("warn", f"What you typed did nothing.{advice}")])

    def table_key(self, key: str) -> bool:
        """Handle a key that is neither chat nor prose, and return whether it meant anything."""
        name = next((name for name in self.shortcuts if self._key_of(name).lower() == key), None)
        if name is None:
            return False
        shortcut = self.shortcuts[name]
        status = self.controls.status
        is_within_a_word = status.now - self._last_letter_at < _PROSE_SECONDS
        is_guarded = shortcut.delayed or text_for(shortcut.confirmation, status)
        if is_within_a_word and is_guarded:
            return False  # A word that ends in this key must not leave the command one Enter away.
        is_refused = bool(COMMANDS[name].refusal(status))
        if is_refused and len(key) == 1:
            self._prose_until = status.now + _PROSE_SECONDS
        if shortcut.delayed and not is_refused:
            self._delayed = _DelayedCommand(name, self.spawn(self._run_after_a_pause(name)))
        else:
            self.run_command(name, shortcut=shortcut)
        return True

    async def _run_after_a_pause(self, name: str) -> None:
        await asyncio.sleep(_PAUSE_SECONDS)
        self._run_delayed(name)

    def _end_delay(self, delayed: _DelayedCommand, key: str) -> None:
        """Settle a delayed command by the next key: text or Escape drops it, any other runs it."""
        delayed.timer.cancel()
        self._delayed = None
        is_same_key = key == self._key_of(delayed.name)
        if is_text(key) and not (is_same_key or key.isdigit()):
            self._ignore_prose(key)
        elif key != "escape":
            self._run_delayed(delayed.name)
            # Enter, or the same key again, is only impatience, but each `b` is for another bot.
            if delayed.name == "bot" and key != "enter":
                self.key(key)

    def _run_delayed(self, name: str) -> None:
        self._delayed = None
        self._last_letter_at = -inf
        self.run_command(name, shortcut=self.shortcuts[name])

    # Commands and their replies

    def run_command(self, name: str, text: str = "", *, shortcut: Shortcut | None = None) -> None:
        """Run a command, after asking for any text or confirmation that it needs.

        `shortcut` is the key that was pressed for it, if one was.
        """
        command = COMMANDS[name]
        status = self.controls.status
        action = self.own_handlers.get(name) or partial(command.run, self.controls, text)
        label = text_for(command.menu_label, status)
        warning = text_for(command.confirmation, status)
        if shortcut and not warning:
            warning = text_for(shortcut.confirmation, status)
        if refusal := command.refusal(status):
            self.show_message(refusal)
        elif command.prompt and not text:
            box = InputBox(label, command.prompt)
            self.open(box, lambda typed: self.run_command(name, typed) if typed else None)
        elif warning:
            yes: TableMenuItem = (f"Yes: {label.lower()}", action)
            no: TableMenuItem = ("No, go back", lambda: None)
            # From the menu, No comes first, so that a second Enter does nothing grave.
            self.offer(label, warning, [yes, no] if shortcut else [no, yes])
        else:
            self.perform(action, label)

    def perform(self, action: Callable[[], Reply], heading: str = "") -> None:
        """Call `action`, and show its reply or its refusal. A page is shown under `heading`."""
        try:
            reply = action()
        except PitchError as error:
            self.show_message(colour_cards(str(error), "bad"))
        else:
            self._show_reply(reply, heading)
        self.update()

    def _show_reply(self, reply: Reply, heading: str) -> None:
        match reply:
            case TextReply(text):
                self.show_message(text)
            case PageReply(paragraphs):
                self.open(TextBox(heading, [*map(colour_cards, paragraphs)], PAGE_WIDTH, indent=2))
            case QuestionReply(title, text, options):
                self.offer(title, text, [(option.label, option.choose) for option in options])
            case PendingReply(result):
                self.spawn(self._show_when_ready(result, heading))

    async def _show_when_ready(self, result: Awaitable[Reply], heading: str) -> None:
        future = asyncio.ensure_future(result)
        await asyncio.wait([future])
        self.perform(future.result, heading)

    def offer(self, heading: str, question: Text, items: Sequence[TableMenuItem]) -> None:
        """Open a box of choices, and perform the one that the player picks."""
        box = _GuardedChoiceBox(heading, question, items, self._ignore_prose)
        self.open(box, lambda action: self.perform(action, heading) if action else None)

    def _show_log(self, heading: str, paragraphs: Iterable[Text]) -> None:
        self.open(TextBox(heading, [*paragraphs], PAGE_WIDTH, indent=2, at_end=True))

    def _open_players(self) -> None:
        status = self.controls.status
        items: list[TableMenuItem] = []
        for key, name in status.people.items():
            note = "muted" if key in status.muted else ""
            if key == status.snapshot.own_key:
                note = "you"
            row = [*padded(name, 24), ("dim", fingerprint(key)), ("warn", f"  {note}")]
            items.append((row, partial(self._toggle_muted, key)))
        self.offer("Players", _PLAYERS_HELP, items)

    def _toggle_muted(self, key: bytes) -> None:
        self.controls.toggle_muted(key)
        self._open_players()
