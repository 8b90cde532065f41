"""What one seat may know about a hand, and what it may do next.

A screen or a bot is given a `View` and nothing more, and answers with an action.
"""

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
    """One seat's knowledge of a hand: the public `hand`, plus the seat's own cards."""

    hand: Hand
    seat: int
    scores: tuple[int, ...]
    """The score of each side before this hand."""
    cards: Cards
    """The cards that this seat holds now."""
    discarded: Cards = ()
    """The cards that this seat has discarded."""
    hands_played: int = 0
    """How many hands were scored before this one."""

    @property
    def rules(self) -> Rules:
        return self.hand.rules

    @property
    def on_turn(self) -> bool:
        """Whether this seat is the one to act now."""
        return self.hand.phase != "over" and self.hand.turn == self.seat

    @property
    def partners(self) -> list[int]:
        """The other seats that this one knows to be in its camp."""
        hand = self.hand
        if hand.camps_known:
            return hand.seats_with(self.seat)[1:]
        is_called_partner = hand.called in self.cards and self.seat != hand.pitcher
        return [hand.pitcher] if is_called_partner else []

    @property
    def legal(self) -> tuple[Action, ...]:
        """The actions that this seat may take, which are none when it is not on turn.

        One empty `Discard()` stands for every legal discard: see `discard_choice`.
        """
        return legal_actions(self.hand, self.cards) if self.on_turn else ()

    @property
    def discard_choice(self) -> DiscardChoice:
        """Which cards this seat must and may discard. Use this only on its turn to discard."""
        return discard_choice(self.hand, self.cards)

    @property
    def forced(self) -> Action | None:
        """The only legal action, or None if there is a choice or the seat is not on turn."""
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
