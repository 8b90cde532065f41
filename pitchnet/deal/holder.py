"""One seat's private side of a deal: its seed, its cards, and what it must publish."""

from typing import Final

from pitchnet.actions import Action, Discard, Play
from pitchnet.cards import HIDDEN, Card
from pitchnet.deal import group
from pitchnet.deal.public import Deal
from pitchnet.deal.seed import HandSecrets
from pitchnet.deal.steps import Act, Challenge, Commit, DealBody, Drop, Mask, Reveal, Shares
from pitchnet.engine import Cards, View

_BLINDS_PER_SLICE: Final = 18


class Holder:
    def __init__(self, seat: int, secrets: HandSecrets) -> None:
        self.seat = seat
        self.secrets = secrets
        self._opened: dict[int, Card] = {}
        self._joint_key = b""
        self._blinds: list[tuple[bytes, bytes]] = []

    def duty(self, deal: Deal) -> DealBody | None:
        """What this seat, as an author of the next step, must publish; None if it has a choice."""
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
                return Shares(b"".join(self._share(deal, at) for at in deal.owed_by(self.seat)))
        except group.GroupError:
            return Challenge(self.secrets.seed)
        return None

    def body_for(self, deal: Deal, action: Action) -> Act | Drop:
        if isinstance(action, Discard):
            held = self._cards_at(deal)
            return Drop(tuple(sorted(at for at, card in held.items() if card in action.cards)))
        return Act(str(action))

    def view(self, deal: Deal, scores: tuple[int, ...], hands_played: int = 0) -> View:
        dealt, kept = self._cards_at(deal), deal.layout.held[self.seat]
        gone = {*deal.hand.played, HIDDEN}
        cards = tuple(card for at, card in dealt.items() if at in kept and card not in gone)
        discarded = tuple(card for at, card in dealt.items() if at not in kept)
        return View(deal.hand, self.seat, scores, cards, discarded, hands_played)

    def prepare_mask(self, deal: Deal) -> bool:
        """Do a slice of the work that needs only the keys. False if none was left to do."""
        if len(self._blinds) == deal.size:
            return False
        try:
            self._add_blinds(deal, _BLINDS_PER_SLICE)
        except group.GroupError:
            return False  # It comes again on this seat's turn, as a challenge.
        return True

    def _add_blinds(self, deal: Deal, count: int) -> None:
        self._joint_key = self._joint_key or group.total(commit.key for commit in deal.commits)
        masks = self.secrets.masks[len(self._blinds) :][:count]
        self._blinds += [(group.times_base(r), group.times(r, self._joint_key)) for r in masks]

    def _masked(self, deal: Deal) -> bytes:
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

    def _cards_at(self, deal: Deal) -> dict[int, Card]:
        """Every card dealt to this seat, by position; `HIDDEN` where one does not open."""
        positions = [at for at in deal.layout.held[self.seat] if at in deal.shares]
        for move in deal.moves:
            if move.seat == self.seat and isinstance(move.body, Drop):
                positions += move.body.positions
        for position in positions:
            if position not in self._opened:
                own_key = None if deal.open_hands else self.secrets.key
                self._opened[position] = open_card(deal, position, own_key)
        return {position: self._opened[position] for position in positions}

    def _has_been_cheated(self, deal: Deal) -> bool:
        """A card does not open, is one that this seat has seen, or was played by another."""
        cards = list(self._cards_at(deal).values())
        if HIDDEN in cards or len(set(cards)) < len(cards):
            return True
        return any(
            seat != self.seat and isinstance(action, Play) and action.card in cards
            for seat, action in deal.hand.actions
        )


def open_card(deal: Deal, position: int, own_key: int | None = None) -> Card:
    """Take the published shares, and that of `own_key`, off a card. `HIDDEN` if none is left."""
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
    """What each seat holds, at a table where seats publish the shares of their own cards too."""
    gone = {*deal.hand.played, HIDDEN}
    opened = (
        (open_card(deal, at) for at in held if at in deal.shares) for held in deal.layout.held
    )
    return tuple(tuple(card for card in cards if card not in gone) for cards in opened)
