"""An event from signing up to its end: who is seated, who is not, and what each scores."""

from datetime import datetime
from fractions import Fraction

import pytest

from pitchnet.rules import Rules
from pitchnet_lobby.club.events import entries
from pitchnet_lobby.club.events.model import MAX_ENTRIES, EventError
from pitchnet_lobby.club.events.seating import NIGHT_SECONDS, Attendee
from pitchnet_lobby.club.events.standings import standings
from tests.support.events import GRACE, START, ZONE, Night


def teams(night):
    return [row.players for row in standings(night.event)]


def test_it_starts_at_its_time_breaks_between_rounds_and_ends():
    night = Night("mixer", 4, rounds=2, at=START + 10, break_seconds=60)
    assert night.step(9).event.state == "signing-up"
    night.step(1).play()
    assert len(night.step().step(59).event.rounds) == 1
    night.step(1).play()
    assert (night.step().event.state, len(night.event.rounds)) == ("finished", 2)


def test_sitting_out_a_mixer_scores_the_mean_and_equals_share_a_rank():
    night = Night("mixer", 9).step()
    [resting] = night.event.rounds[0].sitting_out
    night.play((9, 4), (-2, 9))
    assert (night.row(resting).points, night.row(resting).wins) == (5, 0)
    rows = standings(night.event)
    assert [row.rank for row in rows] == [1, 1, 1, 1, 5, 6, 6, 8, 8]
    assert [(row.points, row.against) for row in rows[-2:]] == [(-2, 9)] * 2


def test_a_swiss_bye_is_a_win_and_the_difference_breaks_ties():
    night = Night("swiss", 10).step()
    night.play((9, 8), (9, 0))
    rows = [(row.rank, row.wins, row.points - row.against) for row in standings(night.event)]
    assert rows == [(1, 1, 9), (2, 1, 1), (3, 1, 0), (4, 0, -1), (5, 0, -9)]
    lowest = standings(night.event)[-1].players
    assert tuple(night.step().event.rounds[1].sitting_out) == lowest


def test_a_seat_that_never_came_goes_to_someone_sitting_out():
    night = Night("mixer", 5, absent=["Ann"]).step()
    [resting] = night.event.rounds[0].sitting_out
    assert not night.step(GRACE - 1).called
    [fixture] = night.step(1).called
    assert fixture.replaced == (("Ann", resting),) and not night.event.rounds[0].sitting_out
    night.play()
    assert night.row("Ann").points == 0 and night.row(resting).games == 1
    assert "Ann" not in night.step().called[0].players + night.event.rounds[1].sitting_out
    night.come("Ann")
    night.step().play()
    assert "Ann" in night.step().called[0].players


def test_a_substitute_comes_before_someone_sitting_out():
    night = Night("mixer", 5, absent=["Ann"])
    entries.stand_by(night.event, "Sam")
    night.come("Sam")
    assert night.step().step(GRACE).called[0].replaced == (("Ann", "Sam"),)
    night.play((7, 7))
    assert night.row("Sam").points == 7


def test_with_nobody_to_fill_it_the_three_who_came_score_the_mean():
    night = Night("mixer", 8, absent=["Ann"]).step().step(GRACE)
    night.play((9, 4))
    [table] = [fixture for fixture in night.event.rounds[0].tables if "Ann" in fixture.players]
    assert (table.result.how, table.result.reason) == ("forfeit", "Ann did not come.")
    for name in table.players:
        row = night.row(name)
        assert (row.points, row.wins) == (0 if name == "Ann" else Fraction(13, 2), 0)


def test_in_a_swiss_the_side_that_came_wins_by_forfeit():
    night = Night("swiss", 4, absent=["Ann"]).step().step(GRACE)
    assert (night.row("Ben").wins, night.row("Cleo").wins) == (0, 1)


def test_nobody_scores_for_sitting_out_at_home():
    night = Night("mixer", 5).step()
    night.event.rounds[0].unseen = [resting] = night.event.rounds[0].sitting_out[:]
    night.leave(resting)
    night.sit().step(GRACE).play()
    assert night.row(resting).points == 0


def test_a_player_who_is_called_and_never_sits_loses_the_seat():
    night = Night("mixer", 5).step()
    [fixture] = night.called
    first_code, lost = fixture.code, fixture.players[0]
    for name in fixture.players[1:]:
        night.present[name] = Attendee(name.encode(), first_code, began=name == fixture.players[1])
    night.step().step(GRACE).step()
    assert lost not in fixture.players and fixture.code not in ("", first_code)


