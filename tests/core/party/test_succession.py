"""Who hosts a party as people come, go, are removed and are cut off."""

import pytest
from msgspec.structs import replace

from pitchnet.party.messages import BOT
from pitchnet.party.party import REFUSALS
from tests.support.parties import INVITE, Gathering


def test_the_next_to_arrive_takes_over_and_lets_a_newcomer_in():
    gathering = Gathering(4)
    ann = gathering[0]
    gathering.kill(ann)
    gathering.wait(2)
    assert gathering.hosts() == {None}
    gathering.wait(1)
    assert gathering.hosts() == {"Ben"}
    eve = gathering.arrive()
    gathering.enter(gathering.resumed(ann))
    gathering.wait(10)
    assert gathering.hosts() == {"Ben"}
    assert gathering[0].roll.people[-1].key == eve.key


def test_nobody_waits_for_a_host_who_has_said_goodbye():
    gathering = Gathering()
    gathering[0].leave()
    gathering.settle()
    assert gathering.hosts(*gathering.parties[1:]) == {"Ben"}


def test_only_the_next_takes_over_when_a_host_says_goodbye_and_takes_the_links_along():
    gathering = Gathering(4)
    ann, *guests = gathering.parties
    ann.leave()
    for send in ann.drain().sends:
        next(it for it in guests if it.key in send.to).receive(ann.key, send.data)
    gathering.parties.remove(ann)
    for guest in guests:
        guest.set_present([], connected=True)
        guest.drain()
    assert [guest.name for guest in guests if guest.hosting] == ["Ben"]
    gathering.settle()
    assert gathering.hosts() == {"Ben"}


def test_of_two_parts_that_meet_the_earlier_arrivals_stands():
    gathering = Gathering(4)
    gathering.apart = {gathering[2].key, gathering[3].key}
    gathering.wait(5)
    assert gathering.hosts() == {"Ann", "Cleo"}
    gathering.apart = set()
    gathering.settle()
    assert gathering.hosts() == {"Ann"}


def test_of_two_parts_that_meet_one_with_a_game_under_way_stands():
    gathering = Gathering(4)
    cleo, dev = gathering[2], gathering[3]
    gathering.apart = {cleo.key, dev.key}
    gathering.wait(5)
    for party in (cleo, dev):
        party.follow(replace(cleo.roll.game, stage="playing", seated=True))
    gathering.settle()
    gathering.apart = set()
    gathering.settle()
    assert gathering.hosts() == {"Cleo"}


def test_two_hosts_whose_rolls_disagree_on_who_came_first_still_become_one_party():
    """Each of them has founded a regular table's meeting at some time, and the other came to it."""
    gathering = Gathering(2)
    ann, ben = gathering.parties
    gathering.apart = {ben.key}
    gathering.wait(5)
    first, second = ben.roll.people
    people = (replace(second, arrived=first.arrived - 1), first)
    ben.company.roll = replace(ben.roll, people=people)
    gathering.apart = set()
    gathering.wait(3)
    assert len(gathering.hosts()) == 1
    assert ann.hosting != ben.hosting


def test_a_game_that_starts_itself_is_not_taken_for_one_that_its_guests_gave_up():
    gathering = Gathering(2)
    ann, ben = gathering.parties
    game = replace(ann.roll.game, seats=(ann.key, ben.key))
    ben.follow(game)  # Its knock has seated it, and it has yet to hear so.
    gathering.settle()
    ann.follow(replace(game, stage="playing", seated=True))
    gathering.settle()
    assert ann.wanted_game.code == INVITE


def test_a_removed_person_is_told_so_whoever_hosts_when_they_come_back():
    gathering = Gathering(4)
    ann, ben, cleo, dev = gathering.parties
    gathering.kill(dev)
    gathering.kill(ben)
    gathering.kill(ann)
    gathering.wait(5)
    gathering.enter(gathering.resumed(ben))
    cleo.remove(dev.key, "another-invite-17")
    gathering.settle()
    assert gathering.enter(gathering.resumed(dev)).refusal == REFUSALS["removed"]


@pytest.mark.parametrize("remover", [0, 2])
def test_parts_become_one_again_though_someone_was_removed_while_they_were_apart(remover):
    gathering = Gathering(5)
    host, guest = gathering.parties[remover : remover + 2]
    stranger = gathering[4]
    gathering.apart = {host.key, guest.key, stranger.key}
    gathering.wait(5)
    host.remove(stranger.key, "another-invite-17")
    gathering.settle()
    gathering.kill(stranger)
    gathering.apart = set()
    gathering.wait(3)
    assert gathering.hosts() == {"Ann"}
    assert not any(party.refusal for party in gathering.parties)
    assert gathering[0].roll.removed == ((stranger.key,) if host.name == "Ann" else ())


def test_a_removed_person_who_never_heard_so_does_not_keep_the_others_apart():
    gathering = Gathering(3)
    ann, ben, cleo = gathering.parties
    gathering.apart = {ann.key}
    gathering.wait(5)
    ann.remove(ben.key, "another-invite-17")
    gathering.apart = set()
    gathering.settle()
    assert (ben.refusal, cleo.refusal) == (REFUSALS["removed"], "")
    gathering.kill(ben)
    assert gathering.hosts() == {"Ann"}


def test_a_game_goes_on_without_one_player_when_another_waits_at_it_for_a_ballot():
    gathering = Gathering(3)
    ann, ben, cleo = gathering.parties
    seats = (ann.key, ben.key, cleo.key)
    game = replace(ann.roll.game, code="last-week-1", seats=seats, stage="playing", seated=True)
    gathering.kill(cleo)
    ann.follow(ann.roll.game, [game])
    ben.follow(ann.roll.game, [game])
    gathering.settle()
    assert ann.wanted_game.code == INVITE
    ben.follow(game)
    gathering.settle()
    assert ann.wanted_game.code == game.code


@pytest.mark.parametrize("has_company", [True, False])
def test_a_member_whom_the_host_never_put_on_the_roll_goes_on_without_it(has_company):
    gathering = Gathering(1)
    ann, ben, cleo = gathering[0], gathering.make("Ben"), gathering.make("Cleo")
    for party in (ann, ben, cleo):
        party.company.table_secret = b"the secret of a regular table"
    roll = ann.roll
    gathering.enter(ben)
    ben.company.roll = roll
    gathering.kill(ann)
    if has_company:
        cleo.found(replace(roll, people=(cleo.own_entry(),)))
        gathering.enter(cleo)
    gathering.wait(5)
    assert gathering.hosts() == {"Cleo" if has_company else "Ben"}


def test_a_game_goes_on_when_someone_who_has_yet_to_hear_of_it_is_given_a_bots_seat():
    gathering = Gathering(2)
    ann, ben = gathering.parties
    game = replace(ann.roll.game, seats=(ann.key, BOT), stage="playing")
    ann.follow(replace(game, seated=True))
    ben.follow(game)
    gathering.settle()
    ann.follow(replace(game, seats=(ann.key, ben.key), seated=True))
    gathering.settle()
    assert ann.wanted_game.code == INVITE


def test_a_late_frame_from_before_a_restart_changes_nothing():
    gathering = Gathering(2)
    ann, ben = gathering.parties
    old = ann.company.presences[ben.key]
    gathering.kill(ben)
    gathering.wait(1)
    gathering.enter(gathering.resumed(ben))
    new = ann.company.presences[ben.key]
    gathering.forge(ben, ann, replace(old, number=2**20))
    assert ann.company.presences[ben.key] == new
