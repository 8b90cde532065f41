"""How far the coach and the hints can be trusted, in `family`.

`normal` plays one side. The yardstick, whose moves stand for an ordinary player's, plays the other
in half of the deals. "Deep" rollouts are ten times as many as the coach's, on other deals.
"""

import random
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from typing import NamedTuple, TypeVar

from benchmarks.figure import Figure
from benchmarks.yardstick import Yardstick
from pitchnet.actions import Action, Bid, Pass
from pitchnet.bots.advice import WeighedMove
from pitchnet.bots.neural.adviser import HINT_TURNS, Adviser
from pitchnet.engine import Hand, Layout, OpenHand, View, deal_out, score_hand
from pitchnet.rules import Rules
from pitchnet_client.bots import make_bot
from pitchnet_client.bots.brains import coach_for, player_for

T = TypeVar("T")
RULES, SCORES = Rules(), (0, 0)
_NORMAL, _YARDSTICK = make_bot("normal", 1), Yardstick()
_HOLDS_UP = 0.1
"""A mark holds up if deep rollouts find that the move costs at least this many points."""
_TRIALS_OF_A_BID = 5
_LEAST_FORECASTS = 30
"""A decile with fewer is listed but not judged: one deal would decide it."""


class Forecast(NamedTuple):
    kind: str
    chance: float
    happened: bool


def _view(table: OpenHand) -> View:
    return table.view(table.hand.turn, SCORES)


class _Deal:
    def __init__(self, purpose: str, number: int) -> None:
        self.rng = random.Random(f"{purpose} {number}")
        self._bots = _NORMAL, (_YARDSTICK if number % 2 or purpose == "marks" else _NORMAL)
        dealer, deck = self.rng.randrange(RULES.players), RULES.deck
        layout = deal_out(RULES, dealer, self.rng.sample(deck, len(deck)))
        self._start = OpenHand.start(RULES, dealer, layout)

    def move(self, table: OpenHand) -> Action:
        return self._bots[table.hand.turn % 2].choose(_view(table))

    def positions(self, side: int) -> Iterator[OpenHand]:
        """Those in which this side has a choice."""
        table = self._start
        while table.hand.phase != "over":
            if table.hand.turn % 2 == side and _view(table).forced is None:
                yield table
            table = table.after(self.move(table))

    def others_like(self, table: OpenHand) -> Iterator[OpenHand]:
        """Without end, an auction with new cards for the other seats, that makes the same calls."""
        hand, own = table.hand, _view(table).cards
        rest = [card for card in RULES.deck if card not in own]
        while True:
            self.rng.shuffle(rest)
            held = [tuple(rest[seat * RULES.deal :][: RULES.deal]) for seat in range(RULES.players)]
            held[hand.turn] = own
            other = OpenHand.start(RULES, hand.dealer, Layout(tuple(held), ()))
            for _, action in hand.actions:
                if self.move(other) != action:
                    break
                other = other.after(action)
            else:
                yield other

    def ending(self, table: OpenHand) -> Hand:
        while table.hand.phase != "over":
            table = table.after(self.move(table))
        return table.hand


def _cost(view: View, better: Action, played: Action, turns: int = 10 * HINT_TURNS) -> float:
    return Adviser(player_for(RULES, 1), turns).duel(view, better, played).lead


