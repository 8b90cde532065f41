"""A seat's audit spares only what that process made itself, and only byte for byte."""

import pytest
from msgspec.structs import replace

from pitchnet.deal import audit
from pitchnet.deal.bodies import Mask, Shares
from pitchnet.table import read_record
from pitchnet.wire.codec import encode
from tests.support.cheats import (
    TINY,
    assert_named,
    body_of,
    cheating,
    finish_hand,
    until_turn,
    with_entries,
)
from tests.support.lies import DECK, LIES, SHARE, play_out
from tests.support.tables import TableGroup

KEYS = 4
POINTS_OF_A_SEAT = 2 * len(TINY.deck) + 3
"""Its deck, and its shares of the others' cards."""


@pytest.fixture
def audited_points(monkeypatch):
    exponents, times_base = [], audit.times_base
    monkeypatch.setattr(audit, "times_base", lambda n: exponents.append(n) or times_base(n))
    return exponents


def test_each_seat_works_out_every_point_but_its_own(audited_points):
    finish_hand(TableGroup(TINY))
    assert len(audited_points) == 4 * (KEYS + 3 * POINTS_OF_A_SEAT)


def test_a_seat_that_came_back_from_its_journal_works_out_its_own_too(audited_points, seat):
    tables = until_turn(TableGroup(TINY), seat)
    tables[seat].restart()
    tables.update_presence()
    finish_hand(tables)
    assert len(audited_points) == 4 * (KEYS + 3 * POINTS_OF_A_SEAT) + POINTS_OF_A_SEAT


def test_verifying_a_record_works_out_every_point(audited_points):
    tables = TableGroup(TINY, bots=3)
    finish_hand(tables)
    audited_points.clear()
    read_record(tables[0].record)
    assert len(audited_points) == KEYS + 4 * POINTS_OF_A_SEAT


@pytest.mark.parametrize("lie", ["two cards swapped", "one duplicate", "false share"])
def test_a_seat_names_itself_if_it_signed_other_than_it_made(lie, seat, host):
    tables = play_out(cheating({seat: LIES[lie][0]}, host=host))
    assert_named([tables[seat], *tables.clients], seat, LIES[lie][1])


@pytest.mark.parametrize(("kind", "accusation"), [(Mask, DECK), (Shares, SHARE)])
def test_a_seat_that_passes_off_anothers_work_as_its_own_is_named_by_that_seat(kind, accusation):
    made = {}

    def remember(deal, seat, body, secrets):
        made[type(body)] = body

    def copy(deal, seat, body, secrets):
        return isinstance(body, kind) and made[kind]

    # The last seat's mask opens the share step, so that seat is the first to make its shares.
    maker, copier = (1, 2) if kind is Mask else (3, 2)
    tables = play_out(cheating({maker: remember, copier: copy}))
    assert_named([tables[maker], tables[0]], copier, accusation)


@pytest.mark.parametrize("kind", [Mask, Shares])
def test_a_host_cannot_alter_a_seats_own_step_on_its_way_back(kind, seat):
    victim, altered = (seat + 1) % 4, []
    tables = TableGroup(TINY, host=seat)

    def alter(entry):
        body = body_of(entry)
        if entry.seat != victim or not isinstance(body, kind):
            return entry
        altered.append(entry)
        points = body.deck if kind is Mask else body.points
        return replace(entry, body=encode(kind(points[32:] + points[:32])))

    tables.tamper = lambda sender, recipient, data: (
        with_entries(data, lambda entries: map(alter, entries)) if sender is tables[seat] else data
    )
    finish_hand(tables)
    finish_hand(tables)
    tables.wait(31)
    assert altered
    assert len({client.record for client in tables.clients}) == 1
    assert read_record(tables[victim].record).state.ending is None
