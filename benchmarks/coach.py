"""Measures how far the coach's marks and the hints' stated chances can be trusted, in `family`.

There are three tests: whether the coach marks mistakes that are planted, whether its marks hold up
under deep rollouts, and whether things happen as often as the hints say. Deep rollouts are ten
times as many as the coach's, on other deals.

`normal` plays one side. The other is played by the yardstick, whose moves stand for an ordinary
player's, in half of the deals and in all those that test the marks.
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
RULES = Rules()
SCORES = (0, 0)
_NORMAL = make_bot("normal", 1)
_YARDSTICK = Yardstick()
_HOLDS_UP = 0.1
"""A mark holds up if deep rollouts find that the move costs at least this many points."""
_TRIALS_OF_A_BID = 5
"""On how many deals of the unseen cards the chances for one bid are tried."""
_LEAST_FORECASTS = 30
"""A decile with fewer forecasts is listed but left out of the figure: one deal would decide it."""


class _Forecast(NamedTuple):
    """A chance that a hint stated, and whether the thing then happened."""

    kind: str
    chance: float
    happened: bool


def _view(table: OpenHand) -> View:
    return table.view(table.hand.turn, SCORES)


class _Deal:
    """One seeded deal, and the two bots that play it. `normal` has side 0."""

    def __init__(self, purpose: str, number: int) -> None:
        self.rng = random.Random(f"{purpose} {number}")
        against_yardstick = number % 2 == 1 or purpose == "marks"
        self._bots = (_NORMAL, _YARDSTICK if against_yardstick else _NORMAL)
        dealer = self.rng.randrange(RULES.players)
        layout = deal_out(RULES, dealer, self.rng.sample(RULES.deck, len(RULES.deck)))
        self._start = OpenHand.start(RULES, dealer, layout)

    def move(self, table: OpenHand) -> Action:
        """Return the move that the bot on turn chooses."""
        return self._bots[table.hand.turn % 2].choose(_view(table))

    def positions(self, side: int) -> Iterator[OpenHand]:
        """Play the deal, and yield each position in which this side has a choice."""
        table = self._start
        while table.hand.phase != "over":
            if table.hand.turn % 2 == side and _view(table).forced is None:
                yield table
            table = table.after(self.move(table))

    def same_auctions(self, table: OpenHand) -> Iterator[OpenHand]:
        """Yield, without end, deals in which the other seats hold new cards but bid the same."""
        hand = table.hand
        own = _view(table).cards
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

    def play_out(self, table: OpenHand) -> Hand:
        """Let the bots play on from this position, and return the finished hand."""
        while table.hand.phase != "over":
            table = table.after(self.move(table))
        return table.hand


def _cost(view: View, better: Action, played: Action, turns: int = 10 * HINT_TURNS) -> float:
    """Return how many points worse `played` is than `better`, by deep rollouts by default."""
    return Adviser(player_for(RULES, 1), turns).compare(view, better, played).margin


def _test_planted_mistake(number: int) -> list[bool]:
    """Return whether the coach marks a random move, or no result if it costs under a point."""
    deal = _Deal("planted", number)
    coach = coach_for(RULES)
    table = deal.rng.choice(list(deal.positions(0)))
    view = _view(table)
    sound = deal.move(table)
    played = deal.rng.choice([action for action in view.legal if action != sound])
    # Deep rollouts are slow, so a few first set aside the moves that plainly cost little.
    if _cost(view, sound, played, HINT_TURNS // 6) < 0.7 or _cost(view, sound, played) < 1:
        return []
    return [coach.find_mistake(coach.adviser.analyse(view), 0, played) is not None]


def _test_marks(number: int) -> list[bool]:
    """Return, for each move of the yardstick that the coach marks, whether the mark holds up."""
    deal = _Deal("marks", number)
    coach = coach_for(RULES)
    holds_up = []
    for table in deal.positions(1):
        view = _view(table)
        played = deal.move(table)
        if remark := coach.find_mistake(coach.adviser.analyse(view), 0, played):
            holds_up.append(_cost(view, remark.better, played) >= _HOLDS_UP)
    return holds_up


def _test_forecasts(number: int) -> list[_Forecast]:
    """Try out the chances that are stated in one position of this deal.

    Only one position is used, because a second from the same deal would share its luck.
    """
    deal = _Deal("forecasts", number)
    phase = "bid" if number % 3 == 0 else "play"
    tables = [table for table in deal.positions(0) if table.hand.phase == phase]
    if not tables:
        return []
    table = deal.rng.choice(tables)
    trials = [table]
    if phase == "bid":
        trials = list(islice(deal.same_auctions(table), _TRIALS_OF_A_BID))
    forecasts: list[_Forecast] = []
    for option in coach_for(RULES).adviser.analyse(_view(table)).options:
        for trial in trials:
            ended = deal.play_out(trial.after(option.action))
            forecasts += _compare(option, trial.hand, ended)
    return forecasts


def _compare(option: WeighedMove, before: Hand, ended: Hand) -> Iterator[_Forecast]:
    """Yield each chance that was stated for a move, with what happened in the finished hand."""
    seat = before.turn
    result = score_hand(ended, SCORES)
    if option.action == Pass():
        opponents_pitch = ended.pitcher % 2 != seat % 2
        yield _Forecast("who pitches", option.others_bid, opponents_pitch)
        yield _Forecast("who pitches", option.others_set, opponents_pitch and not result.made)
    elif isinstance(option.action, Bid):
        yield _Forecast("who pitches", 1 - option.own_bid, ended.pitcher != seat)
        if ended.pitcher == seat:
            yield _Forecast("a bid", option.made, result.made)
    else:
        taker = ended.tricks[len(before.tricks)].winner
        yield _Forecast("a card", option.made, result.made)
        yield _Forecast("a card", option.trick, taker == seat)
        yield _Forecast("a card", option.partners_trick, taker == (seat + 2) % RULES.players)
        for name, chance in option.points.items():
            yield _Forecast("a card", chance, result.awards[name].side == seat % 2)


def _over_deals(job: Callable[[int], list[T]], deals: int) -> list[T]:
    """Run a job on each deal's number, using all cores, and join the results."""
    with ProcessPoolExecutor() as pool:
        return [found for results in pool.map(job, range(deals)) for found in results]


