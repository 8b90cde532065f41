"""A table in plain mode: it prints the news, and reads a typed line when one is wanted.

A person may type at any time. A pipe is read only when a choice is due, so that its lines answer
the questions that they were written for.
"""

import asyncio
from collections.abc import Callable
from functools import partial
from math import inf
from typing import Final

from pitchnet.errors import NotationError, PitchError
from pitchnet.parsing.typed import describe_value, nearest_name, yes_or_no
from pitchnet.table.peer.snapshot import Turn
from pitchnet.wording.narration import move_words
from pitchnet.wording.text import counted
from pitchnet_client.runtime.errors import InputError
from pitchnet_client.storage.settings import Settings
from pitchnet_client.ui.controls.command import text_for
from pitchnet_client.ui.controls.commands import COMMANDS
from pitchnet_client.ui.controls.controls import Controls
from pitchnet_client.ui.controls.replies import (
    PageReply,
    PendingReply,
    QuestionReply,
    Reply,
    TextReply,
)
from pitchnet_client.ui.controls.status import Status
from pitchnet_client.ui.plain.commentary import Commentary
from pitchnet_client.ui.plain.enquiries import ANSWERS
from pitchnet_client.ui.plain.lines import LineConsole
from pitchnet_client.ui.plain.moves import card_names, hint_lines, read_move, turn_question
from pitchnet_client.ui.plain.news import GameNews

ALIASES: Final = {
    "?": "help",
    "q": "quit",
    "exit": "quit",
    "chat": "say",
    "scores": "score",
    "hand": "cards",
    "seats": "who",
    "trick": "last",
}
"""Other words that may be typed for a command's name."""
_VOTING_WORDS: Final = ("vote", "agree", "wait", "abandon")
"""The commands that are taken from a pipe out of turn, while a vote is possible."""
_MOVE_VERBS: Final = ("pass", "bid", "trump", "discard", "play", "out")


