"""The state of a replay, shared by both front ends: the position shown, and the coach's remarks.

A *place* is an index into the game's positions. There is a position after each deal and each move.
"""

import asyncio
from typing import Final, NamedTuple

from pitchnet.actions import Action
from pitchnet.bots import Remark
from pitchnet.sheet import Position, Sheet, positions
from pitchnet.wording.narration import Narrator, move_words
from pitchnet_client import bots

_MAX_MARKS: Final = 10
_TAGS: Final = {"good": "good", "unlucky": "luck"}
_GERUNDS: Final = {
    "pass": "passing",
    "bid": "bidding",
    "trump": "naming",
    "call": "calling",
    "discard": "discarding",
    "play": "",
}


def _subject(action: Action) -> str:
    """Name a move as the subject of a sentence: `2♠`, `passing` or `bidding 3`."""
    verb, _, rest = move_words(action).partition(" ")
    return f"{_GERUNDS.get(verb, verb)} {rest}".strip()


class PlacedRemark(NamedTuple):
    """One of the coach's remarks on a move, with where that move is in the replay."""

    place: int
    """The index of the position just after the move."""
    hand_index: int
    remark: Remark

    @property
    def played(self) -> str:
        """The move that was made, in short words such as `2♠` or `bid 3`."""
        return move_words(self.remark.played).removeprefix("play ")

    @property
    def is_mistake(self) -> bool:
        return self.remark.kind == "mistake"

    @property
    def verdict(self) -> str:
        """The coach's judgement as a clause, such as `passing was sound, and unlucky`."""
        remark = self.remark
        played = _subject(remark.played)
        if remark.kind == "good":
            return f"{played} was a good move, and not the obvious one"
        if remark.kind == "unlucky":
            return f"{played} was sound, and unlucky"
        return f"{_subject(remark.better)} was better than {played}, by {remark.cost:.1f} points"

    @property
    def sentence(self) -> str:
        """The verdict as a full sentence, to be shown after the coach's reason."""
        return f"{self.verdict[0].upper()}{self.verdict[1:]}."

    @property
    def tag(self) -> str:
        """A short label for lists: a mistake's cost, such as `-1.5`, or else `good` or `luck`."""
        return f"-{self.remark.cost:.1f}" if self.is_mistake else _TAGS[self.remark.kind]

    @property
    def advice(self) -> str:
        """The coach's reason and verdict together, as one line."""
        return f"Coach: {self.remark.reason} {self.sentence}"


class Stepper:
    """Steps through a game's positions, and has the coach review one seat's moves on request."""

    def __init__(self, sheet: Sheet, seat: int = 0) -> None:
        self.sheet = sheet
        self.seat = seat
        """The seat whose moves the coach reviews. It may be changed at any time."""
        self.narrator = Narrator(sheet.rules, sheet.names)
        self.positions = positions(sheet)
        self.place = 0
        """The index of the position that is being shown."""
        self.deals = [place for place, position in enumerate(self.positions) if position.step == 0]
        """The place at which each hand begins."""
        self._reviews: dict[tuple[int, int], list[PlacedRemark]] = {}
        """The coach's remarks so far, by seat and hand."""

    @property
    def here(self) -> Position:
        """The position that is being shown."""
        return self.positions[self.place]

    def go(self, place: int) -> None:
        """Move to `place`, or to the first or last position if it is out of range."""
        self.place = max(0, min(place, len(self.positions) - 1))

    @property
    def next_hand(self) -> int:
        """The place at which the next hand begins. In the last hand, it is just past the end."""
        return min((deal for deal in self.deals if deal > self.place), default=len(self.positions))

    @property
    def previous_hand(self) -> int:
        """The place at which this hand began or, if that is here, the hand before."""
        return max((deal for deal in self.deals if deal < self.place), default=0)

    @property
    def unreviewed(self) -> list[int]:
        """The hands that the coach has yet to review for this seat, from the current one on."""
        hands = (hand for hand in range(len(self.deals)) if (self.seat, hand) not in self._reviews)
        return sorted(hands, key=lambda hand: (hand - self.here.hand_index) % len(self.deals))

    async def review(self, hand: int) -> None:
        """Have the coach review the seat's moves in one hand, unless that has been done.

        It takes a second or two, in a thread.
        """
        seat = self.seat
        if (seat, hand) in self._reviews:
            return
        start = self.deals[hand]
        game = self.positions[start].game
        remarks = await asyncio.to_thread(bots.review, game, self.sheet.hands[hand], seat)
        self._reviews[seat, hand] = [
            PlacedRemark(start + remark.index + 1, hand, remark) for remark in remarks
        ]

    @property
    def marks(self) -> list[PlacedRemark]:
        """The top remarks so far on the seat's moves: its costliest mistakes, then any others."""
        found = []
        for (seat, _), remarks in self._reviews.items():
            if seat == self.seat:
                found += remarks
        return sorted(found, key=lambda mark: (-mark.remark.cost, mark.place))[:_MAX_MARKS]

    @property
    def costliest(self) -> list[PlacedRemark]:
        """The mistakes among `marks`, the costliest first."""
        return [mark for mark in self.marks if mark.is_mistake]

    async def explain_last_move(self) -> list[str]:
        """Return lines in which the coach explains the move just made, whoever made it.

        They end with the figures for every move that was possible.
        """
        if not self.here.step:
            return ["Go forward to a move, and then ask why it was made."]
        before = self.positions[self.place - 1]
        seat = before.open.hand.turn
        game = before.game
        view = before.open.view(seat, game.scores, game.hands_played)
        action = self.sheet.hands[before.hand_index].actions[before.step]
        verdict = await asyncio.to_thread(bots.explain, view, action)
        lead_in = f"In {self.narrator.names[seat]}'s place:"
        return [self.here.lines[0], f"{lead_in} {verdict.reason}", "", *verdict.figures]

    def mark_at(self, place: int) -> PlacedRemark | None:
        """Return the coach's remark on the seat's move that led to `place`, if there is one."""
        marks = self._reviews.get((self.seat, self.positions[place].hand_index), [])
        return next((mark for mark in marks if mark.place == place), None)

    @property
    def next_mark(self) -> int | None:
        """The place of the next of `marks`, wrapping round to the first. None if there are none."""
        places = sorted(mark.place for mark in self.marks)
        later = [place for place in places if place > self.place]
        return next(iter(later or places), None)
