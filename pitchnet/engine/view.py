"""All that one seat may know. A screen and a bot both get this, and give back an action."""

from msgspec import Struct

from pitchnet.actions import Action, Discard
from pitchnet.engine.hand import Hand
from pitchnet.engine.legal import (
    Cards,
    DiscardChoice,
    check_cards,
    discard_choice,
    legal_actions,
)
from pitchnet.errors import IllegalActionError
from pitchnet.rules import Rules


class View(Struct, frozen=True):
    """The public hand, plus this seat's own cards."""

    hand: Hand
    seat: int
    scores: tuple[int, ...]
    cards: Cards
    discarded: Cards = ()
    hands_played: int = 0
    """How many hands were scored before this one."""

    @property
    def rules(self) -> Rules:
        return self.hand.rules

    @property
    def on_turn(self) -> bool:
        return self.hand.phase != "over" and self.hand.turn == self.seat

    @property
    def partners(self) -> list[int]:
        """The other seats that this one knows to be in its camp."""
        hand = self.hand
        if hand.camps_known:
            return hand.seats_with(self.seat)[1:]
        return [hand.pitcher] if hand.called in self.cards and self.seat != hand.pitcher else []

    @property
    def legal(self) -> tuple[Action, ...]:
        """Empty off turn. Where a discard is due it is `(Discard(),)`: see `discard_choice`."""
        return legal_actions(self.hand, self.cards) if self.on_turn else ()

    @property
    def discard_choice(self) -> DiscardChoice:
        return discard_choice(self.hand, self.cards)

    @property
    def forced(self) -> Action | None:
        """The action to take, if only one is possible."""
        legal = self.legal
        if legal == (Discard(),):
            choice = self.discard_choice
            return None if choice.may else Discard(choice.must)
        return legal[0] if len(legal) == 1 else None

    def check(self, action: Action) -> None:
        """Raise `IllegalActionError`, with the reason, unless this seat may do this now."""
        if not self.on_turn:
            raise IllegalActionError("It is not your turn.")
        check_cards(self.hand, self.cards, action)
        self.hand.check(action)
