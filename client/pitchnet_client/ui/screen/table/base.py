"""What the waiting room and the game share: keys run commands, and their replies are shown."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import partial
from math import inf
from typing import Final

from pitchnet.errors import PitchError
from pitchnet.identity import fingerprint
from pitchnet_client.ui.controls.commands import COMMANDS, Command, Reply, available, worded
from pitchnet_client.ui.controls.controls import Controls
from pitchnet_client.ui.controls.dialogs import Menu
from pitchnet_client.ui.controls.facts import facts
from pitchnet_client.ui.controls.status import Status, notice_words
from pitchnet_client.ui.screen.boxes import Ask, Prompt, TextBox
from pitchnet_client.ui.screen.cards import inked
from pitchnet_client.ui.screen.keyboard import is_text
from pitchnet_client.ui.screen.shell import Screen
from pitchnet_client.ui.screen.spans import Line, Text, padded
from pitchnet_client.ui.screen.table.pages import PAGE_WIDTH
from pitchnet_client.ui.screen.table.talk import PASTE_SECONDS, Talk, chat_paragraphs

TableMenuItem = tuple[Text, Callable[[], Reply]]
_PROSE_SECONDS: Final = 1.0
"""Keys this close together are one sentence."""
_PAUSE_SECONDS: Final = 0.6
_PLAYERS: Final = (
    "Enter mutes a player or hears them again. The fingerprint beside each name is theirs alone: "
    "compare it to be sure who it is."
)


class _TableAsk(Ask[Callable[[], Reply]]):
    """A letter may have opened it by chance. The next closes it, before an Enter can answer."""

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
    def __init__(self, controls: Controls, talk: Talk) -> None:
        self.controls, self.talk = controls, talk
        self.message: Text = ""
        self._notices_rung = len(controls.notices)
        self._prose_until = self._letter_at = -inf
        self._pending: tuple[Command, asyncio.Task[object]] | None = None
        """The command that waits to see whether a word follows."""
        self.drawn: dict[str, Callable[[], Reply]] = {
            "say": talk.begin,
            "keys": self._open_players,
            "chatlog": lambda: self._show_log("Chat", chat_paragraphs(controls.status)),
            "notices": lambda: self._show_log("Notices", map(notice_words, controls.notices)),
        }
        """The commands that this screen carries out in its own way."""

    async def work(self) -> None:
        with self.controls.following(self.follow), self.controls.following(self._ring):
            self.follow()
            await asyncio.Event().wait()

    def _ring(self) -> None:
        notices = self.controls.notices
        if any(notice.ring for notice in notices[self._notices_rung :]):
            self.terminal.ring()
        self._notices_rung = len(notices)

    def follow(self) -> None:
        """Bring the screen up to date with the session, and finish it once its part is over."""

    def tell(self, message: Text) -> None:
        self.message = message

    def key_of(self, command: Command) -> tuple[str, str]:
        """The command's key on this screen, and its word in the row of keys."""
        key, _, word = command.key.partition(" ")
        return key, word

    def command_keys(self, status: Status) -> list[tuple[str, str]]:
        return [pair for pair in map(self.key_of, available(status)) if pair[1]]

    def pressing_fact(self, status: Status) -> Line:
        """The first fact that is not drawn in another way, and the key that answers it."""
        if (fact := next((f for f in facts(status) if f.tone != "drawn"), None)) is None:
            return []
        command, offer = COMMANDS.get(fact.command), ""
        if command and not command.refusal(status):
            way = f"Press {key}" if (key := self.key_of(command)[0]) else "Esc has the way"
            offer = f" {way} to {fact.purpose}."
        return [(fact.tone, fact.text + offer)]

    def takes_text(self) -> bool:
        return self.talk.takes_text(self.controls.status.now)

    def key(self, key: str) -> None:
        now = self.controls.status.now
        if self._pending:
            self._pending[1].cancel()
            self._follow_pending(self._pending[0], key)
        elif self.talk.wants(key, now):
            if said := self.talk.key(key):
                self.attempt(partial(COMMANDS["say"].run, self.controls, said))
            if key == "enter":
                self.talk.sent_at = self.controls.status.now
        elif now < self._prose_until and (is_text(key) or key == "enter"):
            self._ignore_prose(key)
        else:
            self._prose_until = self.talk.sent_at = -inf
            if not self.table_key(key) and len(key) == 1:
                self._ignore_prose(key)
            self._letter_at = now if key.isalpha() and len(key) == 1 else -inf

    def _follow_pending(self, command: Command, key: str) -> None:
        """Text makes a remark of its key, Esc takes it back, and any other key ends the wait."""
        self._pending, is_same = None, key == self.key_of(command)[0]
        if is_text(key) and not (is_same or key.isdigit()):
            self._ignore_prose(key)
        elif key != "escape":
            self._run_pending(command)
            # Enter, or the same key again, is only impatience, but each `b` is for another bot.
            if command.name == "bot" and key != "enter":
                self.key(key)

    def _ignore_prose(self, key: str) -> None:
        """A letter that means nothing here starts a sentence, whose other keys are no commands."""
        status = self.controls.status
        self._prose_until = status.now + (PASTE_SECONDS if key == "enter" else _PROSE_SECONDS)
        chat = "" if COMMANDS["say"].refusal(status) else " To chat, press t first."
        self.tell([("warn", f"What you typed did nothing.{chat}")])

    def paste(self, text: str) -> None:
        if not self.talk.typing:
            self.command("say")
        self.talk.paste(text)

    def table_key(self, key: str) -> bool:
        """Take a key that is not part of a chat message, and say whether it means anything."""
        named = (command for command in COMMANDS.values() if self.key_of(command)[0].lower() == key)
        command, status = next(named, None), self.controls.status
        in_a_word = status.now - self._letter_at < _PROSE_SECONDS
        if command is None or (in_a_word and (command.waits or worded(command.key_asks, status))):
            return False  # A word that ends in its key must not leave it one Enter away.
        if command.refusal(status) and len(key) == 1:
            self._prose_until = status.now + _PROSE_SECONDS
        if command.waits and not command.refusal(status):
            self._pending = (command, self.spawn(self._command_after_a_pause(command)))
        else:
            self.command(command.name, by_key=True)
        return True

    async def _command_after_a_pause(self, command: Command) -> None:
        await asyncio.sleep(_PAUSE_SECONDS)
        self._run_pending(command)

    def _run_pending(self, command: Command) -> None:
        self._pending, self._letter_at = None, -inf
        self.command(command.name, by_key=True)

    def command(self, name: str, text: str = "", *, by_key: bool = False) -> None:
        command, status = COMMANDS[name], self.controls.status
        deed = self.drawn.get(name) or partial(command.run, self.controls, text)
        label, question = worded(command.menu, status), worded(command.asks, status)
        if by_key:
            question = question or worded(command.key_asks, status)
        if refusal := command.refusal(status):
            self.tell(refusal)
        elif command.prompts and not text:
            prompt = Prompt(label, command.prompts)
            self.open(prompt, lambda typed: self.command(name, typed) if typed else None)
        elif question:
            answers: list[TableMenuItem] = [
                (f"Yes: {label.lower()}", deed),
                ("No, go back", lambda: None),
            ]
            # A second Enter in the menu must not do what is grave.
            self.offer(label, question, answers if by_key else answers[::-1])
        else:
            self.attempt(deed, label)

    def attempt(self, deed: Callable[[], Reply], heading: str = "") -> None:
        """Do it, and show its reply or its refusal."""
        try:
            reply = deed()
        except PitchError as error:
            self.tell(inked(str(error), "bad"))
        else:
            if isinstance(reply, Awaitable):
                self.spawn(self._attempt_later(reply, heading))
            elif isinstance(reply, Menu):
                self.offer(reply.title, reply.intro[0], [(i.label, i.value) for i in reply.items])
            elif isinstance(reply, list):
                self.open(TextBox(heading, [*map(inked, reply)], PAGE_WIDTH, indent=2))
            elif reply:
                self.tell(reply)
        self.follow()

    async def _attempt_later(self, reply: Awaitable[Reply], heading: str) -> None:
        await asyncio.wait([future := asyncio.ensure_future(reply)])
        self.attempt(future.result, heading)

    def offer(self, heading: str, question: Text, items: Sequence[TableMenuItem]) -> None:
        ask = _TableAsk(heading, question, items, self._ignore_prose)
        self.open(ask, lambda deed: self.attempt(deed, heading) if deed else None)

    def menu_items(self, status: Status) -> list[TableMenuItem]:
        """List each command that has a place in the menu now, beside its key."""
        items: list[TableMenuItem] = []
        for command in available(status):
            if label := worded(command.menu, status):
                label += "…" if command.asks else ""
                row: Text = [f"{label:<40}", ("key", self.key_of(command)[0])]
                items.append((row, partial(self.command, command.name)))
        return items

    def _show_log(self, heading: str, paragraphs: Iterable[Text]) -> None:
        self.open(TextBox(heading, [*paragraphs], PAGE_WIDTH, indent=2, at_end=True))

    def _open_players(self) -> None:
        def toggle(key: bytes) -> None:
            self.controls.toggle_muted(key)
            self._open_players()

        status, items = self.controls.status, list[TableMenuItem]()
        for key, name in status.people.items():
            muted = "muted" if key in status.muted else ""
            state = ("warn", f"  {'you' if key == status.snapshot.own_key else muted}")
            items.append(
                ([*padded(name, 24), ("dim", fingerprint(key)), state], partial(toggle, key))
            )
        self.offer("Players", _PLAYERS, items)