def test_a_late_arrival_and_one_who_drops_out_change_the_next_round():
    night = Night("mixer", 4).step().sit()
    night.arrive("Zed")
    entries.drop_out(night.event, "Ann")
    night.step().play((7, 7))
    assert sorted(night.step().called[0].players) == ["Ben", "Cleo", "Dev", "Zed"]
    assert night.row("Ann").points == 7


def test_time_is_called_only_once_it_is_up():
    night = Night("mixer", 4, round_seconds=600).step().sit()
    assert not night.step(599).called[0].time_up
    assert night.step(1).called[0].time_up


def test_a_pause_stops_the_grace_time_and_the_next_round():
    night = Night("mixer", 4, absent=["Ann"]).step()
    night.event.paused_at = night.now
    assert night.step(10 * GRACE).event.rounds[0].tables[0].result is None


def test_partners_find_each_other_and_singles_are_paired_at_the_start():
    night = Night("swiss", 0)
    for name, *partner in ["Ann", "Benn"], ["Ann", "ben"], ["Ben"], ["Cleo"], ["Dev"], ["Eve"]:
        entries.sign_up(night.event, name, partner)
    assert teams(night) == [("Ann", "ben"), ("Cleo",), ("Dev",), ("Eve",)]
    with pytest.raises(EventError, match="Ann already plays with ben"):
        entries.sign_up(night.event, "Eve", ["Ann"])


def test_singles_are_made_into_pairs():
    night = Night("swiss", 0)
    for name in "Ann", "Ben", "Cleo", "Dev", "Eve":
        night.arrive(name)
    assert teams(night.step()) == [("Ann", "Ben"), ("Cleo", "Dev"), ("Eve",)]
    assert len(night.called) == 1
    with pytest.raises(EventError, match="already plays with"):
        entries.sign_up(night.event, "Ann", ["Eve"])


def test_an_event_has_only_so_much_room():
    night = Night("mixer", 0)
    night.event.entries = Night("mixer", 1).event.entries * MAX_ENTRIES
    with pytest.raises(EventError, match="is full"):
        night.arrive("Zed")


def test_a_mixer_bears_a_game_in_which_each_plays_alone():
    night = Night("mixer", 4, rules=Rules(players=3, teams=False)).step()
    night.play((11, 3, 7))
    rows = [(row.points, row.against) for row in standings(night.event)]
    assert sorted(rows) == [(3, 11), (7, 7), (7, 11), (11, 7)]


def test_a_leagues_nights_keep_their_hour_when_the_clocks_change():
    first = int(datetime(2027, 3, 9, 19, 30, tzinfo=ZONE).timestamp())
    night = Night("league", 8, rounds=0, at=first)
    night.now = first
    nights = [datetime.fromtimestamp(it.night, ZONE) for it in night.step().event.rounds]
    assert [f"{it:%d %H:%M}" for it in nights] == ["09 19:30", "16 19:30", "23 19:30"]


def test_a_league_fixture_starts_whenever_both_teams_are_there():
    night = Night("league", 8, rounds=0, absent=["Eve", "Flo", "Gus", "Hal"])
    [fixture] = night.step(NIGHT_SECONDS).step(10 * GRACE).sit().called
    assert sorted(fixture.players) == ["Ann", "Ben", "Cleo", "Dev"]
    night.play()
    assert len(night.step(10 * GRACE).event.open_fixtures()) == 5


def test_on_its_night_a_team_is_filled_by_its_own_substitute_or_forfeits():
    night = Night("league", 8, rounds=0, absent=["Ann", "Cleo"])
    entries.stand_by(night.event, "Sam", "Ben")
    night.come("Sam")
    assert not night.step().called
    with_ann, with_cleo = night.step(GRACE).event.rounds[0].tables
    assert with_ann.replaced == (("Ann", "Sam"),) and with_cleo.result.how == "forfeit"


def test_a_late_team_meets_everyone_in_the_league():
    night = Night("league", 6, rounds=0).step()
    night.arrive("Yan", "Zed")
    while night.step().event.state == "playing":
        night.play()
    assert [row.games for row in standings(night.event)] == [3] * 4
    assert len(night.event.rounds) == 3
