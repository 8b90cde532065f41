"""A table as lines: tell the news, and take a typed line when one is wanted.

A person may type at any time. A pipe is read only when a choice is due, so that its lines answer
the questions that they were written for.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from math import inf
from typing import Any, Final

from pitchnet.errors import NotationError, PitchError
from pitchnet.parsing.typed import nearest_name, shown, yes_or_no
from pitchnet.wording.narration import move_words
from pitchnet.wording.text import counted
from pitchnet_client.runtime.errors import InputError
from pitchnet_client.storage.settings import Settings
from pitchnet_client.ui.controls.commands import COMMANDS, Reply, worded
from pitchnet_client.ui.controls.controls import Controls
from pitchnet_client.ui.controls.dialogs import Menu, MenuItem
from pitchnet_client.ui.controls.status import Status
from pitchnet_client.ui.plain.commentary import Commentary
from pitchnet_client.ui.plain.enquiries import ANSWERS
from pitchnet_client.ui.plain.lines import Lines
from pitchnet_client.ui.plain.moves import held, hint_lines, question, read_move
from pitchnet_client.ui.plain.news import GameNews

ALIASES: Final = {"?": "help", "q": "quit", "exit": "quit", "chat": "say"}
ALIASES.update(scores="score", hand="cards", seats="who", trick="last")
_VOTING_WORDS: Final = ("vote", "agree", "wait", "abandon")
_VERBS: Final = ("pass", "bid", "trump", "discard", "play", "out")


class PlainGame:
    def __init__(self, controls: Controls, settings: Settings, lines: Lines | None = None) -> None:
        self._controls, self._settings = controls, settings
        self._lines = lines or Lines(ascii=settings.ascii)
        self._keyboard = self._lines.keyboard
        self._session = controls.session
        self._commentary = Commentary()
        self._news = GameNews()
        self._unconfirmed: Callable[[], Reply] | None = None
        self._asked: object = None
        self._greeted = self._ask_again = False
        self._changed = asyncio.Event()

    async def run(self) -> None:
        """Play or watch one game, until the player leaves or goes on to the next."""
        controls = self._controls
        if controls.session is not self._session:
            self._session = controls.session
            self._commentary = Commentary()
            self._news = GameNews(self._news.chat_told)
        self._unconfirmed = None
        with controls.following(self._changed.set):
            while True:
                status = controls.status
                if self._settings.bell and self._news.rings(status):
                    self._lines.ring()
                self._lines.prose(*self._news.lines(status))
                self._lines.prose(*self._commentary.news(status.snapshot))
                self._lines.prose(*self._news.closing_lines(status))
                if status.snapshot.ending and not (self._keyboard.attended and status.may_rematch):
                    controls.leave()
                if controls.done:
                    return
                self._ask(status)
                if await self._line_arrives(status):
                    await self._take(await self._keyboard.line())

    def _ask(self, status: Status) -> None:
        """Put the question once, and again after each line that leaves it open."""
        turn = status.choice
        asking = turn.token if turn else status.snapshot.ending
        is_new, self._asked = asking != self._asked, asking
        if self._unconfirmed or not (is_new or self._ask_again):
            return
        self._ask_again = False
        if turn and is_new:
            words = "hint, auto or help" if status.allows_hints else "auto or help"
            first = "" if self._greeted else f" (Type {words} at any turn.)"
            self._lines.say(f"You hold {held(turn.view.hand, turn.view.cards)}.{first}")
            self._greeted = True
            if self._settings.bell:
                self._lines.ring()
        if turn:
            left = counted(round((status.deadline or 0) - status.now), "second")
            timer = f" You have {left}." if status.deadline else ""
            self._lines.say(f"Your turn: {question(turn.view)}{timer}")
        elif asking and not status.evening.ready:
            others = "rotate for the next partners, draw to draw for them, "
            ways = others if status.chooses_partners else ""
            ways += "rules NAME for other rules, " if status.may_set_rules else ""
            self._lines.say(f"Type rematch to play again, {ways}or quit.")

    async def _line_arrives(self, status: Status) -> bool:
        """Wait for a line that is wanted, or else for a change."""
        self._changed.clear()
        line = asyncio.create_task(self._wanted_line(status))
        change = asyncio.create_task(self._changed.wait())
        patience = None if self._news.due_at == inf else self._news.due_at - status.now
        try:
            await asyncio.wait([line, change], timeout=patience, return_when="FIRST_COMPLETED")
            return line.done() and not self._changed.is_set()
        finally:
            line.cancel()
            change.cancel()

    async def _wanted_line(self, status: Status) -> None:
        if self._keyboard.attended or status.choice or status.consent_due:
            await self._keyboard.peek()
            return
        may_vote = status.snapshot.proposals or status.votable or status.take_back_to_answer
        if not (may_vote and _split(await self._keyboard.peek() or "")[0] in _VOTING_WORDS):
            await asyncio.Event().wait()

    async def _take(self, line: str | None) -> None:
        before = self._controls.status
        unconfirmed, self._unconfirmed = self._unconfirmed, None
        if line is None and (before.choice or before.consent_due):
            raise InputError("The input ended while it was your turn.")
        try:
            if line is None or (not line and before.snapshot.ending):
                self._controls.leave()
            elif unconfirmed and (answer := yes_or_no(line)) is not None:
                await self._tell(unconfirmed() if answer else "Very well.")
            elif line:
                await self._tell(await self._obey(line, before))
        except PitchError as error:
            self._lines.prose(str(error))
        if self._controls.status.snapshot.turn != before.snapshot.turn:
            self._keyboard.made_progress()
        self._ask_again = True

    async def _tell(self, reply: Reply) -> None:
        if isinstance(reply, Awaitable):
            await self._tell(await reply)
        elif isinstance(reply, Menu):
            self._lines.prose(*reply.intro, *_choice_lines(reply.items))
        elif reply:
            self._lines.prose(*[reply] if isinstance(reply, str) else reply)

    async def _obey(self, line: str, status: Status) -> Reply:
        word, rest = _split(line)
        controls = self._controls
        if (command := COMMANDS.get(word)) is None:
            return self._move(line, status)
        command.check(status)
        if word == "hint":
            return hint_lines(await controls.hint(controls.turn))
        if command.does is None:
            return ANSWERS[word](status)
        question = command.asks_instead.get(rest.lower(), command.asks)
        return self._confirmed(worded(question, status), partial(command.run, controls, rest))

    def _confirmed(self, question: str, deed: Callable[[], Reply]) -> Reply:
        """A person is asked any question first. A pipe means what it says."""
        if not (question and self._keyboard.attended):
            return deed()
        self._unconfirmed = deed
        return f"{question} Type yes or no."

    def _move(self, line: str, status: Status) -> Reply:
        hand, word = status.snapshot.hand, _split(line)[0]
        try:
            action = read_move(line, hand.phase if hand else "play")
        except NotationError:
            if word in _VERBS:
                raise
            near = nearest_name(word, [*COMMANDS, *_VERBS], 0.7)
            advice = f"Did you mean {near}?" if near else "Type help for a list."
            raise NotationError(f"{shown(line)} is not a move or a command. {advice}") from None
        turn = self._controls.turn
        turn.view.check(action)
        asking = f"Really {move_words(action)}?" if self._settings.confirm else ""
        return self._confirmed(asking, partial(self._controls.act, turn, action))


def _choice_lines(items: Sequence[MenuItem[Any]]) -> list[str]:
    return [f"  {item.id}: {item.label}" for item in items if item.id]


def _split(line: str) -> tuple[str, str]:
    first, _, rest = " ".join(line.split()).partition(" ")
    word = first.lower().removeprefix("/")
    return ALIASES.get(word, word), rest
