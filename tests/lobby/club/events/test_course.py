"""An event from signing up to its end: who is seated, who is not, and what each scores."""

from datetime import datetime
from fractions import Fraction

import pytest

from pitchnet.rules import Rules
from pitchnet_lobby.club.events import entries, wording
from pitchnet_lobby.club.events.model import MAX_ENTRIES, NIGHT_SECONDS, EventError
from pitchnet_lobby.club.events.seating import Follower
from pitchnet_lobby.club.events.standings import standings
from tests.support.events import GRACE, START, ZONE, Night, member, person


def teams(night):
    return [row.players for row in standings(night.event)]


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


def test_sitting_out_a_mixer_scores_the_mean_and_equals_share_a_rank():
    night = Night("mixer", 9).step()
    [resting] = night.resting()
    night.play((9, 4), (-2, 9))
    assert (night.row(resting).points, night.row(resting).wins) == (5, 0)
    rows = standings(night.event)
    assert [row.rank for row in rows] == [1, 1, 1, 1, 5, 6, 6, 8, 8]
    assert [(row.points, row.against) for row in rows[-2:]] == [(-2, 9)] * 2


def test_a_swiss_bye_is_a_win_by_the_winners_mean_margin_and_the_difference_breaks_ties():
    night = Night("swiss", 10).step()
    night.play((9, 8), (9, 0))
    rows = [(row.rank, row.wins, row.points - row.against) for row in standings(night.event)]
    assert rows == [(1, 1, 9), (2, 1, 5), (3, 1, 1), (4, 0, -1), (5, 0, -9)]
    lowest = standings(night.event)[-1].players
    assert tuple(night.step().resting(2)) == lowest


def test_a_seat_that_never_came_goes_to_someone_sitting_out():
    night = Night("mixer", 5, absent=["Ann"]).step()
    [resting] = night.resting()
    assert not night.step(GRACE - 1).called
    [fixture] = night.step(1).called
    assert (
        fixture.replaced == ((person("Ann"), person(resting)),)
        and not night.event.rounds[0].sitting_out
    )
    night.play()
    assert night.row("Ann").points == 0 and night.row(resting).games == 1
    assert person("Ann") not in night.step().called[0].players + night.event.rounds[1].sitting_out
    night.come("Ann")
    night.step().play()
    assert person("Ann") in night.step().called[0].players


def test_a_replaced_player_is_back_once_their_screen_has_closed_and_opened():
    night = Night("mixer", 5).step()
    entry = night.event.entry(person("Ann"))
    entry.status = "replaced"
    night.step()
    assert entry.status == "replaced"
    night.leave("Ann")
    night.step().come("Ann")
    night.step()
    assert entry.status == "in"


def test_a_substitute_comes_before_someone_sitting_out():
    night = Night("mixer", 5, absent=["Ann"])
    entries.stand_by(night.event, member("Sam"))
    night.come("Sam")
    assert night.step().step(GRACE).called[0].replaced == ((person("Ann"), person("Sam")),)
    night.play((7, 7))
    assert night.row("Sam").points == 7


def test_with_nobody_to_fill_it_the_three_who_came_score_the_mean():
    night = Night("mixer", 8, absent=["Ann"]).step().step(GRACE)
    night.play((9, 4))
    [table] = [it for it in night.event.rounds[0].tables if person("Ann") in it.players]
    assert (table.result.how, wording.remarks(night.event, table)) == (
        "forfeit",
        "Ann did not come.",
    )
    for name in night.names(table.players):
        row = night.row(name)
        assert (row.points, row.wins) == (0 if name == "Ann" else Fraction(13, 2), 0)


def test_in_a_swiss_the_side_that_came_wins_by_forfeit():
    night = Night("swiss", 4, absent=["Ann"]).step().step(GRACE)
    assert (night.row("Ben").wins, night.row("Cleo").wins) == (0, 1)


def test_nobody_scores_for_sitting_out_at_home():
    night = Night("mixer", 5).step()
    [resting] = night.resting()
    night.event.rounds[0].unseen = [person(resting)]
    night.leave(resting)
    night.sit().step(GRACE).play()
    assert night.row(resting).points == 0


