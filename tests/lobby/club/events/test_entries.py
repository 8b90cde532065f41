"""Signing up, and how players become teams."""

import pytest

from pitchnet_lobby.club.events import entries, wording
from pitchnet_lobby.club.events.model import (
    MAX_ENTRIES,
    EventError,
)
from tests.support.events import ZONE, Night, member, teams, told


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


def test_the_odd_one_out_of_a_swiss_is_told():
    night = Night("swiss", 4)
    entries.sign_up(night.event, member("Zed"))
    assert told(night.step(), "Zed").startswith("You have no partner")