class PlainGame:
    """Plays the games of one visit as lines of text. Call `run` once for each game."""

    def __init__(
        self, controls: Controls, settings: Settings, console: LineConsole | None = None
    ) -> None:
        self._controls = controls
        self._settings = settings
        self._console = console or LineConsole(ascii=settings.ascii)
        self._keyboard = self._console.keyboard
        self._session = controls.session
        self._commentary = Commentary()
        self._news = GameNews()
        self._unconfirmed: Callable[[], Reply] | None = None
        """The move or command that waits for the player to type yes or no."""
        self._asked_about: object = None
        """The token of the turn, or the game's ending, that the player was last asked about."""
        self._ask_again = False
        self._has_offered_help = False
        self._changed = asyncio.Event()

    async def run(self) -> None:
        """Play or watch one game, until the player leaves or goes on to the next."""
        controls = self._controls
        if controls.session is not self._session:
            self._session = controls.session
            self._commentary = Commentary()
            self._news = GameNews(self._news.next_chat_number)
        self._unconfirmed = None
        with controls.subscribed(self._changed.set):
            while True:
                status = controls.status
                self._print_news(status)
                may_play_again = self._keyboard.attended and status.may_rematch
                if status.snapshot.ending and not may_play_again:
                    controls.leave()
                if controls.should_close:
                    return
                self._ask(status)
                if await self._wait_for_line(status):
                    await self._handle_line(await self._keyboard.line())

    def _print_news(self, status: Status) -> None:
        if self._settings.bell and self._news.should_ring(status):
            self._console.ring()
        self._console.prose(*self._news.lines(status))
        self._console.prose(*self._commentary.news(status.snapshot))
        self._console.prose(*self._news.closing_lines(status))

    def _ask(self, status: Status) -> None:
        """Ask for a move or a rematch: once, and again after each line that leaves it open."""
        turn = status.turn_to_choose
        subject = turn.token if turn else status.snapshot.ending
        is_new = subject != self._asked_about
        self._asked_about = subject
        if self._unconfirmed or not (is_new or self._ask_again):
            return
        self._ask_again = False
        if turn:
            if is_new:
                self._begin_turn(status, turn)
            self._ask_for_move(status, turn)
        elif status.snapshot.ending and not status.evening.ready:
            self._offer_rematch(status)

    def _begin_turn(self, status: Status, turn: Turn) -> None:
        line = f"You hold {card_names(turn.view.hand, turn.view.cards)}."
        if not self._has_offered_help:
            self._has_offered_help = True
            words = "hint, auto or help" if status.allows_hints else "auto or help"
            line += f" (Type {words} at any turn.)"
        self._console.say(line)
        if self._settings.bell:
            self._console.ring()

    def _ask_for_move(self, status: Status, turn: Turn) -> None:
        line = f"Your turn: {turn_question(turn.view)}"
        if status.deadline:
            line += f" You have {counted(round(status.deadline - status.now), 'second')}."
        self._console.say(line)

    def _offer_rematch(self, status: Status) -> None:
        line = "Type rematch to play again, "
        if status.chooses_partners:
            line += "rotate for the next partners, draw to draw for them, "
        if status.may_set_rules:
            line += "rules NAME for other rules, "
        self._console.say(f"{line}or quit.")

    async def _wait_for_line(self, status: Status) -> bool:
        """Wait for a line that is wanted, and return True; or for news, and return False."""
        self._changed.clear()
        line = asyncio.create_task(self._until_line_is_wanted(status))
        change = asyncio.create_task(self._changed.wait())
        timeout = None if self._news.due_at == inf else self._news.due_at - status.now
        try:
            await asyncio.wait([line, change], timeout=timeout, return_when="FIRST_COMPLETED")
            return line.done() and not self._changed.is_set()
        finally:
            line.cancel()
            change.cancel()

    async def _until_line_is_wanted(self, status: Status) -> None:
        """Return once the input's next line should be read. If it should not, wait for ever."""
        if self._keyboard.attended or status.turn_to_choose or status.consent_due:
            await self._keyboard.peek()
            return
        if status.snapshot.proposals or status.votable_waits or status.take_back_to_answer:
            word, _ = _split_command(await self._keyboard.peek() or "")
            if word in _VOTING_WORDS:
                return
        await asyncio.Event().wait()

    async def _handle_line(self, line: str | None) -> None:
        """Act on a typed line, or on None for the end of the input."""
        before = self._controls.status
        unconfirmed = self._unconfirmed
        self._unconfirmed = None
        if line is None and (before.turn_to_choose or before.consent_due):
            raise InputError("The input ended while it was your turn.")
        try:
            if line is None or (not line and before.snapshot.ending):
                self._controls.leave()
            elif unconfirmed and yes_or_no(line) is not None:
                await self._print_reply(
                    unconfirmed() if yes_or_no(line) else TextReply("Very well.")
                )
            elif line:
                await self._print_reply(await self._run_line(line, before))
        except PitchError as error:
            self._console.prose(str(error))
        if self._controls.status.snapshot.turn != before.snapshot.turn:
            self._keyboard.made_progress()
        self._ask_again = True

    async def _print_reply(self, reply: Reply) -> None:
        match reply:
            case TextReply(text):
                self._console.prose(text)
            case PageReply(paragraphs):
                self._console.prose(*paragraphs)
            case QuestionReply(text=text, options=options):
                typeable = [option for option in options if option.command_line]
                rows = [f"  {option.command_line}: {option.label}" for option in typeable]
                self._console.prose(text, *rows)
            case PendingReply(result):
                await self._print_reply(await result)

    async def _run_line(self, line: str, status: Status) -> Reply:
        """Run the command that the line names or, if it names none, make it as a move."""
        controls = self._controls
        word, arguments = _split_command(line)
        command = COMMANDS.get(word)
        if command is None:
            return self._make_move(line, status)
        command.check(status)
        if word == "hint":
            return PageReply(hint_lines(await controls.hint(controls.turn)))
        if not command.has_handler:
            return PageReply(ANSWERS[word](status))
        warning = command.confirmation_by_argument.get(arguments.lower(), command.confirmation)
        action = partial(command.run, controls, arguments)
        return self._confirm_or_run(text_for(warning, status), action)

    def _confirm_or_run(self, question: str, action: Callable[[], Reply]) -> Reply:
        """Run the action, unless there is a question to put first. A pipe is never asked."""
        if not (question and self._keyboard.attended):
            return action()
        self._unconfirmed = action
        return TextReply(f"{question} Type yes or no.")

    def _make_move(self, line: str, status: Status) -> Reply:
        hand = status.snapshot.hand
        try:
            action = read_move(line, hand.phase if hand else "play")
        except NotationError:
            word, _ = _split_command(line)
            if word in _MOVE_VERBS:
                raise
            nearest = nearest_name(word, [*COMMANDS, *_MOVE_VERBS], 0.7)
            advice = f"Did you mean {nearest}?" if nearest else "Type help for a list."
            raise NotationError(
                f"{describe_value(line)} is not a move or a command. {advice}"
            ) from None
        turn = self._controls.turn
        turn.view.check(action)
        question = f"Really {move_words(action)}?" if self._settings.confirm else ""
        return self._confirm_or_run(question, partial(self._controls.act, turn, action))


def _split_command(line: str) -> tuple[str, str]:
    """Return a line's first word, read as the name of a command, and the rest of the line."""
    first, _, rest = " ".join(line.split()).partition(" ")
    word = first.lower().removeprefix("/")
    return ALIASES.get(word, word), rest
