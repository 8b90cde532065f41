"""Drawing the rounds of a mixer, a Swiss and a league: who partners whom, and who meets whom.

An entrant is just a number: a person in a mixer, and otherwise a team. Each draw gives a cost to
every possible meeting, and `matching.py` finds a cheap set of them. Nothing here has a clock or a
file.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import chain, combinations, permutations, product
from random import Random
from typing import Final, NamedTuple, TypeAlias

from pitchnet_lobby.club.events.matching import REPEAT_COST, Cost, cheap_groups

_MIXER_EFFORT: Final = 100
"""A mixer tries this many more draws, divided by its number of players, and keeps the best."""
_BYE_COST: Final = 10**9
"""The cost of each step by which a Swiss bye passes over the team whose turn it is."""
_WINS_COST: Final = 10**3
"""The cost of a Swiss meeting, for each unit of the squared difference in wins."""
_MIXED_COST: Final = 200
"""The cost of a team with computers meeting one with real cards. Like results matter more."""
_NEVER: Final = REPEAT_COST**2
"""A cost so high that the pairing is never chosen."""


Sides: TypeAlias = tuple[tuple[int, ...], ...]
"""One table: its sides, each of which lists its entrants."""


class Draw(NamedTuple):
    """One round: its tables, and the entrants who have no game."""

    tables: list[Sides]
    sitting_out: list[int]


class _History:
    """What the earlier rounds tell a draw: who has partnered, met and sat out, and how often."""

    def __init__(self, earlier: Sequence[Draw]) -> None:
        self.partners: Counter[tuple[int, int]] = Counter()
        self.opponents: Counter[tuple[int, int]] = Counter()
        self.games: Counter[int] = Counter()
        self.sat_out = Counter(one for draw in earlier for one in draw.sitting_out)
        self.just_sat_out = set(earlier[-1].sitting_out) if earlier else set()
        self.tables = [{*chain(*table)} for draw in earlier for table in draw.tables]
        for sides in (table for draw in earlier for table in draw.tables):
            for side in sides:
                self.games.update(side)
                self.partners.update(permutations(side, 2))
            for ours, theirs in permutations(sides, 2):
                self.opponents.update(product(ours, theirs))

    def turn_to_sit(self, entrant: int) -> tuple[bool, int]:
        """Return a sort key for sitting out: never twice running, then who has done so least."""
        return entrant in self.just_sat_out, self.sat_out[entrant]

    def games_with(self, others: Collection[int]) -> Counter[int]:
        """Count each entrant's games at a table with any of `others`."""
        return Counter(
            one for table in self.tables if not table.isdisjoint(others) for one in table
        )

    def partner_cost(self, one: int, other: int) -> int:
        return REPEAT_COST * self.partners.get((one, other), 0) ** 2

    def opponent_cost(self, ours: Sequence[int], theirs: Sequence[int]) -> int:
        return sum(self.opponents.get(pair, 0) ** 2 for pair in product(ours, theirs))

    def cost_of(self, draw: Draw) -> int:
        """Add up the cost of a draw's repeated partners and opponents."""
        cost = 0
        for sides in draw.tables:
            for side in sides:
                cost += sum(self.partner_cost(*pair) for pair in combinations(side, 2))
            cost += sum(self.opponent_cost(*pair) for pair in combinations(sides, 2))
        return cost


