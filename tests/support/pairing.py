"""Draws whole mixers and Swisses, and counts who partnered and who met."""

from collections import Counter
from itertools import combinations, product
from random import Random

from pitchnet_lobby.club.events.pairing import mixer_round, swiss_round


def mixer(count, rounds, seed=0, **table):
    rng, draws = Random(seed), []
    for later in reversed(range(rounds)):
        draws.append(mixer_round(range(count), draws, rng, later_rounds=later, **table))
    return draws


def swiss(count, rounds, seed=0):
    rng, draws, wins = Random(seed), [], dict.fromkeys(range(count), 0)
    for later in reversed(range(rounds)):
        ranked = sorted(wins, key=lambda team: (-wins[team], rng.random()))
        draws.append(swiss_round(ranked, wins, draws, later))
        for team in [rng.choice(table)[0] for table in draws[-1].tables] + draws[-1].sitting_out:
            wins[team] += 1
    return draws


def partnerships(draws):
    sides = (side for draw in draws for table in draw.tables for side in table)
    return Counter(frozenset(pair) for side in sides for pair in combinations(side, 2))


def meetings(draws):
    facing = (pair for draw in draws for table in draw.tables for pair in combinations(table, 2))
    return Counter(frozenset(pair) for sides in facing for pair in product(*sides))


def check_seats(draws, count, per_table):
    """Everyone has one place in each round, and nobody sits out again before all have."""
    sat_out = dict.fromkeys(range(count), 0)
    for draw in draws:
        seated = [one for table in draw.tables for side in table for one in side]
        assert sorted(seated + draw.sitting_out) == list(range(count))
        assert len(draw.sitting_out) == count % per_table
        assert all(sum(map(len, table)) == per_table for table in draw.tables)
        for one in draw.sitting_out:
            sat_out[one] += 1
        assert max(sat_out.values()) - min(sat_out.values()) <= 1