def _planted(number: int) -> list[bool]:
    """If a random move costs a point or more, whether the coach marks it."""
    deal, coach = _Deal("planted", number), coach_for(RULES)
    table = deal.rng.choice(list(deal.positions(0)))
    view, sound = _view(table), deal.move(table)
    played = deal.rng.choice([action for action in view.legal if action != sound])
    # Deep rollouts are slow, so a few first set aside the moves that plainly cost little.
    if _cost(view, sound, played, HINT_TURNS // 6) < 0.7 or _cost(view, sound, played) < 1:
        return []
    return [coach.mistake(coach.adviser.study(view), 0, played) is not None]


def _marks(number: int) -> list[bool]:
    """For each move of the yardstick that the coach marks, whether the mark holds up."""
    deal, coach, held = _Deal("marks", number), coach_for(RULES), []
    for table in deal.positions(1):
        view, played = _view(table), deal.move(table)
        if remark := coach.mistake(coach.adviser.study(view), 0, played):
            held.append(_cost(view, remark.better, played) >= _HOLDS_UP)
    return held


def _forecasts(number: int) -> list[Forecast]:
    """The chances stated in one position. A second from the same deal would share its luck."""
    deal = _Deal("forecasts", number)
    phase = "bid" if number % 3 == 0 else "play"
    if not (tables := [table for table in deal.positions(0) if table.hand.phase == phase]):
        return []
    table = deal.rng.choice(tables)
    trials = list(islice(deal.others_like(table), _TRIALS_OF_A_BID)) if phase == "bid" else [table]
    return [
        forecast
        for option in coach_for(RULES).adviser.study(_view(table)).options
        for trial in trials
        for forecast in _checked(option, trial.hand, deal.ending(trial.after(option.action)))
    ]


def _checked(option: WeighedMove, before: Hand, ended: Hand) -> Iterator[Forecast]:
    seat, result = before.turn, score_hand(ended, SCORES)
    if option.action == Pass():
        theirs = ended.pitcher % 2 != seat % 2
        yield Forecast("who pitches", option.others_bid, theirs)
        yield Forecast("who pitches", option.others_set, theirs and not result.made)
    elif isinstance(option.action, Bid):
        yield Forecast("who pitches", 1 - option.own_bid, ended.pitcher != seat)
        if ended.pitcher == seat:
            yield Forecast("a bid", option.made, result.made)
    else:
        taker = ended.tricks[len(before.tricks)].winner
        yield Forecast("a card", option.made, result.made)
        yield Forecast("a card", option.trick, taker == seat)
        yield Forecast("a card", option.partners_trick, taker == (seat + 2) % RULES.players)
        for name, chance in option.points.items():
            yield Forecast("a card", chance, result.awards[name].side == seat % 2)


def _over_deals(job: Callable[[int], list[T]], deals: int) -> list[T]:
    with ProcessPoolExecutor() as pool:
        return [found for results in pool.map(job, range(deals)) for found in results]


def _calibration(kind: str, forecasts: list[Forecast]) -> Figure:
    deciles = defaultdict(list)
    for its, chance, happened in forecasts:
        if its == kind:
            deciles[min(int(10 * chance), 9)].append(100 * (happened - chance))
    gaps = {decile: statistics.fmean(misses) for decile, misses in sorted(deciles.items())}
    rows = ", ".join(f"{10 * d}s {gap:+.1f} of {len(deciles[d])}" for d, gap in gaps.items())
    enough = min(_LEAST_FORECASTS, max(map(len, deciles.values())))
    sizes = [abs(gap) for decile, gap in gaps.items() if len(deciles[decile]) >= enough]
    return Figure(
        f"what happens less the chance stated for {kind}, in the worst decile ({rows})",
        max(sizes),
        "points",
        "the mean decile",
        statistics.fmean(sizes),
        "5 at most",
        max(sizes) <= 5,
    )


def _share(what: str, results: list[bool]) -> Figure:
    found, total = sum(results), len(results)
    return Figure(what, found, "moves", "out of", total, "9 in 10", found >= 0.9 * total > 0)


def measure(quick: bool) -> list[Figure]:
    planted, marked, forecast = (16, 2, 12) if quick else (400, 40, 4500)
    forecasts = _over_deals(_forecasts, forecast)
    return [
        _share("planted mistakes that the coach marks", _over_deals(_planted, planted)),
        _share("marks that hold up under deep rollouts", _over_deals(_marks, marked)),
        *(_calibration(kind, forecasts) for kind in sorted({it.kind for it in forecasts})),
    ]
