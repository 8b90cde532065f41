"""One seat's private side of a deal: opening its cards, and making the bodies that it publishes."""

from typing import Final

from pitchnet.actions import Action, Discard, Play
from pitchnet.cards import HIDDEN, Card
from pitchnet.deal import group
from pitchnet.deal.bodies import Act, Challenge, Commit, DealBody, Drop, Mask, Reveal, Shares
from pitchnet.deal.public import Deal
from pitchnet.deal.seed import HandSecrets
from pitchnet.engine import Cards, View

_BLINDS_PER_SLICE: Final = 18
"""How many cards `prepare_mask` handles in one call, so that a screen stays responsive."""


class Holder:
    """Holds one seat's secrets for one deal, and applies them to the public `Deal`."""

    def __init__(self, seat: int, secrets: HandSecrets) -> None:
        self.seat = seat
        self.secrets = secrets
        self._opened: dict[int, Card] = {}
        """The cards that have been decrypted so far, by position."""
        self._joint_key = b""
        """The sum of all the seats' public keys."""
        self._blinds: list[tuple[bytes, bytes]] = []
        """For each position so far, the two points that masking adds to its ciphertext."""

    def duty(self, deal: Deal) -> DealBody | None:
        """Return what this seat must publish at the next step, or None if it is to choose a move.

        The seat must be an author of that step. A seat that has seen cheating challenges.
        """
        if deal.stage == "commit":
            return Commit(self.secrets.commitment, group.times_base(self.secrets.key))
        if deal.stage == "reveal":
            return Reveal(self.secrets.seed)
        if self._has_been_cheated(deal):
            return Challenge(self.secrets.seed)
        try:
            if deal.stage == "mask":
                return Mask(self._masked(deal))
            if deal.stage == "share":
                shares = [self._share(deal, position) for position in deal.owed_by(self.seat)]
                return Shares(b"".join(shares))
        except group.GroupError:
            return Challenge(self.secrets.seed)
        return None

    def body_for(self, deal: Deal, action: Action) -> Act | Drop:
        """Return the body that publishes an action. A discard names positions, never cards."""
        if isinstance(action, Discard):
            dealt = self._dealt_cards(deal)
            positions = [position for position, card in dealt.items() if card in action.cards]
            return Drop(tuple(sorted(positions)))
        return Act(str(action))

    def view(self, deal: Deal, scores: tuple[int, ...], hands_played: int = 0) -> View:
        """Return the hand as this seat sees it, with its own cards and the game's scores."""
        dealt = self._dealt_cards(deal)
        kept = deal.layout.held[self.seat]
        gone = {*deal.hand.played, HIDDEN}
        cards = tuple(
            card for position, card in dealt.items() if position in kept and card not in gone
        )
        discarded = tuple(card for position, card in dealt.items() if position not in kept)
        return View(deal.hand, self.seat, scores, cards, discarded, hands_played)

    def prepare_mask(self, deal: Deal) -> bool:
        """Do a slice of the masking that needs only the seats' keys. Return whether it did any."""
        if len(self._blinds) == deal.size:
            return False
        try:
            self._add_blinds(deal, _BLINDS_PER_SLICE)
        except group.GroupError:
            return False  # The error recurs on this seat's turn, and becomes a challenge.
        return True

    def _add_blinds(self, deal: Deal, count: int) -> None:
        self._joint_key = self._joint_key or group.total(commit.key for commit in deal.commits)
        masks = self.secrets.masks[len(self._blinds) :][:count]
        self._blinds += [
            (group.times_base(mask), group.times(mask, self._joint_key)) for mask in masks
        ]

    def _masked(self, deal: Deal) -> bytes:
        """Return the latest deck, shuffled and masked by this seat."""
        self._add_blinds(deal, deal.size)
        deck = deal.deck or [
            point
            for card in deal.hand.rules.deck
            for point in (group.IDENTITY, group.card_point(card))
        ]
        return b"".join(
            group.add(deck[2 * source], blind[0]) + group.add(deck[2 * source + 1], blind[1])
            for source, blind in zip(self.secrets.permutation, self._blinds, strict=True)
        )

    def _share(self, deal: Deal, position: int) -> bytes:
        return group.times(self.secrets.key, deal.deck[2 * position])

    def _dealt_cards(self, deal: Deal) -> dict[int, Card]:
        """Return every card dealt to this seat, by position. One that does not open is `HIDDEN`."""
        positions = [
            position for position in deal.layout.held[self.seat] if position in deal.shares
        ]
        for move in deal.moves:
            if move.seat == self.seat and isinstance(move.body, Drop):
                positions += move.body.positions
        for position in positions:
            if position not in self._opened:
                own_key = None if deal.open_hands else self.secrets.key
                self._opened[position] = open_card(deal, position, own_key)
        return {position: self._opened[position] for position in positions}

    def _has_been_cheated(self, deal: Deal) -> bool:
        """Return whether a card of this seat's is unreadable, repeated or played by another."""
        cards = list(self._dealt_cards(deal).values())
        if HIDDEN in cards or len(set(cards)) < len(cards):
            return True
        return any(
            seat != self.seat and isinstance(action, Play) and action.card in cards
            for seat, action in deal.hand.actions
        )


def open_card(deal: Deal, position: int, own_key: int | None = None) -> Card:
    """Decrypt a position with its published shares and `own_key`, the owner's hand key.

    Return `HIDDEN` if the result is not a card of the deck.
    """
    try:
        shares = list(deal.shares[position])
        if own_key is not None:
            shares.append(group.times(own_key, deal.deck[2 * position]))
        point = group.subtract(deal.deck[2 * position + 1], group.total(shares))
    except group.GroupError:
        return HIDDEN
    card = group.cards_by_point().get(point, HIDDEN)
    return card if deal.hand.rules.in_deck(card) else HIDDEN


def open_hands(deal: Deal) -> tuple[Cards, ...]:
    """Return what each seat holds, at a table where seats publish their own cards' shares too."""
    gone = {*deal.hand.played, HIDDEN}
    hands = []
    for held in deal.layout.held:
        cards = [open_card(deal, position) for position in held if position in deal.shares]
        hands.append(tuple(card for card in cards if card not in gone))
    return tuple(hands)
