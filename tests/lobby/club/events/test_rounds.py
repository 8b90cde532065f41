"""An event from its start to its end, and who is drawn in each round."""

from collections import Counter
from itertools import pairwise

import pytest

from pitchnet.rules import Rules
from pitchnet_lobby.club.events import wording
from pitchnet_lobby.club.events.model import (
    FixtureResult,
    is_house_bot,
)
from pitchnet_lobby.club.events.standings import standings
from tests.support.events import NAMES, START, ZONE, Night, person, told


def test_it_starts_at_its_time_breaks_between_rounds_and_ends():
    night = Night("mixer", 4, rounds=2, at=START + 10, break_seconds=60)
    assert night.step(9).event.state == "signing-up"
    night.step(1).play()
    assert len(night.step().step(59).event.rounds) == 1
    night.step(1).play()
    assert (night.step().event.state, len(night.event.rounds)) == ("finished", 2)


def test_no_further_round_is_announced_after_the_last_game():
    night = Night("mixer", 4, rounds=1).step()
    night.play()
    assert wording.status(night.event, ZONE) == "The last game is over."


def test_a_late_arrival_and_one_who_drops_out_change_the_next_round():
    night = Night("mixer", 4).step().sit()
    night.arrive("Zed")
    night.drop_out("Ann")
    night.step().play((7, 7))
    assert sorted(night.names(night.step().called[0].players)) == ["Ben", "Cleo", "Dev", "Zed"]
    assert night.row("Ann").points == 7


def test_a_mixer_bears_a_game_in_which_each_plays_alone():
    night = Night("mixer", 4, rules=Rules(players=3, teams=False)).step()
    night.play((11, 3, 7))
    rows = [(row.points, row.against) for row in standings(night.event)]
    assert sorted(rows) == [(3, 11), (7, 7), (7, 11), (11, 7)]


@pytest.mark.parametrize("count", [5, 6, 7, 11])
def test_nobody_sits_out_twice_running(count):
    night = Night("mixer", count, rounds=12)
    while night.step().event.state == "playing":
        night.play()
    rests = [set(round_.sitting_out) for round_ in night.event.rounds]
    assert all(one.isdisjoint(following) for one, following in pairwise(rests))
    counts = Counter(one for rest in rests for one in rest)
    assert len(counts) == count and max(counts.values()) - min(counts.values()) <= 1


def test_with_too_few_players_a_mixer_waits_and_says_so():
    night = Night("mixer", 4, break_seconds=60).step()
    night.play()
    night.step().drop_out("Ann")
    assert wording.status(night.step(600).event, ZONE) == "Waiting for players: round 2 needs 4."
    night.arrive("Zed")
    assert night.step().called


def test_house_bots_fill_the_last_table_in_turns_and_are_never_ranked():
    night = Night("mixer", 6, house_bots=True)
    while night.step().event.state == "playing":
        tables = night.event.rounds[-1].tables
        night.present |= {it: night.present[person("Ann")] for it in tables[-1].players}
        night.step().play()
    last_tables = [round_.tables[-1].players for round_ in night.event.rounds]
    with_bots = [one for players in last_tables for one in players if not is_house_bot(one)]
    assert sorted(night.names(with_bots)) == NAMES[:6]
    assert [row.games for row in standings(night.event)] == [3] * 6


@pytest.mark.parametrize(("with_cards", "borrowed"), [(4, 0), (3, 3), (2, 6)])
def test_real_card_players_sit_together_and_laptops_join_them_in_turns(with_cards, borrowed):
    night = Night("mixer", 8 - with_cards)
    for name in NAMES[-with_cards:]:
        night.arrive(name, real_cards=True)
    laptops = []
    while night.step().event.state == "playing":
        [table] = [it for it in night.event.rounds[-1].tables if not it.code]
        for name in set(night.names(table.players)) - set(NAMES[-with_cards:]):
            assert "Play it with real cards" in told(night, name)
            laptops.append(name)
        table.result = FixtureResult("real-cards", (9, 4), 0)
        night.play()
    assert len(laptops) == len(set(laptops)) == borrowed
