"""Playing a sheet through the engine, to check it and to work out its result."""

from typing import Any

from msgspec.structs import replace

from pitchnet.actions import MOON, Action, Play
from pitchnet.cards import Card
from pitchnet.engine import Game, HandResult, Layout, OpenHand, Transcript
from pitchnet.errors import IllegalActionError
from pitchnet.sheet.sheet import Sheet, SheetError


class Replay:
    """A game that is being replayed with all cards face up.

    It starts by playing every hand of the given sheet. `deal` and `act` then add to it. Anything
    illegal raises a `SheetError` that says where in the sheet it is.
    """

    def __init__(self, sheet: Sheet) -> None:
        self._start = sheet
        self._game = Game.start(sheet.rules, sheet.dealer, sheet.scores, sheet.hands_played)
        self._current: OpenHand | None = None
        """The hand in progress, or None between hands."""
        self._hands: list[Transcript] = []
        self._results: list[HandResult] = []
        for hand in sheet.hands:
            self.deal(hand.layout)
            for action in hand.actions:
                self.act(action)

    @property
    def sheet(self) -> Sheet:
        """A sheet of everything that has been played so far."""
        return replace(self._start, hands=tuple(self._hands))

    def expect_hand(self) -> None:
        """Raise `SheetError` unless a new hand may begin: the last is over, and the game not."""
        index = len(self._hands)
        if self._current is not None:
            raise SheetError("The hand before this one is not finished.", index)
        if self._game.winner is not None:
            raise SheetError(f"The game is over: side {self._game.winner} has won.", index)

    def deal(self, layout: Layout[Card]) -> None:
        """Begin the next hand with these cards."""
        self.expect_hand()
        if fault := self._fault_in_deal(layout):
            raise SheetError(fault, len(self._hands))
        self._current = OpenHand.start(self._game.rules, self._game.dealer, layout)
        self._hands.append(Transcript(self._game.dealer, layout, ()))

    def _fault_in_deal(self, layout: Layout[Card]) -> str | None:
        """Return why these cards are not a legal deal, or None if they are one."""
        rules = self._game.rules
        if len(layout.held) != rules.players:
            return f"cards must list {rules.players} seats, not {len(layout.held)}."
        places = {f"seat {seat}": held for seat, held in enumerate(layout.held)}
        places["the stock"] = layout.stock
        seen: dict[Card, str] = {}
        for place, cards in places.items():
            for card in cards:
                if not rules.in_deck(card):
                    return f"{card}, in {place}, is not in the deck of these rules."
                if card in seen:
                    return f"{card} is dealt twice: to {seen[card]} and to {place}."
                seen[card] = place
        for seat, held in enumerate(layout.held):
            if len(held) != rules.deal:
                return f"Seat {seat} must be dealt {rules.deal} cards, not {len(held)}."
        return None

    def act(self, action: Action) -> None:
        """Take the next action in the hand last dealt, and score the hand if that ends it."""
        before = self._current
        transcript = self._hands[-1]
        hand_index = len(self._hands) - 1
        step = len(transcript.actions)
        if before is None:
            raise SheetError(f"'{action}' comes after the end of the hand.", hand_index, step)
        try:
            if not isinstance(action, Play):
                self._check_stock(before, action)
            self._current = before.after(action)
        except IllegalActionError as error:
            reason = f"Seat {before.hand.turn} cannot {action}. {error}"
            raise SheetError(reason, hand_index, step) from None
        self._hands[-1] = replace(transcript, actions=(*transcript.actions, action))
        if self._current.hand.phase == "over":
            game = self._game.after(self._current.hand)
            # Kept in a list, since copying a growing tuple would make a long sheet slow.
            self._results += game.results
            self._game = replace(game, results=())
            self._current = None

    def _check_stock(self, before: OpenHand, action: Action) -> None:
        """Refuse the deal, not the action, if a legal action draws more than the stock has."""
        before.view(before.hand.turn, self._game.scores).check(action)
        due = sum(count for _, count in before.hand.draws_after(action))
        missing = due - len(before.layout.stock)
        if missing > 0:
            step = len(self._hands[-1].actions)
            raise SheetError(
                f"The stock is missing or too short: the draw at actions[{step}] needs "
                f"{missing} more.",
                len(self._hands) - 1,
            )

    def result(self) -> dict[str, Any]:
        """Return the result so far, as `pitchnet replay --json` prints it."""
        next_turn = None
        if self._current is not None:
            view = self._current.view(self._current.hand.turn, self._game.scores)
            next_turn = {"seat": view.seat, "legal": [str(action) for action in view.legal]}
        return {
            "hands": [_hand_result(result) for result in self._results],
            "scores": list(self._game.scores),
            "winner": self._game.winner,
            "next": next_turn,
        }


def _hand_result(result: HandResult) -> dict[str, Any]:
    hand = result.hand
    auction = hand.auction
    scores = list(result.scores)
    if auction.bidder is None:
        return {"bidder": None, "scores": scores}
    fields: dict[str, Any] = {
        "bidder": auction.bidder,
        "bid": "moon" if auction.high == MOON else auction.high,
        "trump": hand.trump,
        "made": result.made,
        "points": {name: award.side for name, award in result.awards.items()},
        "scores": scores,
    }
    if hand.called is not None:
        fields |= {"called": str(hand.called), "partner": hand.partner}
    return fields
