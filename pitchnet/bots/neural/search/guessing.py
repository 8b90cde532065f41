# mypy: warn-return-any=False
"""Random guesses at the other seats' cards, from what one seat can see.

A guess has the right number of cards, avoids the suits that the seat has shown it lacks, and makes
sense of its discard. It takes no account of how the seat bid or played: `sampling` weighs that.
Sets of cards are bit masks by card number, and each array has one entry for each guess.
"""

from typing import Final

import numpy as np
from msgspec import Struct
from numpy.random import Generator

from pitchnet.actions import Discard, Play
from pitchnet.bots.card_reading import unseen_cards
from pitchnet.bots.neural.arrays import Ints
from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.bits import mask_of
from pitchnet.bots.neural.simulator.convert import batch_seat, draws_after_discard, to_batch
from pitchnet.bots.neural.simulator.slots import slots_for
from pitchnet.engine import View

_DRAWN_TRUMP_SHARE: Final = 0.25
"""About how many of the cards drawn in an exchange are trumps."""
_KEPT_TRUMP_SHARE: Final = 0.8
"""About how many of the cards that a seat chooses to keep in a draw are trumps."""


class SeatGuesses(Struct):
    """Many guesses at one other seat's cards."""

    held: Ints
    """The cards that the seat holds now."""
    dealt: Ints
    """The cards that it was dealt, and so bid on."""
    kitty: Ints
    """The cards that it took from the stock with no discard first."""
    discarded: Ints

    def select(self, indices: Ints) -> "SeatGuesses":
        """Return the guesses with these indices, which may repeat."""
        return SeatGuesses(
            self.held[indices], self.dealt[indices], self.kitty[indices], self.discarded[indices]
        )


def guess_hands(
    view: View,
    count: int,
    rng: Generator,
    disjoint: bool,
    fixed: dict[int, SeatGuesses] | None = None,
) -> dict[int, SeatGuesses]:
    """Make `count` guesses at the cards of each other seat, and return them by seat.

    With `disjoint`, the seats' guesses at one index share no card, and so form a whole deal. The
    seats in `fixed` keep the guesses given there, whose cards no other seat gets.
    """
    fixed = fixed or {}
    guesser = _Guesser(view, rng)
    pool = np.full(count, mask_of(unseen_cards(view)), np.int64)
    for guess in fixed.values():
        pool &= ~(guess.held | guess.discarded)

    def choice_of_cards(seat: int) -> int:
        return (guesser.possible[seat] & int(pool[0])).bit_count()

    # The seats with the least choice go first, before others take the cards that they need.
    seats = sorted(guesser.possible.keys() - fixed.keys(), key=choice_of_cards)
    # A seat that drew new cards has shown how many it kept, so those are settled first.
    drew = [seat for seat in seats if guesser.drew_cards(seat)]
    guesses = {}
    for seat in drew:
        guesses[seat] = guesser.guess_before_draw(seat, pool)
        pool = pool & ~(guesses[seat].discarded | guesses[seat].held)
    for seat in seats:
        if seat in drew:
            guesser.add_drawn_cards(seat, guesses[seat], pool)
        else:
            guesses[seat] = guesser.guess_without_draw(seat, pool)
        if disjoint:
            pool = pool & ~(guesses[seat].held | guesses[seat].discarded)
    return {seat: guesses[seat] for seat in seats} | fixed


def possible_cards(view: View) -> dict[int, int]:
    """Return, for each other seat, the mask of the cards that it has not shown that it lacks."""
    hand = view.hand
    position = to_batch(view)
    slot_of = slots_for(view.rules).of_card[int(position.trump_suit[0])]
    lacks = position.voids[:, 0].tolist()
    for seat, action in hand.actions:
        if isinstance(action, Play):  # Had it held the called card, it would have played that.
            lacks[batch_seat(hand, seat)] |= int(position.called[0])
    possible = {}
    for seat in view.rules.clockwise_from(view.seat)[1:]:
        ruled_out = lacks[batch_seat(hand, seat)]
        possible[seat] = mask_of(card for card in slot_of if not (ruled_out >> slot_of[card]) & 1)
    return possible


