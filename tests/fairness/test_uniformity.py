"""One honest seat makes the deal uniform, whatever seeds the other three keep."""

import random
from collections import Counter
from functools import cached_property
from math import factorial, sqrt

import pytest

from pitchnet.deal.audit import shuffled
from pitchnet.deal.seed import HandSecrets
from pitchnet.rules import Rules
from pitchnet.table import TableState
from pitchnet.table.log.opening import Opening, Terms
from tests.support.cheats import TINY, finish_hand
from tests.support.tables import TableGroup

DECK = Rules().deck
TABLE = bytes(32)
LIMIT = 4.5
"""Standard deviations. A fair shuffle would pass it about once in 300,000 choices of seed."""


class Naive(HandSecrets):
    """The well-known mistake: swap each card with any card, not with one at or after it."""

    @cached_property
    def permutation(self):
        order = list(range(self._size))
        for at, word in enumerate(self._words("permutation", self._size)):
            other = word % self._size
            order[at], order[other] = order[other], order[at]
        return order


def deals(deck, honest, kind, count):
    rng = random.Random(honest)
    secrets = [HandSecrets(bytes(32), TABLE, 0, seat, len(deck)) for seat in range(4)]
    for _ in range(count):
        secrets[honest] = kind(rng.randbytes(32), TABLE, 0, honest, len(deck))
        yield shuffled(deck, secrets)


def deviation(chi_square, freedom):
    """How far a chi-square lies from its mean, as a normal score (Wilson and Hilferty)."""
    variance = 2 / (9 * freedom)
    return ((chi_square / freedom) ** (1 / 3) - 1 + variance) / sqrt(variance)


def chi_square(counts, cells):
    expected = counts.total() / cells
    return sum(count**2 for count in counts.values()) / expected - counts.total()


def cards_over_positions(honest, kind):
    size = len(DECK)
    counts = Counter(cell for cards in deals(DECK, honest, kind, 3000) for cell in enumerate(cards))
    # Each deal fills every row and column once, which scales the statistic by size / (size - 1).
    return deviation(chi_square(counts, size**2) * (size - 1) / size, (size - 1) ** 2)


def whole_orders(honest, kind):
    counts = Counter(map(tuple, deals(DECK[:4], honest, kind, 5000)))
    return deviation(chi_square(counts, factorial(4)), factorial(4) - 1)


@pytest.mark.parametrize("score", [cards_over_positions, whole_orders])
def test_the_deal_is_uniform(score, seat):
    assert abs(score(seat, HandSecrets)) < LIMIT


@pytest.mark.parametrize("score", [cards_over_positions, whole_orders])
def test_the_same_test_fails_a_biased_shuffle(score):
    assert score(2, Naive) > LIMIT


def test_those_shuffles_are_the_cards_that_a_table_deals():
    tables = TableGroup(TINY)
    held = [client.snapshot.view.cards for client in tables.clients]
    finish_hand(tables)
    signers = [client.table._sitting.signer for client in tables.clients]
    deal = tables[0].table.log.steps[2].state.deal
    secrets = [signer.holder(deal, seat).secrets for seat, signer in enumerate(signers)]
    cards = shuffled(TINY.deck, secrets)
    assert held == [tuple(cards[at] for at in positions) for positions in deal.layout.held]


def test_one_honest_nonce_makes_the_first_dealer_uniform():
    rng = random.Random(0)
    state = TableState.start(TABLE, Opening(1, "", 0, Terms(TINY), (), 0))
    draws = (state._with_dealer_drawn(*[bytes(32)] * 3, rng.randbytes(32)) for _ in range(2000))
    assert deviation(chi_square(Counter(drawn.game.dealer for drawn in draws), 4), 3) < LIMIT
