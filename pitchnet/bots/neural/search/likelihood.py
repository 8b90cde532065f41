# mypy: warn-return-any=False
"""Weighs guesses at another seat's cards by how well they explain what that seat did.

No seat is trusted to play like the bot. It may be any of four kinds of player: sharp, sharp but
careless, casual or random. Each kind has a prior chance, and picks moves by a softmax over a
network's values. A guess's weight is the chance of the seat's real moves, summed over the kinds.
"""

from typing import Final

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from pitchnet.actions import Action, Discard, Out, Play
from pitchnet.bots.moon import MOON_BID
from pitchnet.bots.neural.arrays import Floats, Ints
from pitchnet.bots.neural.brain import Brain
from pitchnet.bots.neural.inputs.auction import without_moon
from pitchnet.bots.neural.inputs.observe import observe
from pitchnet.bots.neural.simulator.convert import to_batch, to_move
from pitchnet.bots.neural.simulator.hands import HandBatch
from pitchnet.bots.neural.simulator.slots import slots_for
from pitchnet.engine import Hand, View

# Each of these arrays is by kind of player: sharp, careless, casual, random.
_PARTNER_PRIOR: Final = np.array([0.73, 0.16, 0.1, 0.01])
_OPPONENT_PRIOR: Final = np.array([0.35, 0.17, 0.47, 0.01])
_PLAYED_OUT_AS_CASUAL: Final = np.array([0, 0.5, 1, 1])
"""How often a rollout plays each kind in the casual style."""
_RANDOM_MOVE_CHANCE: Final = np.array([0.01, 0.05, 0.04, 1])[:, None]
_CARD_TEMPERATURE: Final = np.array([0.02, 0.1, 0.22, 1])[:, None]
"""The gap in value that makes an option e times less likely."""
_AUCTION_TEMPERATURE: Final = np.array([0.08, 0.3, 0.22, 1])[:, None]

_MOST_CARDS_WEIGHED: Final = 12
"""Only the latest cards played are weighed. This many are shared among the other seats."""


class GuessWeights(Struct, frozen=True):
    """How well each guess at one seat's cards explains its moves, with one entry for each guess."""

    weight: Floats
    """The likelihood, scaled so that the best guess has 1."""
    casual: Floats
    """The chance that the seat plays by rule of thumb, if this guess is right."""


def weigh_guesses(
    brain: Brain, view: View, seat: int, held: Ints, dealt: Ints, kitty: Ints
) -> GuessWeights:
    """Weigh guesses at what the seat holds now, was dealt, and took as a kitty.

    Each of the three arrays has one mask of cards, by card number, for each guess.
    """
    rules = view.rules
    prior = _PARTNER_PRIOR if seat in view.partners else _OPPONENT_PRIOR
    by_kind = np.tile(prior[:, None], len(held))  # (kinds, guesses)
    cards_to_weigh = _MOST_CARDS_WEIGHED // (rules.players - 1)
    # Going backwards, each card played is put back into the guessed hand.
    for before, action in reversed(_informative_actions(view.hand, seat)):
        public_view = View(before, seat, view.scores, (), (), view.hands_played)
        if isinstance(action, Play):
            held = held | (1 << action.card)
            if cards_to_weigh > 0:
                position = to_batch(public_view, action.card.suit)
                by_kind *= _action_chances(brain, position, held, action)
            cards_to_weigh -= 1
        if before.trump is None or before.phase == "call":
            if before.phase == "play":  # The lead makes trumps, after any discard for a kitty.
                cards = held
            elif before.counts[seat] > rules.deal:
                cards = dealt | kitty
            else:
                cards = dealt
            by_kind *= _action_chances(brain, to_batch(public_view), cards, action)
    weight = by_kind.sum(axis=0)
    return GuessWeights(weight / weight.max(), _PLAYED_OUT_AS_CASUAL @ by_kind / weight)


def _informative_actions(hand: Hand, seat: int) -> list[tuple[Hand, Action]]:
    """List the choices of this seat that all could see, each with the hand as it stood before."""
    before = Hand.start(hand.rules, hand.dealer)
    found: list[tuple[Hand, Action]] = []
    for actor, action in hand.actions:
        if actor == seat and not isinstance(action, Discard | Out):
            found.append((before, action))
        before = before.after(action)
    return found


def _action_chances(brain: Brain, position: HandBatch, holdings: Ints, action: Action) -> Floats:
    """Return the chance of this action in a batch of one hand. Shape: (kinds, holdings)."""
    rules = position.rules
    hands = position.select(np.zeros_like(holdings))
    if not position.in_auction:
        holdings = slots_for(rules).from_cards(holdings, hands.trump_suit)
    decision = observe(replace(hands, held=np.tile(holdings, (rules.players, 1))))
    if action != MOON_BID:
        decision = without_moon(hands, decision)

    # The legal options of all the holdings lie end to end, and `starts` marks each holding's first.
    rows, options = decision.legal()
    starts = np.searchsorted(rows, np.arange(len(holdings)))
    sharp = brain.sharp.network_for(hands).rate(decision, rows, options)
    casual = brain.casual.network_for(hands).rate(decision, rows, options)
    values = np.array([sharp, sharp, casual, np.zeros_like(sharp)])
    gaps = np.maximum.reduceat(values, starts, 1)[:, rows] - values
    temperature = _CARD_TEMPERATURE if position.phase == "play" else _AUCTION_TEMPERATURE
    odds = np.exp(-np.minimum(gaps / temperature, 30))
    was_chosen = decision.moves_for(rows, options) == to_move(position, action)
    on_purpose = np.add.reduceat(odds * was_chosen, starts, 1) / np.add.reduceat(odds, starts, 1)
    at_random = 1 / np.bincount(rows)
    return on_purpose + _RANDOM_MOVE_CHANCE * (at_random - on_purpose)
