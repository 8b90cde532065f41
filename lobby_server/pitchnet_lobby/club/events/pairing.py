"""Who sits where in each format. Entrants are numbers, and nothing here has a clock or a file."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import chain, combinations, permutations, product
from random import Random
from typing import Final, NamedTuple

from pitchnet_lobby.club.events.matching import REPEAT, Cost, groups

_MIXER_EFFORT: Final = 100
"""Divided by the players, how many draws a mixer compares."""
_BYE_COST: Final = 10**9
_WINS_COST: Final = 10**3
_MIXED_COST: Final = 200
"""Of a team with computers meeting one with none. Like results matter more."""
_NEVER: Final = REPEAT**2


class Draw(NamedTuple):
    """One round. Each table lists its sides, and each side its entrants."""

    tables: list[tuple[tuple[int, ...], ...]]
    sitting_out: list[int]


class _History:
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
        """Rank entrants for sitting out: never twice running, and then whoever has least."""
        return entrant in self.just_sat_out, self.sat_out[entrant]

    def games_with(self, others: Collection[int]) -> Counter[int]:
        """Count each entrant's games at a table with any of these."""
        return Counter(
            one for table in self.tables if not table.isdisjoint(others) for one in table
        )

    def partner_cost(self, one: int, other: int) -> int:
        return REPEAT * self.partners.get((one, other), 0) ** 2

    def opponent_cost(self, ours: Sequence[int], theirs: Sequence[int]) -> int:
        return sum(self.opponents.get(pair, 0) ** 2 for pair in product(ours, theirs))

    def cost_of(self, draw: Draw) -> int:
        return sum(
            sum(self.partner_cost(*pair) for side in sides for pair in combinations(side, 2))
            + sum(self.opponent_cost(*pair) for pair in combinations(sides, 2))
            for sides in draw.tables
        )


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
    """Draw new partners, and opponents who have met least. `absent` are the last to sit out.

    Those with `real_cards` sit together, and `bots` fill the last table of the others.
    """
    history = _History(earlier)
    size = seats // sides
    turns = history.games_with(real_cards), history.games_with(bots)

    def turn_to_sit(player: int) -> tuple[int, ...]:
        return *history.turn_to_sit(player), player in absent, -history.games[player]

    def tables_of(made: list[tuple[int, ...]]) -> list[tuple[tuple[int, ...], ...]]:
        tables = groups(len(made), sides, lambda a, b: history.opponent_cost(made[a], made[b]))
        return [tuple(made[side] for side in table) for table in tables]

    def attempt() -> Draw:
        order = sorted(rng.sample(players, len(players)), key=turn_to_sit)
        if len(order) % seats == 1 and size == 2 and not (real_cards or bots):
            due = [player for player in order if turn_to_sit(player) == turn_to_sit(order[0])]
            made, sitting_out = _pairs_with_bye(
                order, dict.fromkeys(due, 0), history.partner_cost, later_rounds
            )
            return Draw(tables_of(made), sitting_out)
        pools, sitting_out = _pools(order, seats, real_cards, bots, *turns)
        foresight = later_rounds if len(pools) == 1 and not sitting_out else 0
        sides_made = (_grouped(pool, size, history.partner_cost, foresight) for pool in pools)
        return Draw([table for made in sides_made for table in tables_of(made)], sitting_out)

    best = attempt()
    for _ in range(_MIXER_EFFORT // len(players)):
        if history.cost_of(best):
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
    """Part the players into groups that fill their own tables, and those who sit out.

    `order` has first those whose turn it is to sit out.
    """
    real = [player for player in order if player in real_cards]
    if not bots:
        sitting_out = order[: len(order) % seats]
    elif len(order) - len(real) < -len(real) % seats:  # A bot cannot hold real cards.
        sitting_out = real[: len(real) % seats]
    else:
        sitting_out = []
    real = [player for player in real if player not in sitting_out]
    laptops = [player for player in order if player not in real and player not in sitting_out]
    real += sorted(laptops, key=real_card_turns.__getitem__)[: -len(real) % seats]
    laptops = [player for player in laptops if player not in real]
    last = sorted(laptops, key=bot_turns.__getitem__)[: len(laptops) % seats]
    laptops = [player for player in laptops if player not in last]
    last += bots[: -len(last) % seats]
    return [pool for pool in (laptops, real, last) if pool], sitting_out


def swiss_round(
    ranked: Sequence[int],
    wins: Mapping[int, float],
    earlier: Sequence[Draw],
    later_rounds: int = 0,
    real_cards: Collection[int] = (),
) -> Draw:
    """Pair like with like. `ranked` has the best first, and the lowest to spare takes the bye."""
    history = _History(earlier)
    place = {team: number for number, team in enumerate(ranked)}

    def cost(one: int, other: int) -> int:
        unlike = round(_WINS_COST * (wins[one] - wins[other]) ** 2) + abs(place[one] - place[other])
        unlike += _MIXED_COST * ((one in real_cards) != (other in real_cards))
        return REPEAT * history.opponents.get((one, other), 0) ** 2 + unlike

    if len(ranked) % 2:
        fewest = min(map(history.turn_to_sit, ranked))
        due = [team for team in reversed(ranked) if history.turn_to_sit(team) == fewest]
        due.sort(key=lambda team: not history.games[team])  # A late arrival came to play.
        bye_costs = {team: _BYE_COST * number for number, team in enumerate(due)}
        made, sitting_out = _pairs_with_bye(ranked, bye_costs, cost, later_rounds)
    else:
        made, sitting_out = _grouped(ranked, 2, cost, later_rounds), []
    return Draw([((one,), (other,)) for one, other in made], sitting_out)


def league_rounds(teams: Sequence[int], count: int = 0) -> list[Draw]:
    """Everyone meets everyone, by the circle method. More rounds than that go round again."""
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
    found = groups(len(entrants), size, lambda a, b: cost(entrants[a], entrants[b]), later_rounds)
    return [tuple(entrants[index] for index in group) for group in found]


def _pairs_with_bye(
    entrants: Sequence[int], bye_costs: Mapping[int, int], cost: Cost, later_rounds: int
) -> tuple[list[tuple[int, ...]], list[int]]:
    """Sitting out is a pairing with nobody, so that one matching settles both."""
    nobody = min(entrants) - 1

    def cost_with_bye(one: int, other: int) -> int:
        if nobody in (one, other):
            return bye_costs.get(max(one, other), _NEVER)
        return cost(one, other)

    made = _grouped([nobody, *entrants], 2, cost_with_bye, later_rounds)
    bye = next(pair for pair in made if nobody in pair)
    return [pair for pair in made if pair != bye], [max(bye)]
