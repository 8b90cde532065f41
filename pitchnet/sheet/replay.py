"""Playing a sheet through the engine, to its result or to its first fault."""

from typing import Any

from msgspec.structs import replace

from pitchnet.actions import MOON, Action, Play
from pitchnet.cards import Card
from pitchnet.engine import Game, HandResult, Layout, OpenHand, Transcript
from pitchnet.errors import IllegalActionError
from pitchnet.sheet.sheet import Sheet, SheetError


class Replay:
    """A sheet played so far. It grows by `deal` and `act`, which raise `SheetError`."""

    def __init__(self, sheet: Sheet) -> None:
        self._start = sheet
        self._game = Game.start(sheet.rules, sheet.dealer, sheet.scores, sheet.hands_played)
        self._open: OpenHand | None = None
        self._hands: list[Transcript] = []
        self._results: list[HandResult] = []
        for hand in sheet.hands:
            self.deal(hand.layout)
            for action in hand.actions:
                self.act(action)

    @property
    def sheet(self) -> Sheet:
        return replace(self._start, hands=tuple(self._hands))

    def expect_hand(self) -> None:
        """Raise unless another hand may begin."""
        index = len(self._hands)
        if self._open is not None:
            raise SheetError("The hand before this one is not finished.", index)
        if self._game.winner is not None:
            raise SheetError(f"The game is over: side {self._game.winner} has won.", index)

    def deal(self, layout: Layout[Card]) -> None:
        self.expect_hand()
        if fault := self._fault_in_deal(layout):
            raise SheetError(fault, len(self._hands))
        self._open = OpenHand.start(self._game.rules, self._game.dealer, layout)
        self._hands.append(Transcript(self._game.dealer, layout, ()))

    def _fault_in_deal(self, layout: Layout[Card]) -> str | None:
        rules = self._game.rules
        if len(layout.held) != rules.players:
            return f"cards must list {rules.players} seats, not {len(layout.held)}."
        places = {f"seat {seat}": held for seat, held in enumerate(layout.held)}
        seen: dict[Card, str] = {}
        for place, cards in (places | {"the stock": layout.stock}).items():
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
        before, played = self._open, self._hands[-1]
        place = len(self._hands) - 1, len(played.actions)
        if before is None:
            raise SheetError(f"'{action}' comes after the end of the hand.", *place)
        try:
            if not isinstance(action, Play):
                self._check_stock(before, action)
            self._open = before.after(action)
        except IllegalActionError as error:
            raise SheetError(f"Seat {before.hand.turn} cannot {action}. {error}", *place) from None
        self._hands[-1] = replace(played, actions=(*played.actions, action))
        if self._open.hand.phase == "over":
            game = self._game.after(self._open.hand)
            # Kept in a list, since copying a growing tuple would make a long sheet slow.
            self._results += game.results
            self._game, self._open = replace(game, results=()), None

    def _check_stock(self, before: OpenHand, action: Action) -> None:
        """A legal action that the written stock cannot serve is the fault of the cards."""
        before.view(before.hand.turn, self._game.scores).check(action)
        due = sum(count for _, count in before.hand.draws_after(action))
        if missing := max(0, due - len(before.layout.stock)):
            step = len(self._hands[-1].actions)
            raise SheetError(
                f"The stock is missing or too short: the draw at actions[{step}] needs "
                f"{missing} more.",
                len(self._hands) - 1,
            )

    def result(self) -> dict[str, Any]:
        """What `pitchnet replay --json` prints."""
        waiting = None
        if self._open is not None:
            view = self._open.view(self._open.hand.turn, self._game.scores)
            waiting = {"seat": view.seat, "legal": [str(action) for action in view.legal]}
        return {
            "hands": [_hand_result(result) for result in self._results],
            "scores": list(self._game.scores),
            "winner": self._game.winner,
            "next": waiting,
        }


def _hand_result(result: HandResult) -> dict[str, Any]:
    hand, auction, scores = result.hand, result.hand.auction, list(result.scores)
    if auction.bidder is None:
        return {"bidder": None, "scores": scores}
    found: dict[str, Any] = {
        "bidder": auction.bidder,
        "bid": "moon" if auction.high == MOON else auction.high,
        "trump": hand.trump,
        "made": result.made,
        "points": {name: award.side for name, award in result.awards.items()},
        "scores": scores,
    }
    if hand.called is not None:
        found |= {"called": str(hand.called), "partner": hand.partner}
    return found
