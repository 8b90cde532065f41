"""Helpers for writing a test position in one line, and the stored sheets with known results."""

import json

from pitchnet.actions import Play, parse_action
from pitchnet.cards import parse_cards
from pitchnet.engine import Game, Layout, OpenHand
from pitchnet.rules.read import read_rules
from tests.support.folders import DATA_FOLDER

cards = parse_cards
CASES = [
    json.loads(line)
    for name in ("worked", "random", "more-worked", "more-random", "jokers")
    for line in (DATA_FOLDER / f"{name}.jsonl").read_text().splitlines()
]
"""Sheets from tests/data, each with the result that it must give."""


def dealt(preset, *held, stock="", **options):
    """Return an `OpenHand` in which the seats hold these cards, written as text.

    The last seat deals, so seat 0 speaks first. Unless `deal` is among the options, it is the
    number of cards given for seat 0. Short hands and the stock are filled up from the rest of the
    deck, in its order.
    """
    known = [cards(text) for text in held]
    rules = read_rules({"preset": preset, "deal": len(known[0])} | options)
    rest = [card for card in rules.deck if card not in sum(known, cards(stock))]
    known += [()] * (rules.players - len(known))
    full = [own + tuple(rest.pop(0) for _ in range(rules.deal - len(own))) for own in known]
    return OpenHand.start(rules, rules.players - 1, Layout(tuple(full), (*cards(stock), *rest)))


def after(state, script):
    """Return the state after a script such as `bid 2, pass, pass, pass, AS KS`.

    Bare cards are played.
    """
    for part in filter(None, map(str.strip, script.split(","))):
        for action in map(Play, cards(part)) if part.isupper() else [parse_action(part)]:
            state = state.after(action)
    return state


def on_turn(state):
    """Return the `View` of the seat on turn, at no score."""
    return state.view(state.hand.turn, (0,) * state.hand.rules.sides)


def legal(state):
    """Return the legal actions as a script would write them, in alphabetical order."""
    return ", ".join(sorted(str(action).removeprefix("play ") for action in on_turn(state).legal))


def scored(state, scores=None):
    """Return the `HandResult` of a finished hand, in a game that stood at `scores`."""
    assert state.hand.phase == "over"
    return Game.start(state.hand.rules, state.hand.dealer, scores).after(state.hand).results[-1]