def test_a_player_who_is_called_and_never_sits_loses_the_seat():
    night = Night("mixer", 5).step()
    [fixture] = night.called
    first_code, lost = fixture.code, fixture.players[0]
    for one in fixture.players[1:]:
        night.present[one] = Follower(b"key", first_code, began=one == fixture.players[1])
    night.step().step(GRACE).step()
    assert lost not in fixture.players and fixture.code not in ("", first_code)


def test_a_late_arrival_and_one_who_drops_out_change_the_next_round():
    night = Night("mixer", 4).step().sit()
    night.arrive("Zed")
    night.drop_out("Ann")
    night.step().play((7, 7))
    assert sorted(night.names(night.step().called[0].players)) == ["Ben", "Cleo", "Dev", "Zed"]
    assert night.row("Ann").points == 7


def test_time_is_called_only_once_it_is_up():
    night = Night("mixer", 4, round_seconds=600).step().sit()
    assert not night.step(599).called[0].time_up
    assert night.step(1).called[0].time_up


def test_a_pause_stops_the_grace_time_and_the_next_round():
    night = Night("mixer", 4, absent=["Ann"]).step()
    night.event.paused_at = night.now
    assert night.step(10 * GRACE).event.rounds[0].tables[0].result is None


def test_partners_are_a_team_only_once_each_has_named_the_other():
    night = Night("swiss", 0)

    def sign_up(name, *partners):
        entries.sign_up(night.event, member(name), partners)

    sign_up("Ann", "Benn")
    sign_up("Ann", "ben")
    sign_up("Mal", member("Ann"))
    sign_up("Ben")
    assert teams(night) == [("Ann",), ("Mal",), ("Ben",)]
    sign_up("Ben", member("Ann"))
    sign_up("Eve", member("Ann"))
    sign_up("Ann")
    assert teams(night) == [("Ann", "Ben"), ("Mal",), ("Eve",)]


def test_nobody_takes_the_place_of_a_partner_who_has_yet_to_come():
    night = Night("swiss", 4)
    entries.sign_up(night.event, member("Yan"), [member("Zed")])
    night.arrive("Mal")
    assert teams(night.step())[2:] == [("Yan",), ("Mal",)]
    assert wording.status(night.event, ZONE).endswith("No partner yet: Yan and Mal.")
    entries.sign_up(night.event, member("Zed"), [member("Yan")])
    assert teams(night.step())[2:] == [("Yan", "Zed"), ("Mal",)]


def test_singles_are_made_into_pairs():
    night = Night("swiss", 0)
    for name in "Ann", "Ben", "Cleo", "Dev", "Eve":
        night.arrive(name)
    assert teams(night.step()) == [("Ann", "Ben"), ("Cleo", "Dev"), ("Eve",)]
    assert len(night.called) == 1
    with pytest.raises(EventError, match="already plays with"):
        entries.sign_up(night.event, member("Ann"), [member("Eve")])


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


def test_a_league_with_no_nights_plays_whenever_both_teams_are_there():
    night = Night("league", 8, rounds=0, absent=["Eve", "Flo", "Gus", "Hal"], at=0)
    night.event.state = "playing"
    [fixture] = night.step(NIGHT_SECONDS).step(10 * GRACE).sit().called
    assert sorted(night.names(fixture.players)) == ["Ann", "Ben", "Cleo", "Dev"]
    night.play()
    assert len(night.step(10 * GRACE).event.open_fixtures()) == 5


def test_on_its_night_a_team_is_filled_by_its_own_substitute_or_forfeits():
    night = Night("league", 8, rounds=0, absent=["Ann", "Cleo"])
    entries.stand_by(night.event, member("Sam"), member("Ben"))
    night.come("Sam")
    assert not night.step().called
    with_ann, with_cleo = night.step(GRACE).event.rounds[0].tables
    assert (
        with_ann.replaced == ((person("Ann"), person("Sam")),) and with_cleo.result.how == "forfeit"
    )


def test_a_late_team_meets_everyone_in_the_league():
    night = Night("league", 6, rounds=0).step()
    night.arrive("Yan", "Zed")
    for _ in range(3):
        night.step().play()
        night.step(7 * 86_400 - 1).step(1)
    assert night.event.state == "finished"
    assert [row.games for row in standings(night.event)] == [3] * 4
    assert len(night.event.rounds) == 3
