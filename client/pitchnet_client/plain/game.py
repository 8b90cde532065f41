"""A table as lines: tell the news, and take a typed line when one is wanted.

A person may type at any time. A pipe is read only when a choice is due, so that its lines answer
the questions that they were written for.
"""

import asyncio
from functools import partial
from math import inf
from typing import Final

from pitchnet.errors import NotationError, PitchError
from pitchnet.parsing.typed import nearest_name, shown, yes_or_no
from pitchnet.wording.narration import move_words
from pitchnet_client.plain.commentary import Commentary
from pitchnet_client.plain.company import Company
from pitchnet_client.plain.lines import Lines
from pitchnet_client.plain.moves import held, question, read_move
from pitchnet_client.plain.speaker import Speaker
from pitchnet_client.plain.words import ALIASES, WORDS
from pitchnet_client.runtime.errors import InputError
from pitchnet_client.session import Session
from pitchnet_client.session.situation import choice_due, votable
from pitchnet_client.storage.settings import Settings

_VOTING_WORDS: Final = ("vote", "agree", "wait", "abandon")
_VERBS: Final = ("pass", "bid", "trump", "discard", "play", "out")


class PlainGame:
    def __init__(self, session: Session, settings: Settings, lines: Lines | None = None) -> None:
        self._session, self._settings = session, settings
        self._lines = lines or Lines(ascii=settings.ascii)
        self._keyboard = self._lines.keyboard
        self._commentary, self._company = Commentary(), Company(session)
        self._speaker = Speaker(session, self._lines, self._company)
        self._asked: object = None
        self._greeted = self._ask_again = False
        self._changed = asyncio.Event()

    async def run(self) -> bool:
        """Play or watch to the end, or until the player leaves. True asks for a rematch."""
        session = self._session
        unsubscribe = session.subscribe(self._changed.set)
        try:
            while True:
                self._tell_news()
                if session.error or self._speaker.leaving is not None:
                    return bool(self._speaker.leaving)
                if session.snapshot.ending and not self._may_want_rematch:
                    return False
                self._ask()
                if await self._line_arrives():
                    await self._take(await self._keyboard.line())
        finally:
            unsubscribe()

    @property
    def _may_want_rematch(self) -> bool:
        return self._keyboard.attended and self._session.snapshot.me is not None

    @property
    def _answer_due(self) -> bool:
        snapshot = self._session.snapshot
        return choice_due(self._session) is not None or snapshot.me in snapshot.unwilling

    def _tell_news(self) -> None:
        self._lines.prose(*self._company.news(), *self._commentary.news(self._session.snapshot))

    def _ask(self) -> None:
        """Put the question once, and again after each line that leaves it open."""
        session, turn = self._session, choice_due(self._session)
        asking = turn.token if turn else session.snapshot.ending
        is_new, self._asked = asking != self._asked, asking
        if self._speaker.unconfirmed or not (is_new or self._ask_again):
            return
        self._ask_again = False
        if turn and is_new:
            first = " (Type hint, auto or help at any turn.)" * (not self._greeted)
            self._lines.say(f"You hold {held(turn.view.hand, turn.view.cards)}.{first}")
            self._greeted = True
            if self._settings.bell:
                self._lines.ring()
        if turn:
            deadline = session.turn_deadline
            timer = f" You have {deadline - session.now():.0f} seconds." if deadline else ""
            self._lines.say(f"Your turn: {question(turn.view)}{timer}")
        elif asking:
            self._lines.say("Type rematch to play again, or quit.")

    async def _line_arrives(self) -> bool:
        """Wait for a line that is wanted, or else for a change."""
        self._changed.clear()
        line = asyncio.create_task(self._wanted_line())
        change = asyncio.create_task(self._changed.wait())
        patience = self._company.next_news_at - self._session.now()
        try:
            await asyncio.wait(
                [line, change],
                timeout=None if patience == inf else patience,
                return_when=asyncio.FIRST_COMPLETED,
            )
            return line.done() and not self._changed.is_set()
        finally:
            line.cancel()
            change.cancel()

    async def _wanted_line(self) -> None:
        snapshot = self._session.snapshot
        if self._keyboard.attended or self._answer_due:
            await self._keyboard.peek()
            return
        may_vote = snapshot.proposals or votable(snapshot, self._session.now())
        if not (may_vote and _split(await self._keyboard.peek() or "")[0] in _VOTING_WORDS):
            await asyncio.Event().wait()

    async def _take(self, line: str | None) -> None:
        if line is None:
            return self._input_ended()
        before = self._session.snapshot.turn
        unconfirmed, self._speaker.unconfirmed = self._speaker.unconfirmed, None
        try:
            if unconfirmed and (answer := yes_or_no(line)) is not None:
                unconfirmed() if answer else self._lines.say("Very well.")
            else:
                await self._obey(line)
        except PitchError as error:
            self._lines.prose(str(error))
        if self._session.snapshot.turn != before:
            self._keyboard.made_progress()
        self._ask_again = True
        return None

    async def _obey(self, line: str) -> None:
        word, rest = _split(line)
        if word in WORDS:
            await self._speaker.obey(word, rest)
        elif line:
            self._move(line)
        elif self._session.snapshot.ending:
            self._speaker.leaving = False

    def _move(self, line: str) -> None:
        hand, word = self._session.snapshot.hand, _split(line)[0]
        try:
            action = read_move(line, hand.phase if hand else "play")
        except NotationError:
            if word in _VERBS:
                raise
            near = nearest_name(word, [*WORDS, *_VERBS], 0.7)
            advice = f"Did you mean {near}?" if near else "Type help for a list."
            raise NotationError(f"{shown(line)} is not a move or a command. {advice}") from None
        turn = self._speaker.turn
        turn.view.check(action)
        act = partial(self._session.act, turn, action)
        if self._settings.confirm:
            self._speaker.confirm(f"Really {move_words(action)}?", act)
        else:
            act()

    def _input_ended(self) -> None:
        if self._answer_due:
            raise InputError("The input ended while it was your turn.")
        self._speaker.leaving = False


def _split(line: str) -> tuple[str, str]:
    first, _, rest = " ".join(line.split()).partition(" ")
    word = first.lower().removeprefix("/")
    return ALIASES.get(word, word), rest
