"""The replay of a hand from its seeds. The first entry that differs names its author.

With every seed known, so is the exponent of every point, and each check needs only a
multiplication of the base point.
"""

from collections.abc import Sequence

from msgspec import Struct

from pitchnet.actions import Action, Discard, Play
from pitchnet.cards import Card
from pitchnet.deal.group import times_base
from pitchnet.deal.public import Deal, public_action
from pitchnet.deal.seed import HandSecrets
from pitchnet.deal.steps import Act, Challenge, Commit, Drop, Mask, Move, Shares
from pitchnet.engine import OpenHand, Transcript, deal_out, playable
from pitchnet.errors import IllegalActionError


class Fault(Struct, frozen=True):
    seat: int
    step: int
    deed: str
    """What the seat did, as it would follow a name: `published a false share`."""


def audit(deal: Deal) -> Transcript | Fault:
    """Check a deal that has all its seeds."""
    secrets = [deal.secrets(seat, deal.seeds[seat]) for seat in range(len(deal.commits))]
    for move in reversed(deal.moves):
        wrong = secrets[move.seat].commitment != deal.commits[move.seat].commitment
        if wrong:
            return Fault(move.seat, move.step, "revealed a seed other than the one committed to")
    replay = _Replay(deal, secrets)
    for move in deal.moves:
        if deed := replay.misdeed(move):
            return Fault(move.seat, move.step, deed)
    return Transcript(deal.hand.dealer, replay.layout, tuple(replay.actions))


def shuffled(deck: Sequence[Card], secrets: Sequence[HandSecrets]) -> list[Card]:
    """The cards by position, once each of these seats has masked the deck."""
    cards = list(deck)
    for seat in secrets:
        cards = [cards[source] for source in seat.permutation]
    return cards


class _Replay:
    def __init__(self, deal: Deal, secrets: list[HandSecrets]) -> None:
        rules, dealer = deal.hand.rules, deal.hand.dealer
        self._secrets = secrets
        self._open_hands = deal.open_hands
        self._deck = rules.deck
        self._joint_key = sum(seat.key for seat in secrets)
        self._exponents = [0] * deal.size
        self._cards = shuffled(self._deck, secrets)
        self.layout = deal_out(rules, dealer, self._cards)
        self._open = OpenHand.start(rules, dealer, self.layout)
        self._dealt_before: set[Card] = set()
        self.actions: list[Action] = []

    def misdeed(self, move: Move) -> str | None:
        own = self._secrets[move.seat]
        match move.body:
            case Commit(key=key) if key != times_base(own.key):
                return "published a key that does not come from the committed seed"
            case Mask(deck) if deck != self._next_deck(move.seat):
                return "tampered with the deck instead of shuffling it as committed"
            case Shares(points) if points != self._shares(move.seat):
                return "published a false share of a card"
            case Challenge():
                return "challenged a hand in which nothing was wrong"
            case Act(text):
                return self._take(public_action(text))
            case Drop(positions):
                self._dealt_before = {card for held in self._open.layout.held for card in held}
                return self._take(Discard(tuple(self._cards[at] for at in positions)))
        return None

    def _next_deck(self, seat: int) -> bytes:
        own = self._secrets[seat]
        self._exponents = [
            self._exponents[source] + mask
            for source, mask in zip(own.permutation, own.masks, strict=True)
        ]
        cards = shuffled(self._deck, self._secrets[: seat + 1])
        return b"".join(
            times_base(exponent) + times_base(card + 1 + exponent * self._joint_key)
            for card, exponent in zip(cards, self._exponents, strict=True)
        )

    def _shares(self, seat: int) -> bytes:
        owed = {
            card
            for owner, held in enumerate(self._open.layout.held)
            if owner != seat or self._open_hands
            for card in held
        } - self._dealt_before
        key = self._secrets[seat].key
        return b"".join(
            times_base(key * exponent)
            for card, exponent in zip(self._cards, self._exponents, strict=True)
            if card in owed
        )

    def _take(self, action: Action) -> str | None:
        hand = self._open.hand
        held = self._open.layout.held[hand.turn]
        try:
            self._open = self._open.after(action)
        except IllegalActionError:
            if isinstance(action, Discard):
                return "made a discard that the rules forbid"
            if not isinstance(action, Play):
                return "said out while holding a trump"
            if action.card not in held:
                return f"played {action.card.pretty} without holding it"
            return f"played {action.card.pretty} when bound to {playable(hand, held)[1]}"
        self.actions.append(action)
        return None
