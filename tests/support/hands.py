"""Positions that can be written in a line, and the sheets with known results."""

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


def dealt(preset, *held, stock="", **options):
    """The last seat deals, so seat 0 speaks first. Unless told, the deal is what seat 0 holds.

    Short hands are filled up, and the stock is completed, from the rest of the deck in its order.
    """
    known = [cards(text) for text in held]
    rules = read_rules({"preset": preset, "deal": len(known[0])} | options)
    rest = [card for card in rules.deck if card not in sum(known, cards(stock))]
    known += [()] * (rules.players - len(known))
    full = [own + tuple(rest.pop(0) for _ in range(rules.deal - len(own))) for own in known]
    return OpenHand.start(rules, rules.players - 1, Layout(tuple(full), (*cards(stock), *rest)))


def after(state, script):
    """`bid 2, pass, pass, pass, AS KS`: bare cards are played."""
    for part in filter(None, map(str.strip, script.split(","))):
        for action in map(Play, cards(part)) if part.isupper() else [parse_action(part)]:
            state = state.after(action)
    return state


def on_turn(state):
    return state.view(state.hand.turn, (0,) * state.hand.rules.sides)


def legal(state):
    """The legal actions as a script would write them, in order of spelling."""
    return ", ".join(sorted(str(action).removeprefix("play ") for action in on_turn(state).legal))


def scored(state, scores=None):
    assert state.hand.phase == "over"
    return Game.start(state.hand.rules, state.hand.dealer, scores).after(state.hand).results[-1]
