"""Who gets a seat: the grace time, substitutes, forfeits and the time limit."""

from fractions import Fraction

from pitchnet_lobby.club.events import entries, wording
from pitchnet_lobby.club.events.seating import Follower, substitute_in
from tests.support.events import GRACE, Night, member, person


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


def test_time_is_called_only_once_it_is_up():
    night = Night("mixer", 4, round_seconds=600).step().sit()
    assert not night.step(599).called[0].time_up
    assert night.step(1).called[0].time_up


def test_a_pause_stops_the_grace_time_and_the_next_round():
    night = Night("mixer", 4, absent=["Ann"]).step()
    night.event.paused_at = night.now
    assert night.step(10 * GRACE).event.rounds[0].tables[0].result is None


def test_a_game_that_starts_again_after_time_was_called_has_its_whole_time():
    night = Night("mixer", 5, round_seconds=600).step().sit().step(600)
    [fixture], round_ = night.called, night.event.rounds[0]
    substitute_in(night.event, round_, fixture, fixture.players[0], round_.sitting_out[0])
    assert not night.step().sit().step(599).called[0].time_up
    assert night.step(1).called[0].time_up


def test_nobody_loses_a_game_while_a_house_bot_starts():
    night = Night("mixer", 3, house_bots=True, grace_seconds=5).step().step(30)
    assert night.event.rounds[0].tables[0].result is None