def mixer_round(
    players: Sequence[int],
    earlier: Sequence[Draw],
    rng: Random,
    *,
    seats: int = 4,
    sides: int = 2,
    later_rounds: int = 0,
    absent: Collection[int] = (),
    real_cards: Collection[int] = (),
    bots: Sequence[int] = (),
) -> Draw:
    """Draw a mixer's round, with new partners and with opponents who have met least.

    Each table has `seats` players in `sides` sides. The draw tries to leave new partners for
    `later_rounds` more rounds. Among players equally due to sit out, the `absent` are chosen last.
    Players with `real_cards` sit together, and `bots` fill the last table of the others.
    """
    history = _History(earlier)
    side_size = seats // sides
    real_card_turns = history.games_with(real_cards)
    bot_turns = history.games_with(bots)

    def turn_to_sit(player: int) -> tuple[int, ...]:
        return *history.turn_to_sit(player), player in absent, -history.games[player]

    def tables_of(partnerships: list[tuple[int, ...]]) -> list[Sides]:
        def cost(one: int, other: int) -> int:
            return history.opponent_cost(partnerships[one], partnerships[other])

        tables = cheap_groups(len(partnerships), sides, cost)
        return [tuple(partnerships[index] for index in table) for table in tables]

    def attempt() -> Draw:
        shuffled = rng.sample(players, len(players))
        order = sorted(shuffled, key=turn_to_sit)
        has_one_bye = len(order) % seats == 1 and not (real_cards or bots)
        if has_one_bye and side_size == 2:
            due = [player for player in order if turn_to_sit(player) == turn_to_sit(order[0])]
            partnerships, sitting_out = _pairs_with_bye(
                order, dict.fromkeys(due, 0), history.partner_cost, later_rounds
            )
            return Draw(tables_of(partnerships), sitting_out)
        pools, sitting_out = _pools(order, seats, real_cards, bots, real_card_turns, bot_turns)
        # Planning ahead makes sense only if the same players are paired in every round.
        rounds_ahead = later_rounds if len(pools) == 1 and not sitting_out else 0
        tables = []
        for pool in pools:
            tables += tables_of(_grouped(pool, side_size, history.partner_cost, rounds_ahead))
        return Draw(tables, sitting_out)

    best = attempt()
    for _ in range(_MIXER_EFFORT // len(players)):
        if history.cost_of(best) == 0:
            break
        best = min(best, attempt(), key=history.cost_of)
    return best


def _pools(
    order: list[int],
    seats: int,
    real_cards: Collection[int],
    bots: Sequence[int],
    real_card_turns: Counter[int],
    bot_turns: Counter[int],
) -> tuple[list[list[int]], list[int]]:
    """Return pools of players that each fill whole tables, and the players who sit out.

    There is a pool for computers, one for real cards, and one for the table with bots. `order`
    begins with the players whose turn it is to sit out. The two counters say how often each
    player has sat with real cards and with bots, so that they take turns.
    """

    def empty_seats(pool: list[int]) -> int:
        return -len(pool) % seats

    with_cards = [player for player in order if player in real_cards]
    computer_count = len(order) - len(with_cards)
    if not bots:
        sitting_out = order[: len(order) % seats]
    elif computer_count < empty_seats(with_cards):  # A bot cannot hold real cards.
        sitting_out = with_cards[: len(with_cards) % seats]
    else:
        sitting_out = []
    playing = [player for player in order if player not in sitting_out]

    with_cards = [player for player in playing if player in real_cards]
    with_computers = [player for player in playing if player not in real_cards]
    by_turn_with_cards = sorted(with_computers, key=lambda player: real_card_turns[player])
    with_cards += by_turn_with_cards[: empty_seats(with_cards)]
    with_computers = [player for player in with_computers if player not in with_cards]

    by_turn_with_bots = sorted(with_computers, key=lambda player: bot_turns[player])
    with_bots = by_turn_with_bots[: len(with_computers) % seats]
    with_computers = [player for player in with_computers if player not in with_bots]
    with_bots += bots[: empty_seats(with_bots)]
    return [pool for pool in (with_computers, with_cards, with_bots) if pool], sitting_out


def swiss_round(
    ranked: Sequence[int],
    wins: Mapping[int, float],
    earlier: Sequence[Draw],
    later_rounds: int = 0,
    real_cards: Collection[int] = (),
) -> Draw:
    """Draw a Swiss round, in which teams with like results meet and rematches are avoided.

    `ranked` lists the teams with the best first. Any bye goes to the lowest team that is due one
    and can be spared. The draw tries to leave no rematch for `later_rounds` more rounds, and
    prefers to keep the teams with `real_cards` together.
    """
    history = _History(earlier)
    position = {team: index for index, team in enumerate(ranked)}

    def cost(one: int, other: int) -> int:
        total = REPEAT_COST * history.opponents.get((one, other), 0) ** 2
        total += round(_WINS_COST * (wins[one] - wins[other]) ** 2)
        total += abs(position[one] - position[other])
        if (one in real_cards) != (other in real_cards):
            total += _MIXED_COST
        return total

    if len(ranked) % 2:
        earliest_turn = min(map(history.turn_to_sit, ranked))
        due = [team for team in reversed(ranked) if history.turn_to_sit(team) == earliest_turn]
        due.sort(key=lambda team: not history.games[team])  # A late arrival came to play.
        bye_costs = {team: _BYE_COST * index for index, team in enumerate(due)}
        meetings, sitting_out = _pairs_with_bye(ranked, bye_costs, cost, later_rounds)
    else:
        meetings = _grouped(ranked, 2, cost, later_rounds)
        sitting_out = []
    return Draw([((one,), (other,)) for one, other in meetings], sitting_out)


def league_rounds(teams: Sequence[int], count: int = 0) -> list[Draw]:
    """Draw a league's rounds by the circle method, so that every team meets every other.

    `count` is the number of rounds, or 0 for just enough. With more than enough, the meetings
    repeat.
    """
    circle: list[int | None] = [*teams, None] if len(teams) % 2 else [*teams]
    draws = []
    for _ in range(count or len(circle) - 1):
        draw = Draw([], [])
        for one, other in zip(circle[: len(circle) // 2], reversed(circle), strict=False):
            if one is not None and other is not None:
                draw.tables.append(((one,), (other,)))
            else:
                draw.sitting_out.extend(team for team in (one, other) if team is not None)
        draws.append(draw)
        circle.insert(1, circle.pop())
    return draws


def _grouped(
    entrants: Sequence[int], size: int, cost: Cost, later_rounds: int
) -> list[tuple[int, ...]]:
    """Divide entrants into cheap groups of `size`."""

    def cost_by_index(one: int, other: int) -> int:
        return cost(entrants[one], entrants[other])

    groups = cheap_groups(len(entrants), size, cost_by_index, later_rounds)
    return [tuple(entrants[index] for index in group) for group in groups]


def _pairs_with_bye(
    entrants: Sequence[int], bye_costs: Mapping[int, int], cost: Cost, later_rounds: int
) -> tuple[list[tuple[int, ...]], list[int]]:
    """Pair an odd number of entrants, and return the pairs and a list of the one left out.

    Only an entrant in `bye_costs` may sit out. Sitting out is treated as a pairing with nobody, so
    that one matching settles both.
    """
    nobody = min(entrants) - 1

    def cost_with_bye(one: int, other: int) -> int:
        if nobody in (one, other):
            return bye_costs.get(max(one, other), _NEVER)
        return cost(one, other)

    pairs = _grouped([nobody, *entrants], 2, cost_with_bye, later_rounds)
    bye = next(pair for pair in pairs if nobody in pair)
    return [pair for pair in pairs if pair != bye], [max(bye)]
