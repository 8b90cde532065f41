"""The batched simulator, held against the engine."""

import random

import numpy as np
import pytest
from msgspec.structs import replace

from pitchnet.actions import Discard, Misdeal, NameTrump, Out, Pass
from pitchnet.bots.neural.inputs.observe import observe
from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.convert import to_action, to_batch, to_move
from pitchnet.bots.neural.simulator.hands import NOBODY
from pitchnet.bots.neural.simulator.scoring import score_hands
from pitchnet.cards import SUITS, Card
from pitchnet.engine import Layout, OpenHand, score_hand
from pitchnet.rules import PRESETS, Rules
from tests.support.bots import holding
from tests.support.rules import random_rules
from training.batches import deal

EXTREMES = [
    Rules(players=2, teams=False, deal=26, moon=True),
    Rules(ranks="A", deal=1, points=("high",), min_bid=1),
    Rules(players=2, teams=False, deal=1, points=("game",), min_bid=2, smudge=True),
]
# So few cards that the jokers meet often, or are the only trumps played.
JOKERS = [
    Rules(
        ranks=ranks, deal=deal, points=("high", "low", "high_joker", "low_joker"), trump="named",
        jokers=jokers, win="highest",
    )
    for jokers in ("first-played", "lowest")
    for ranks, deal in (("A", 1), ("2A", 2), ("2TA", 3))
]  # fmt: skip
RULES = [
    *PRESETS.values(),
    *EXTREMES,
    *JOKERS,
    *(random_rules(random.Random(n)) for n in range(16)),
]
DEALS = 3


def open_hand(rules, deck):
    cards, size = [Card(number) for number in deck], rules.deal
    held = tuple(tuple(cards[seat * size :][:size]) for seat in range(rules.players))
    layout = Layout(held, tuple(cards[rules.players * size :]))
    return OpenHand.start(rules, rules.players - 1, layout)


def follow(table, scores, one, move):
    """The engine's hand after the simulator's move, having checked what the simulator offered."""
    hand, decision = table.hand, observe(one)
    options = np.array(bits.bits_of(int(decision.options[0])), np.int64)
    moves = observe(one.select(np.zeros_like(options))).to_moves(options)
    offered = {to_action(one, int(move)) for move in moves}
    if hand.phase == "over" or hand.turn != one.turn[0] or (one.phase == "bid" != hand.phase):
        assert offered in ({Pass()}, {Out()}) or hand.auction.bidder is None
        return table
    view = table.view(hand.turn, scores, int(one.hands_played[0]))
    suit = None if one.phase in ("bid", "trump") else SUITS[one.trump_suit[0]]
    rebuilt = observe(to_batch(view, suit))
    assert (rebuilt.features == decision.features).all(), "the input depends on more than the view"
    assert (rebuilt.traits == decision.traits).all()
    if one.phase == "trump" and hand.phase != "trump":
        assert offered == {NameTrump(card.suit) for card in view.cards}
        return table
    if hand.phase in ("call", "discard"):
        for action in offered:
            view.check(action)
    elif hand.phase == "play" and hand.trump is None:
        assert offered == {play for play in view.legal if play.card.suit == suit}
    else:
        assert offered == set(view.legal) - {Misdeal()}
    action = to_action(one, move)
    assert to_move(one, action) == move
    assert isinstance(action, Discard) or action in offered
    return table.after(action)


@pytest.mark.parametrize("number", range(len(RULES)))
def test_random_hands_go_as_in_the_engine(number):
    rules, rng = RULES[number], np.random.default_rng(number)
    decks = np.array([rng.permutation(rules.deck) for _ in range(DEALS)]).T
    scores = rng.choice(
        [rules.lose_at + 1, -3, 0, rules.target - 2, rules.target - 1], (rules.sides, DEALS)
    )
    played = np.maximum(rules.hands - rng.integers(1, 3, DEALS), 0)
    hands = replace(deal(rules, scores, decks), hands_played=played)
    tables = [open_hand(rules, deck) for deck in decks.T]
    before = [tuple(column) for column in scores.T.tolist()]
    while hands.phase != "over":
        decision = observe(hands)
        urge = rng.random((DEALS, 64)) + 0.4 * (np.arange(64) == 0) * (hands.phase == "bid")
        moves = decision.to_moves((urge * bits.to_flags(decision.options)).argmax(axis=1))
        for row, move in enumerate(moves.tolist()):
            tables[row] = follow(tables[row], before[row], hands.select(np.array([row])), move)
        hands = hands.after(moves)
    outcome = score_hands(hands)
    for row, table in enumerate(tables):
        assert table.hand.phase == "over"
        result = score_hand(table.hand, before[row], played[row])
        assert tuple(outcome.scores[:, row]) == result.scores
        assert outcome.made[row] == result.made
        assert outcome.winner[row] == (NOBODY if result.winner is None else result.winner)


def test_only_trumps_that_no_unseen_card_beats_have_the_trait_of_the_best():
    def with_trait(trait, view):
        hands = to_batch(view)
        found = bits.bits_of(int(observe(hands).traits[trait, 0]))
        return {str(to_action(hands, 1 << slot).card) for slot in found}

    view = holding("AS KS JS 5S 9H 8H", "bid 2, pass, pass, pass, play 9S")
    assert with_trait(4, view) == {"AS", "KS"}
    assert with_trait(16, view) == {"AS", "KS", "JS"}
