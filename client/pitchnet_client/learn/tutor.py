"""The tutorial as a row of pages, with the real engine judging every move."""

from collections.abc import Iterator
from typing import Final

from msgspec import Struct

from pitchnet.actions import Action, parse_action
from pitchnet.cards import parse_cards
from pitchnet.engine import HandResult, Layout, OpenHand, View, score_hand
from pitchnet.errors import IllegalActionError
from pitchnet.rules import Rules
from pitchnet.wording.narration import Narrator
from pitchnet_client.learn.script import NAMES, SCENES, Beat, TutorialHand

LEARNER: Final = 0
RULES: Final = Rules()
NARRATOR: Final = Narrator(RULES, NAMES, LEARNER)


class TutorialPage(Struct, frozen=True):
    scene: TutorialHand
    open: OpenHand
    events: tuple[str, ...]
    """What happened since the page before."""
    text: str
    question: Beat | None = None
    """Set where the learner is to move."""

    @property
    def view(self) -> View:
        return self.open.view(LEARNER, self.scene.scores)

    @property
    def hands_open(self) -> bool:
        return len(self.scene.cards) > 1

    @property
    def answer(self) -> Action | None:
        return parse_action(self.question.answer) if self.question else None

    @property
    def result(self) -> HandResult | None:
        hand = self.open.hand
        return score_hand(hand, self.scene.scores) if hand.phase == "over" else None

    def objection(self, action: Action) -> str:
        """Why the learner should not make this move, or "" for the right one."""
        assert self.question is not None
        try:
            self.view.check(action)
        except IllegalActionError as error:
            return str(error)
        if action == self.answer:
            return ""
        return next(why for moves, why in self.question.why_not.items() if action in _read(moves))


def pages() -> list[TutorialPage]:
    return [page for scene in SCENES for page in _pages_of(scene)]


def _pages_of(scene: TutorialHand) -> Iterator[TutorialPage]:
    held = [*map(parse_cards, scene.cards), (), (), ()][: RULES.players]
    now = OpenHand.start(RULES, scene.dealer, Layout(tuple(held), ()))
    for beat in scene.beats:
        now, events = _after(now, beat.moves)
        yield TutorialPage(scene, now, events, beat.text, beat if beat.answer else None)
        now, events = _after(now, beat.answer)
        if beat.why:
            yield TutorialPage(scene, now, events, beat.why)


def _after(now: OpenHand, moves: str) -> tuple[OpenHand, tuple[str, ...]]:
    events = []
    for action in _read(moves):
        events += NARRATOR.step(now.hand, action)
        now = now.after(action)
    return now, tuple(events)


def _read(moves: str) -> list[Action]:
    return [parse_action(move) for move in moves.split(",") if move]