def _calibration(kind: str, forecasts: list[_Forecast]) -> Figure:
    """Group one kind of forecast into deciles of its chance, and report the largest error."""
    errors_by_decile = defaultdict(list)
    for forecast in forecasts:
        if forecast.kind == kind:
            decile = min(int(10 * forecast.chance), 9)
            errors_by_decile[decile].append(100 * (int(forecast.happened) - forecast.chance))
    enough = min(_LEAST_FORECASTS, max(map(len, errors_by_decile.values())))
    rows = []
    gaps = []
    for decile, errors in sorted(errors_by_decile.items()):
        gap = statistics.fmean(errors)
        rows.append(f"{10 * decile}s {gap:+.1f} of {len(errors)}")
        if len(errors) >= enough:
            gaps.append(abs(gap))
    return Figure(
        f"what happens less the chance stated for {kind}, in the worst decile ({', '.join(rows)})",
        max(gaps),
        "points",
        "the mean decile",
        statistics.fmean(gaps),
    )


def _share(what: str, results: list[bool]) -> Figure:
    return Figure(what, results.count(True), "moves", "out of", len(results))


def measure(quick: bool) -> list[Figure]:
    """Return the results of the three tests."""
    forecasts = _over_deals(_test_forecasts, 12 if quick else 4500)
    planted = _over_deals(_test_planted_mistake, 16 if quick else 400)
    marks = _over_deals(_test_marks, 2 if quick else 40)
    kinds = sorted({forecast.kind for forecast in forecasts})
    return [
        _share("planted mistakes that the coach marks", planted),
        _share("marks that hold up under deep rollouts", marks),
        *(_calibration(kind, forecasts) for kind in kinds),
    ]
