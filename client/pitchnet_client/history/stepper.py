"""A place in a replay, and what the coach makes of one seat's moves."""

import asyncio
from typing import Final, NamedTuple

from pitchnet.actions import Action
from pitchnet.bots import Remark
from pitchnet.sheet import Position, Sheet, positions
from pitchnet.wording.narration import Narrator, move_words
from pitchnet_client import bots

COSTLIEST: Final = 10
_TAGS: Final = {"good": "good", "unlucky": "luck"}
_DOING: Final = {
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
    return f"{_DOING.get(verb, verb)} {rest}".strip()


class PlacedRemark(NamedTuple):
    """One of the coach's remarks, at its place in the replay."""

    place: int
    """The position just after the move."""
    hand_index: int
    remark: Remark

    @property
    def played(self) -> str:
        return move_words(self.remark.played).removeprefix("play ")

    @property
    def is_mistake(self) -> bool:
        return self.remark.kind == "mistake"

    @property
    def verdict(self) -> str:
        remark = self.remark
        played = _subject(remark.played)
        if remark.kind == "good":
            return f"{played} was a good move, and not the obvious one"
        if remark.kind == "unlucky":
            return f"{played} was sound, and unlucky"
        return f"{_subject(remark.better)} was better than {played}, by {remark.cost:.1f} points"

    @property
    def sentence(self) -> str:
        """The verdict, to follow the coach's reason."""
        return f"{self.verdict[0].upper()}{self.verdict[1:]}."

    @property
    def tag(self) -> str:
        return f"-{self.remark.cost:.1f}" if self.is_mistake else _TAGS[self.remark.kind]

    @property
    def advice(self) -> str:
        return f"Coach: {self.remark.reason} {self.sentence}"


class Stepper:
    def __init__(self, sheet: Sheet, seat: int = 0) -> None:
        self.sheet, self.seat = sheet, seat
        self.narrator = Narrator(sheet.rules, sheet.names)
        self.positions = positions(sheet)
        self.place = 0
        self.deals = [place for place, at in enumerate(self.positions) if at.step == 0]
        self._reviews: dict[tuple[int, int], list[PlacedRemark]] = {}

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
        """Have the coach judge a hand. It takes a second or two, on a thread."""
        seat, deal = self.seat, self.deals[hand]
        if (seat, hand) not in self._reviews:
            game, transcript = self.positions[deal].game, self.sheet.hands[hand]
            remarks = await asyncio.to_thread(bots.review, game, transcript, seat)
            self._reviews[seat, hand] = [
                PlacedRemark(deal + one.index + 1, hand, one) for one in remarks
            ]

    @property
    def marks(self) -> list[PlacedRemark]:
        """Of the hands reviewed so far, the seat's costliest mistakes and then other remarks."""
        found = [
            m for (seat, _), marks in self._reviews.items() if seat == self.seat for m in marks
        ]
        return sorted(found, key=lambda mark: (-mark.remark.cost, mark.place))[:COSTLIEST]

    @property
    def costliest(self) -> list[PlacedRemark]:
        """Of `marks`, the mistakes alone."""
        return [mark for mark in self.marks if mark.is_mistake]

    async def why(self) -> list[str]:
        """The case for the move just made, whoever made it, and every option's figures."""
        if not self.here.step:
            return ["Go forward to a move, and then ask why it was made."]
        before = self.positions[self.place - 1]
        seat, game = before.open.hand.turn, before.game
        view = before.open.view(seat, game.scores, game.hands_played)
        action = self.sheet.hands[before.hand_index].actions[before.step]
        verdict = await asyncio.to_thread(bots.explain, view, action)
        place = f"In {self.narrator.names[seat]}'s place:"
        return [self.here.lines[0], f"{place} {verdict.reason}", "", *verdict.figures]

    def mark_at(self, place: int) -> PlacedRemark | None:
        marks = self._reviews.get((self.seat, self.positions[place].hand_index), [])
        return next((mark for mark in marks if mark.place == place), None)

    @property
    def next_mark(self) -> int | None:
        """The place of the next of `marks`, coming round to the first."""
        places = sorted(mark.place for mark in self.marks)
        return next((place for place in places if place > self.place), next(iter(places), None))