class _Guesser:
    """The public facts that bear on the guesses, and the steps of guessing one seat's cards."""

    def __init__(self, view: View, rng: Generator) -> None:
        self._hand = view.hand
        self._rules = view.rules
        self._rng = rng
        self.possible = possible_cards(view)
        self._trumps = mask_of(view.hand.trumps.order) if view.hand.trump else 0
        self._discard_first = (~self._trumps, ~_valuable_cards(view))
        """People discard plain cards before trumps, and in each group the valuable ones last."""
        self._discard_counts: dict[int, int] = {}
        self._played = [0] * view.rules.players
        for seat, action in view.hand.actions:
            if isinstance(action, Discard):
                self._discard_counts[seat] = len(action.cards)
            elif isinstance(action, Play):
                self._played[seat] |= 1 << action.card

    def drew_cards(self, seat: int) -> bool:
        """Check whether this seat has discarded and been dealt new cards."""
        return seat in self._discard_counts and draws_after_discard(self._hand, seat)

    def guess_before_draw(self, seat: int, pool: Ints) -> SeatGuesses:
        """Guess what a seat that drew was dealt and discarded. `held` has only the trumps kept."""
        discarded = self._draw(pool, self._discard_counts[seat], *self._discard_first)
        kept_and_played, still_held = self._guess_kept_trumps(seat, len(pool))
        held = self._draw(pool & ~discarded & self._trumps & self.possible[seat], still_held)
        dealt = kept_and_played | held
        dealt |= self._draw(discarded, np.maximum(self._rules.deal - bits.count(dealt), 0))
        return SeatGuesses(held, dealt, np.zeros_like(pool), discarded)

    def add_drawn_cards(self, seat: int, guess: SeatGuesses, pool: Ints) -> None:
        """Fill up the guessed hand of a seat that drew, to the number of cards that it holds."""
        missing = self._hand.counts[seat] - bits.count(guess.held)
        guess.held = guess.held | self._draw(pool, missing, self.possible[seat])

    def guess_without_draw(self, seat: int, pool: Ints) -> SeatGuesses:
        """Guess the cards of a seat that has not been dealt any since a discard."""
        possible = self.possible[seat]
        discard_count = self._discard_counts.get(seat, 0)
        unplayed = self._draw(pool, self._hand.counts[seat], possible)
        discarded = np.zeros_like(pool)
        if seat in self._discard_counts:
            # It chose from all these cards at once, and kept its trumps.
            unplayed |= self._draw(pool & ~unplayed, discard_count, possible | ~self._trumps)
            discarded = self._draw(unplayed, discard_count, ~possible, *self._discard_first)
        ever_held = unplayed | self._played[seat]
        total = self._hand.counts[seat] + self._played[seat].bit_count() + discard_count
        took_kitty = total > self._rules.deal
        dealt = self._draw(ever_held, self._rules.deal) if took_kitty else ever_held
        return SeatGuesses(unplayed & ~discarded, dealt, ever_held & ~dealt, discarded)

    def _guess_kept_trumps(self, seat: int, count: int) -> tuple[Ints, Ints]:
        """Guess which played trumps the seat kept in the exchange, and how many more it holds."""
        played = self._played[seat] & self._trumps
        hand_size = self._hand.counts[seat]
        cards_kept = self._rules.deal - self._discard_counts[seat]
        kept = np.full(count, cards_kept, np.int64)
        if self._rules.exchange == "draw":
            kept = self._rng.binomial(cards_kept, _KEPT_TRUMP_SHARE, count).astype(np.int64)
        drawn = np.maximum(hand_size + played.bit_count() - kept, 1)
        kept_and_played = np.zeros(count, np.int64)
        for card in bits.bits_of(played):
            was_kept = self._rng.random(count) * (kept + _DRAWN_TRUMP_SHARE * drawn) < kept
            kept_and_played |= was_kept.astype(np.int64) << card
            kept = kept - was_kept
        return kept_and_played, np.minimum(kept, hand_size)

    def _draw(self, pool: Ints, count: Ints | int, *preferred: int) -> Ints:
        """Draw random cards from each pool, favouring the `preferred` masks in their order."""
        # The cards with the highest keys are drawn. From the top, a key's bits are the card's
        # preferences, 20 random bits, and the card's number, which breaks ties.
        random_bits = self._rng.integers(0, 1 << 20, (len(pool), 64), np.int32)
        keys = (random_bits << 6) | np.arange(64, dtype=np.int32)
        for rank, cards in enumerate(preferred):
            keys |= bits.to_flags(np.array([cards], np.int64)).astype(np.int32) << (29 - rank)
        keys = np.where(bits.to_flags(pool), keys, -1)
        best_left_out = np.sort(keys, axis=1)[np.arange(len(pool)), 63 - count]
        return bits.from_flags(keys > best_left_out[:, None])


def _valuable_cards(view: View) -> int:
    """Return the cards that a seat discards last, whether among its trumps or among the rest."""
    hand = view.hand
    cards = {card for card in view.rules.deck if card.rank in ("A", "K")}
    if hand.trump:
        cards |= hand.trumps.precious
        if hand.called is not None:
            cards.add(hand.called)
    return mask_of(cards)
