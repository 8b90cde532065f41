"""Turns the tutorial's script into a list of pages, which either front end can show.

The script's moves are played through the real engine, which also judges the learner's answers.
"""

from collections.abc import Iterator
from typing import Final

from msgspec import Struct

from pitchnet.actions import Action, parse_action
from pitchnet.cards import parse_cards
from pitchnet.engine import HandResult, Layout, OpenHand, View, score_hand
from pitchnet.errors import IllegalActionError
from pitchnet.rules import Rules
from pitchnet.wording.narration import Narrator
from pitchnet_client.learn.script import NAMES, TUTORIAL_HANDS, TutorialHand, TutorialStep

LEARNER: Final = 0
"""The learner's seat."""
RULES: Final = Rules()
"""The lesson teaches the default rules."""
NARRATOR: Final = Narrator(RULES, NAMES, LEARNER)
"""Puts moves and results into words, and calls the learner "you"."""


class TutorialPage(Struct, frozen=True):
    """One page of the tutorial: a position, what the tutor says of it, and perhaps a question."""

    script_hand: TutorialHand
    """The hand of the script to which this page belongs."""
    position: OpenHand
    """The position on this page, with every seat's cards."""
    events: tuple[str, ...]
    """Sentences that say what has happened since the page before."""
    text: str
    """What the tutor says."""
    question: TutorialStep | None = None
    """The step that the learner must answer with a move, or None if they only read on."""

    @property
    def view(self) -> View:
        """The position as the learner's seat knows it."""
        return self.position.view(LEARNER, self.script_hand.scores)

    @property
    def hands_open(self) -> bool:
        """Whether the other players' cards are shown face up."""
        return len(self.script_hand.cards) > 1

    @property
    def answer(self) -> Action | None:
        """The move that the learner must make, or None if the page asks for none."""
        return parse_action(self.question.answer) if self.question else None

    @property
    def result(self) -> HandResult | None:
        """How the hand scored, or None until it is over."""
        hand = self.position.hand
        return score_hand(hand, self.script_hand.scores) if hand.phase == "over" else None

    def objection(self, action: Action) -> str:
        """Return why the learner should not make this move, or "" if it is the right one."""
        assert self.question is not None
        try:
            self.view.check(action)
        except IllegalActionError as error:
            return str(error)
        if action == self.answer:
            return ""
        objections = self.question.why_not.items()
        return next(why for moves, why in objections if action in _parse_moves(moves))


def pages() -> list[TutorialPage]:
    """Return all the pages of the tutorial, in order."""
    return [page for hand in TUTORIAL_HANDS for page in _pages_of(hand)]


def _pages_of(hand: TutorialHand) -> Iterator[TutorialPage]:
    """Yield a page for each step, and another wherever the tutor explains the right answer."""
    held = [parse_cards(cards) for cards in hand.cards]
    held += [()] * (RULES.players - len(held))  # Hidden hands are never played, so need no cards.
    position = OpenHand.start(RULES, hand.dealer, Layout(tuple(held), ()))
    for step in hand.steps:
        position, events = _make_moves(position, step.moves)
        question = step if step.answer else None
        yield TutorialPage(hand, position, events, step.text, question)
        position, events = _make_moves(position, step.answer)
        if step.why:
            yield TutorialPage(hand, position, events, step.why)


def _make_moves(position: OpenHand, moves: str) -> tuple[OpenHand, tuple[str, ...]]:
    """Return the position after `moves`, and the sentences that tell of them."""
    events = []
    for action in _parse_moves(moves):
        events += NARRATOR.step(position.hand, action)
        position = position.after(action)
    return position, tuple(events)


def _parse_moves(moves: str) -> list[Action]:
    return [parse_action(move) for move in moves.split(",") if move]
