"""The replay of a hand from its seeds. The first entry that differs names its author.

With every seed known, so is the exponent of every point, and each check needs only a
multiplication of the base point. A deck or shares that this process made itself are not worked out
again: the moves before them have passed, so the same seed would give the same bytes.
"""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from pitchnet.actions import Action, Discard, Misdeal, Play
from pitchnet.cards import Card
from pitchnet.deal.group import ORDER, times_base
from pitchnet.deal.public import Deal, public_action
from pitchnet.deal.seed import HandSecrets
from pitchnet.deal.steps import Act, Challenge, Commit, Drop, Mask, PublishedBody, Shares, TakeBack
from pitchnet.engine import (
    Cards,
    Hand,
    Layout,
    Transcript,
    cards_after,
    check_cards,
    deal_out,
    playable,
)
from pitchnet.errors import IllegalActionError


class ProvenFault(Struct, frozen=True):
    seat: int
    step: int
    deed: str
    """What the seat did, as it would follow a name: `published a false share`."""


def shuffled(deck: Sequence[Card], secrets: Sequence[HandSecrets]) -> list[Card]:
    """The cards by position, once each of these seats has masked the deck."""
    cards = list(deck)
    for seat in secrets:
        cards = [cards[source] for source in seat.permutation]
    return cards


class Audit:
    """The check of a deal that has all its seeds, a slice at a time."""

    def __init__(self, deal: Deal, made_here: Mapping[PublishedBody, HandSecrets]) -> None:
        """`made_here`: what this process worked out for this very deal, and from which secrets."""
        rules, dealer = deal.hand.rules, deal.hand.dealer
        self._deal = deal
        self._secrets = [deal.secrets(seat, deal.seeds[seat]) for seat in range(rules.players)]
        self._made_here: set[PublishedBody] = set()
        for move, secrets in made_here.items():
            if secrets.seed == deal.seeds[move.seat]:
                self._secrets[move.seat] = secrets
                self._made_here.add(move)
        self._checked = 0
        self._exponents = [0] * deal.size
        self._cards = list(rules.deck)
        self._dealt = self._layout = deal_out(rules, dealer, shuffled(rules.deck, self._secrets))
        self._shared: set[Card] = set()
        self._actions: list[Action] = []
        self._before: dict[int, tuple[Layout[Card], int]] = {}
        """By the step of every action so far: the cards before it, and how many actions stood."""

    def advance(self) -> Transcript | ProvenFault | None:
        """Check about one deck's worth. None until there is a finding."""
        if not self._checked and (fault := self._wrong_seed()):
            return fault
        for move in self._deal.moves[self._checked :]:
            if deed := self._misdeed(move):
                return ProvenFault(move.seat, move.step, deed)
            self._checked += 1
            if isinstance(move.body, Mask) and move not in self._made_here:
                return None
        return Transcript(self._deal.hand.dealer, self._dealt, tuple(self._actions))

    def _wrong_seed(self) -> ProvenFault | None:
        for move in reversed(self._deal.moves):
            if self._secrets[move.seat].commitment != self._deal.commits[move.seat].commitment:
                deed = "revealed a seed other than the one committed to"
                return ProvenFault(move.seat, move.step, deed)
        return None

    def _misdeed(self, move: PublishedBody) -> str | None:
        own, body = self._secrets[move.seat], move.body
        match body:
            case Act():
                return self._take(move.step, public_action(body.action))
            case Drop():
                cards = tuple(self._cards[at] for at in body.positions)
                return self._take(move.step, Discard(cards))
            case TakeBack():
                self._layout, standing = self._before[body.step]
                del self._actions[standing:]
            case Commit() if body.key != times_base(own.key):
                return "published a key that does not come from the committed seed"
            case Mask():
                self._shuffle(own)
                if move not in self._made_here and body.deck != self._deck():
                    return "tampered with the deck instead of shuffling it as committed"
            case Shares() if move not in self._made_here and body.points != self._shares(move.seat):
                return "published a false share of a card"
            case Challenge():
                return "challenged a hand in which nothing was wrong"
        return None

    def _shuffle(self, seat: HandSecrets) -> None:
        self._cards = shuffled(self._cards, [seat])
        self._exponents = [
            self._exponents[source] + mask
            for source, mask in zip(seat.permutation, seat.masks, strict=True)
        ]

    def _deck(self) -> bytes:
        joint_key = sum(seat.key for seat in self._secrets) % ORDER
        exponents: list[int] = []
        for card, exponent in zip(self._cards, self._exponents, strict=True):
            exponents += (exponent, card + 1 + exponent * joint_key)
        return b"".join(map(times_base, exponents))

    def _shares(self, seat: int) -> bytes:
        owed = {
            card
            for owner, held in enumerate(self._layout.held)
            if owner != seat or self._deal.open_hands
            for card in held
        } - self._shared
        key = self._secrets[seat].key
        return b"".join(
            times_base(key * exponent)
            for card, exponent in zip(self._cards, self._exponents, strict=True)
            if card in owed
        )

    def _take(self, step: int, action: Action) -> str | None:
        """All that is public was checked as the hand was played, which leaves the seat's cards."""
        hand = self._deal.earlier_hands[len(self._before)]
        self._before[step] = (self._layout, len(self._actions))
        held = self._layout.held[hand.turn]
        try:
            check_cards(hand, held, action)
        except IllegalActionError:
            return _breach(hand, held, action)
        if hand.phase != "play":
            self._shared = {card for cards in self._layout.held for card in cards}
        self._layout = cards_after(self._layout, hand, action)
        self._actions.append(action)
        return None


def _breach(hand: Hand, held: Cards, action: Action) -> str:
    """The deed of a seat whose cards forbade this action."""
    match action:
        case Misdeal():
            return "claimed a misdeal with cards that were too good for one"
        case Discard(cards) if hand.called in cards:
            return "discarded the called card"
        case Discard():
            return "made a discard that the rules forbid"
        case Play(card) if card not in held:
            return f"played {card.pretty} without holding it"
        case Play(card):
            return f"played {card.pretty} when bound to {playable(hand, held)[1]}"
    return f"said out while holding {'the called card' if hand.called in held else 'a trump'}"
