"""The audit, which replays a deal from the revealed seeds to find out whether anyone cheated.

The author of the first entry that differs from the replay is named as the cheat.

With every seed known, so is the exponent of every point, and each check needs only a
multiplication of the base point. A deck or shares that this process made itself are not worked out
again: the moves before them have passed, so the same seed would give the same bytes.
"""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from pitchnet.actions import Action, Discard, Misdeal, Play
from pitchnet.cards import Card
from pitchnet.deal.bodies import Act, Challenge, Commit, Drop, Mask, PublishedBody, Shares, TakeBack
from pitchnet.deal.group import ORDER, times_base
from pitchnet.deal.public import Deal, public_action
from pitchnet.deal.seed import HandSecrets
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
    """Cheating that the log proves: who cheated, at which step, and how."""

    seat: int
    step: int
    offence: str
    """What the seat did, as it would follow a name: `published a false share`."""


def shuffled(deck: Sequence[Card], secrets: Sequence[HandSecrets]) -> list[Card]:
    """Return the cards by position, once each of these seats has shuffled the deck in turn."""
    cards = list(deck)
    for seat_secrets in secrets:
        cards = [cards[source] for source in seat_secrets.permutation]
    return cards


class Audit:
    """Checks a deal that has all its seeds. Call `advance` until it returns a result."""

    def __init__(self, deal: Deal, made_here: Mapping[PublishedBody, HandSecrets]) -> None:
        """Prepare to audit `deal`.

        `made_here` has the decks and shares that this process worked out for this very deal, each
        with the secrets that it used.
        """
        rules = deal.hand.rules
        self._deal = deal
        self._secrets = [deal.secrets(seat, deal.seeds[seat]) for seat in range(rules.players)]
        self._made_here: set[PublishedBody] = set()
        for move, secrets in made_here.items():
            if secrets.seed == deal.seeds[move.seat]:
                self._secrets[move.seat] = secrets
                self._made_here.add(move)
        self._checked = 0
        """How many of the deal's moves have passed."""
        self._exponents = [0] * deal.size
        """For each position, the sum of the masks that its card has had so far."""
        self._cards = list(rules.deck)
        """The card at each position, after the shuffles so far."""
        self._dealt = deal_out(rules, deal.hand.dealer, shuffled(rules.deck, self._secrets))
        self._layout = self._dealt
        self._shared: set[Card] = set()
        """The cards whose shares were due at an earlier stage."""
        self._actions: list[Action] = []
        self._before: dict[int, tuple[Layout[Card], int]] = {}
        """By the step of every action so far: the cards before it, and how many actions stood."""

    def advance(self) -> Transcript | ProvenFault | None:
        """Do about one deck's worth of checking.

        Return the hand with all its cards if it was honest, the first fault if it was not, or None
        while there is more to check.
        """
        if self._checked == 0:
            fault = self._wrong_seed()
            if fault:
                return fault
        for move in self._deal.moves[self._checked :]:
            if offence := self._offence_in(move):
                return ProvenFault(move.seat, move.step, offence)
            self._checked += 1
            if isinstance(move.body, Mask) and move not in self._made_here:
                return None
        return Transcript(self._deal.hand.dealer, self._dealt, tuple(self._actions))

    def _wrong_seed(self) -> ProvenFault | None:
        """Find a seed that does not match its commitment, looking at the latest move first."""
        for move in reversed(self._deal.moves):
            if self._secrets[move.seat].commitment != self._deal.commits[move.seat].commitment:
                offence = "revealed a seed other than the one committed to"
                return ProvenFault(move.seat, move.step, offence)
        return None

    def _offence_in(self, move: PublishedBody) -> str | None:
        """Replay one move. Return what its author did wrong, or None if it was honest."""
        secrets = self._secrets[move.seat]
        body = move.body
        is_made_here = move in self._made_here
        match body:
            case Act():
                return self._replay_action(move.step, public_action(body.action))
            case Drop():
                cards = tuple(self._cards[position] for position in body.positions)
                return self._replay_action(move.step, Discard(cards))
            case TakeBack():
                self._layout, action_count = self._before[body.step]
                del self._actions[action_count:]
            case Commit() if body.key != times_base(secrets.key):
                return "published a key that does not come from the committed seed"
            case Mask():
                self._shuffle(secrets)
                if not is_made_here and body.deck != self._expected_deck():
                    return "tampered with the deck instead of shuffling it as committed"
            case Shares() if not is_made_here and body.points != self._expected_shares(move.seat):
                return "published a false share of a card"
            case Challenge():
                return "challenged a hand in which nothing was wrong"
        return None

    def _shuffle(self, secrets: HandSecrets) -> None:
        self._cards = shuffled(self._cards, [secrets])
        self._exponents = [
            self._exponents[source] + mask
            for source, mask in zip(secrets.permutation, secrets.masks, strict=True)
        ]

    def _expected_deck(self) -> bytes:
        joint_key = sum(secrets.key for secrets in self._secrets) % ORDER
        exponents: list[int] = []
        for card, exponent in zip(self._cards, self._exponents, strict=True):
            exponents += (exponent, card + 1 + exponent * joint_key)
        return b"".join(map(times_base, exponents))

    def _expected_shares(self, seat: int) -> bytes:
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

    def _replay_action(self, step: int, action: Action) -> str | None:
        """Replay an action, and return the offence if the seat's cards forbade it.

        All that is public was checked as the hand was played.
        """
        hand = self._deal.earlier_hands[len(self._before)]
        self._before[step] = (self._layout, len(self._actions))
        held = self._layout.held[hand.turn]
        try:
            check_cards(hand, held, action)
        except IllegalActionError:
            return _describe_breach(hand, held, action)
        if hand.phase != "play":
            self._shared = {card for cards in self._layout.held for card in cards}
        self._layout = cards_after(self._layout, hand, action)
        self._actions.append(action)
        return None


def _describe_breach(hand: Hand, held: Cards, action: Action) -> str:
    """Describe the offence of a seat whose cards forbade this action."""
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
