"""A place in a replay, and what the coach makes of one seat's moves."""

import asyncio
from typing import Final, NamedTuple

from pitchnet.bots import Remark
from pitchnet.sheet import Position, Sheet, positions
from pitchnet.wording.narration import Narrator, move_words
from pitchnet_client import bots

COSTLIEST: Final = 10


class Mark(NamedTuple):
    place: int
    """The position just after the move."""
    hand_index: int
    remark: Remark

    @property
    def played(self) -> str:
        return move_words(self.remark.played).removeprefix("play ")

    @property
    def verdict(self) -> str:
        remark = self.remark
        better = move_words(remark.better).removeprefix("play ")
        return f"{better} was better than {self.played}, by {remark.cost:.1f} points"

    @property
    def advice(self) -> str:
        return f"Coach: {self.verdict}. {self.remark.reason}"


class Stepper:
    def __init__(self, sheet: Sheet, seat: int = 0) -> None:
        self.sheet, self.seat = sheet, seat
        self.narrator = Narrator(sheet.rules, sheet.names)
        self.positions = positions(sheet)
        self.place = 0
        self.deals = [place for place, at in enumerate(self.positions) if at.step == 0]
        self._reviews: dict[tuple[int, int], list[Mark]] = {}

    @property
    def here(self) -> Position:
        return self.positions[self.place]

    def go(self, place: int) -> None:
        self.place = max(0, min(place, len(self.positions) - 1))

    @property
    def next_hand(self) -> int:
        return min((deal for deal in self.deals if deal > self.place), default=len(self.positions))

    @property
    def previous_hand(self) -> int:
        return max((deal for deal in self.deals if deal < self.place), default=0)

    @property
    def unreviewed(self) -> list[int]:
        """The hands that the coach has yet to look at for this seat, the nearest first."""
        hands = (hand for hand in range(len(self.deals)) if (self.seat, hand) not in self._reviews)
        return sorted(hands, key=lambda hand: (hand - self.here.hand_index) % len(self.deals))

    async def review(self, hand: int) -> None:
        """It takes up to a second, on a thread."""
        seat, deal = self.seat, self.deals[hand]
        if (seat, hand) not in self._reviews:
            game, transcript = self.positions[deal].game, self.sheet.hands[hand]
            remarks = await asyncio.to_thread(bots.review, game, transcript, seat)
            self._reviews[seat, hand] = [Mark(deal + one.index + 1, hand, one) for one in remarks]

    @property
    def marks(self) -> list[Mark]:
        """The seat's costliest moves, of the hands reviewed so far. The worst is first."""
        found = [
            m for (seat, _), marks in self._reviews.items() if seat == self.seat for m in marks
        ]
        return sorted(found, key=lambda mark: (-mark.remark.cost, mark.place))[:COSTLIEST]

    def mark_at(self, place: int) -> Mark | None:
        marks = self._reviews.get((self.seat, self.positions[place].hand_index), [])
        return next((mark for mark in marks if mark.place == place), None)

    @property
    def next_mark(self) -> int | None:
        """The place of the next of `marks`, coming round to the first."""
        places = sorted(mark.place for mark in self.marks)
        return next((place for place in places if place > self.place), next(iter(places), None))
