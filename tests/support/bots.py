"""Positions for the bots' tests, written as a player would tell them."""

from pitchnet.actions import parse_action
from pitchnet.bots import Hint, easy
from pitchnet.cards import parse_cards
from pitchnet.engine import Hand, View
from pitchnet.rules import PRESETS


def holding(cards, after="", rules="family", scores=None):
    """The view of the seat on turn after these actions. Seat 0 speaks first."""
    rules = PRESETS.get(rules, rules)
    hand = Hand.start(rules, rules.players - 1)
    for text in filter(None, after.split(",")):
        hand = hand.after(parse_action(text, allow_hidden=True))
    view = View(hand, hand.turn, scores or (0,) * rules.sides, parse_cards(cards))
    assert len(view.cards) == hand.counts[view.seat]
    return view


def views_on_turn(states, scores):
    return [state.view(state.hand.turn, scores) for state in states[:-1]]


def easy_hint(view):
    return Hint(easy.choose(view), "It is what a rule of thumb says.")
