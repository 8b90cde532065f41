"""How far the coach and the hints can be trusted, in `family`.

`normal` plays one side and the yardstick the other. The yardstick's moves stand for an ordinary
player's. "Deep" rollouts are ten times as many as the coach's, on other deals.
"""

import random
import statistics
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, islice

from benchmarks.figure import Figure
from benchmarks.yardstick import Yardstick
from pitchnet.actions import Action, Bid, Pass
from pitchnet.bots.neural.adviser import HINT_TURNS, Adviser
from pitchnet.bots.neural.search import network_values
from pitchnet.engine import OpenHand, View, deal_out, score_hand
from pitchnet.rules import Rules
from pitchnet_client.bots import make_bot
from pitchnet_client.bots.brains import coach_for, player_for

RULES, SCORES = Rules(), (0, 0)
_BOTS = make_bot("normal", 1), Yardstick()
_HOLDS_UP = 0.1
"""A mark holds up if deep rollouts find that the move costs at least this many points."""


def _view(table: OpenHand) -> View:
    return table.view(table.hand.turn, SCORES)


def _move(table: OpenHand) -> Action:
    return _BOTS[table.hand.turn % 2].choose(_view(table))


def _positions(side: int, seed: str) -> Iterator[OpenHand]:
    """Without end, the positions in which this side has a choice."""
    rng = random.Random(seed)
    for number in count():
        deck, dealer = rng.sample(RULES.deck, len(RULES.deck)), number % RULES.players
        table = OpenHand.start(RULES, dealer, deal_out(RULES, dealer, deck))
        while table.hand.phase != "over":
            if table.hand.turn % 2 == side and _view(table).forced is None:
                yield table
            table = table.after(_move(table))


def _deep_cost(view: View, better: Action, played: Action) -> float:
    deep = Adviser(player_for(RULES, 1), 10 * HINT_TURNS)
    first, second = deep.duel(view, better, played).options
    return first.worth - second.worth


def _planted() -> Iterator[bool]:
    """For each random move that costs a point or more, whether the coach marks it."""
    coach, rng = coach_for(RULES), random.Random(1)
    for view in map(_view, _positions(0, "planted")):
        values, played = (
            network_values(coach.adviser.player.brain, view, 99),
            rng.choice(view.legal),
        )
        # Deep rollouts are slow, so the network first sets aside the moves that cost little.
        if values[played] < -0.6 and _deep_cost(view, next(iter(values)), played) >= 1:
            yield coach.mistake(coach.adviser.study(view), 0, played) is not None


def _marks() -> Iterator[bool]:
    """For each move of the yardstick that the coach marks, whether the mark holds up."""
    coach = coach_for(RULES)
    for table in _positions(1, "marks"):
        view, played = _view(table), _move(table)
        if remark := coach.mistake(coach.adviser.study(view), 0, played):
            yield _deep_cost(view, remark.better, played) >= _HOLDS_UP


def _forecasts(table: OpenHand) -> Iterator[tuple[float, bool]]:
    """Each chance stated for each option, and whether it came true on the real deal."""
    seat = table.hand.turn
    for option in coach_for(RULES).adviser.study(_view(table)).options:
        ended = table.after(option.action)
        while ended.hand.phase != "over":
            ended = ended.after(_move(ended))
        result, auction = score_hand(ended.hand, SCORES), ended.hand.auction
        if isinstance(option.action, Bid):
            if auction.bidder == seat:
                yield option.made, result.made
        elif option.action != Pass():
            yield option.made, result.made
            for name, chance in option.points.items():
                yield chance, result.awards[name].side == seat % 2


def _calibration(what: str, tables: Iterator[OpenHand]) -> Figure:
    deciles = defaultdict(list)
    for table in tables:
        for chance, happened in _forecasts(table):
            deciles[min(int(10 * chance), 9)].append(100 * (happened - chance))
    gaps = {decile: statistics.fmean(misses) for decile, misses in sorted(deciles.items())}
    rows = ", ".join(f"{10 * d}s {gap:+.0f} of {len(deciles[d])}" for d, gap in gaps.items())
    sizes = [abs(gap) for gap in gaps.values()]
    return Figure(
        f"what happens less the stated chance, {what}, in the worst decile ({rows})",
        max(sizes),
        "points",
        "the mean decile",
        statistics.fmean(sizes),
        "5 at most",
        max(sizes) <= 5,
    )


def _share(what: str, results: list[bool]) -> Figure:
    found = sum(results)
    return Figure(
        what, found, "moves", "out of", len(results), "9 in 10", found >= 0.9 * len(results)
    )


def measure(quick: bool) -> list[Figure]:
    moves, positions = (1, 3) if quick else (50, 600)
    bids = (table for table in _positions(0, "bids") if table.hand.phase == "bid")
    cards = (table for table in _positions(0, "cards") if table.hand.phase == "play")
    return [
        _share("planted mistakes that the coach marks", list(islice(_planted(), moves))),
        _share("marks that hold up under deep rollouts", list(islice(_marks(), moves))),
        _calibration("for bids", islice(bids, positions)),
        _calibration("for cards", islice(cards, positions)),
    ]
