# mypy: warn-return-any=False
"""How well a guess at a seat's cards explains what that seat did.

No seat is trusted to play like the network. Each is taken to be sharp, loose, casual or random, as
its own moves suggest.
"""

from typing import Final

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from pitchnet.actions import Action, Discard, Out, Play
from pitchnet.bots.manners import MOON_BID
from pitchnet.bots.neural.brain import Brain
from pitchnet.bots.neural.inputs.auction_view import without_moon
from pitchnet.bots.neural.inputs.observe import observe
from pitchnet.bots.neural.simulator.bits import Floats, Ints, slots_for
from pitchnet.bots.neural.simulator.hands import Hands
from pitchnet.bots.neural.simulator.position import position, to_move
from pitchnet.engine import Hand, View

# By kind of player: sharp, loose, casual, random.
_PARTNER_KINDS: Final = np.array([0.73, 0.16, 0.1, 0.01])
_OPPONENT_KINDS: Final = np.array([0.35, 0.17, 0.47, 0.01])
_PLAYED_OUT_AS_CASUAL: Final = np.array([0, 0.5, 1, 1])
_SLIPS: Final = np.array([0.01, 0.05, 0.04, 1])[:, None]
"""How often each kind of player picks a move at random."""
_CARD_CARELESSNESS: Final = np.array([0.02, 0.1, 0.22, 1])[:, None]
"""The gap in value that makes an option e times less likely."""
_AUCTION_CARELESSNESS: Final = np.array([0.08, 0.3, 0.22, 1])[:, None]
_MOST_CARDS_WEIGHED: Final = 12


class Fit(Struct, frozen=True):
    """How well each guess explains a seat's moves."""

    weight: Floats
    casual: Floats
    """The chance that the seat plays by rule of thumb, if this guess is right."""


def fit_of(brain: Brain, view: View, seat: int, held: Ints, dealt: Ints, kitty: Ints) -> Fit:
    """Weigh guesses at what the seat holds now, was dealt and took as a kitty, by card number."""
    rules = view.rules
    partner = seat in view.partners
    by_kind = np.tile((_PARTNER_KINDS if partner else _OPPONENT_KINDS)[:, None], len(held))
    cards_to_weigh = _MOST_CARDS_WEIGHED // (rules.players - 1)
    for before, action in reversed(_history(view.hand, seat)):
        blind = View(before, seat, view.scores, (), (), view.hands_played)
        if isinstance(action, Play):
            held = held | 1 << action.card
            if cards_to_weigh > 0:
                by_kind *= _likelihood(brain, position(blind, action.card.suit), held, action)
            cards_to_weigh -= 1
        if before.trump is None or before.phase == "call":
            has_kitty = before.counts[seat] > rules.deal
            # Where the lead makes trumps after a kitty, the discard has been made.
            cards = held if before.phase == "play" else dealt | kitty * has_kitty
            by_kind *= _likelihood(brain, position(blind), cards, action)
    weight = by_kind.sum(axis=0)
    return Fit(weight / weight.max(), _PLAYED_OUT_AS_CASUAL @ by_kind / weight)


def _history(hand: Hand, seat: int) -> list[tuple[Hand, Action]]:
    """This seat's telling actions, each with the hand as it stood before."""
    before = Hand.start(hand.rules, hand.dealer)
    found: list[tuple[Hand, Action]] = []
    for actor, action in hand.actions:
        if actor == seat and not isinstance(action, Discard | Out):
            found.append((before, action))
        before = before.after(action)
    return found


def _likelihood(brain: Brain, then: Hands, cards: Ints, action: Action) -> Floats:
    """By kind of player, the chance of this action with each of these holdings."""
    move, hands = to_move(then, action), then.select(np.zeros_like(cards))
    carelessness = _CARD_CARELESSNESS if then.phase == "play" else _AUCTION_CARELESSNESS
    if not then.in_auction:
        cards = slots_for(then.rules).place(cards, hands.suit)
    question = observe(replace(hands, held=np.tile(cards, (then.rules.players, 1))))
    if action != MOON_BID:
        question = without_moon(hands, question)
    rows, options = question.legal()
    sharp, casual = (style.network(hands).rate(question, rows, options) for style in brain.styles)
    values = np.array([sharp, sharp, casual, 0 * sharp])
    firsts = np.searchsorted(rows, np.arange(len(cards)))
    gaps = np.maximum.reduceat(values, firsts, 1)[:, rows] - values
    urges = np.exp(-np.minimum(gaps / carelessness, 30))
    chosen = question.moves(rows, options) == move
    on_purpose = np.add.reduceat(urges * chosen, firsts, 1) / np.add.reduceat(urges, firsts, 1)
    return on_purpose + _SLIPS * (1 / np.bincount(rows) - on_purpose)
