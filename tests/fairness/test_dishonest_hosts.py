"""A host, a relay or a stranger in the room, against the honest seats."""

import pytest
from msgspec.structs import replace

from pitchnet.deal.bodies import Act
from pitchnet.identity import Identity
from pitchnet.table import Entry, Player, read_record
from pitchnet.table.log.entries import Ballot, Resign
from pitchnet.table.log.opening import bot_of, read_opening
from pitchnet.table.peer.messages import Entries, Refusal, Seating, Start, decode_payload
from pitchnet.wire.codec import encode
from tests.support.cheats import (
    TINY,
    content_of,
    finish_hand,
    honest_clients,
    letter,
    send,
    signed,
    until_turn,
    with_entries,
)
from tests.support.tables import TableGroup, entries_of

STRANGER = Identity(b"s" * 32)


def assert_all_agree_on_an_honest_hand(tables):
    tables.play(until=lambda: all(client.snapshot.past for client in tables.clients))
    tables.wait(31)
    assert len({client.record for client in tables.clients}) == 1
    state = read_record(tables[0].record).state
    assert state.game.results
    assert state.ending is None


def forged(host, entries):
    table_id = host.table.log.table_id
    for entry in entries:
        yield Entry.signed(host.identity, table_id, entry.step, entry.seat, entry.after, Resign())


HOSTS = {
    "forges": forged,
    "alters": lambda host, entries: (replace(e, body=encode(Act("bid 4"))) for e in entries),
    "changes the author": lambda host, entries: (
        replace(e, seat=(e.seat + 1) % 4) for e in entries
    ),
    "drops": lambda host, entries: (),
    "echoes to the author alone": None,
}


@pytest.mark.parametrize("cheat", HOSTS)
def test_the_seats_play_on_round_a_host_that(cheat, seat):
    tables = TableGroup(TINY, host=seat)
    host = tables[seat]

    def tamper(sender, recipient, data):
        def change(entries):
            others = [entry for entry in entries if entry.seat != seat]
            echoes = [entry for entry in others if entry.seat == tables.clients.index(recipient)]
            passed_on = HOSTS[cheat](host, others) if HOSTS[cheat] else echoes
            return [*(entry for entry in entries if entry.seat == seat), *passed_on]

        return with_entries(data, change) if sender is host else data

    tables.tamper = tamper
    assert_all_agree_on_an_honest_hand(tables)


def test_a_host_that_reorders_and_repeats_entries_changes_nothing(seat):
    tables = TableGroup(TINY, host=seat)

    def tamper(sender, recipient, data):
        backwards = entries_of(sender.table.log)[:-12:-1]
        return with_entries(data, lambda _: backwards * 2) if sender is tables[seat] else data

    tables.tamper = tamper
    assert_all_agree_on_an_honest_hand(tables)


def test_a_host_cannot_keep_the_others_from_comparing_logs_with_idle_ballots(seat):
    """It hides one seat's move and keeps everyone busy, so that the mover would be voted out."""
    victim = (seat + 1) % 4
    tables = until_turn(TableGroup(TINY, host=seat), victim)
    host, step = tables[seat], tables[seat].table.log.head.number
    tables.tamper = lambda sender, to, data: (
        None if host in (sender, to) and tables[victim] not in (sender, to) else data
    )
    tables.move()
    for number in range(3):
        send(
            tables, host, honest_clients(tables, seat), signed(host, seat, Ballot(number, None), 1)
        )
        tables.wait(3)
    assert all(client.table.log.head.number > step for client in honest_clients(tables, seat))


OPENINGS = {
    "the rules": lambda o, guest: replace(o, terms=replace(o.terms, rules=replace(TINY, target=1))),
    "to open hands": lambda o, guest: replace(o, terms=replace(o.terms, open_hands=True)),
    "the grace": lambda o, guest: replace(o, terms=replace(o.terms, grace_seconds=0)),
    "the referee": lambda o, guest: replace(o, terms=replace(o.terms, referee=STRANGER.key)),
    "who runs a bot": lambda o, guest: replace(o, players=(*o.players[:3], bot_of(guest, 3))),
}


@pytest.mark.parametrize("change", OPENINGS)
@pytest.mark.parametrize("host", range(3))
def test_no_guest_signs_an_opening_in_which_the_host_changed(change, host):
    tables = TableGroup(TINY, host=host, bots=1, start=False)
    for guest in honest_clients(tables, host):
        opening = encode(
            OPENINGS[change](tables[host].table.waiting_room.opening(), guest.table.me)
        )
        start = Start(opening, tables[host].identity.sign("opening", opening))
        guest.table.receive(tables[host].key, letter(tables[host].identity, start))
        assert not guest.table.drain().sends
        assert "changed the rules" in guest.snapshot.refusal


def test_a_host_that_shows_other_rules_later_is_refused():
    tables = TableGroup(TINY, start=False)
    seating = tables[0].table.waiting_room.seating
    changed = replace(seating, terms=replace(seating.terms, rules=replace(TINY, target=1)))
    tables[1].table.receive(tables[0].key, letter(tables[0].identity, changed))
    assert "changed the rules" in tables[1].snapshot.refusal


def test_a_seating_that_names_seats_that_do_not_exist_is_ignored():
    tables = TableGroup(replace(TINY, players=2, teams=False), start=False)
    seating = tables[0].table.waiting_room.seating
    for change in ({"unwilling": (5,)}, {"creator": 5}, {"seats": seating.seats[:1]}):
        tables[1].table.receive(
            tables[0].key, letter(tables[0].identity, replace(seating, **change))
        )
        assert tables[1].table._state.seating == seating


@pytest.mark.parametrize("guest_is_seated", [True, False])
def test_a_stranger_cannot_start_a_table_in_the_hosts_name(guest_is_seated):
    tables = TableGroup(TINY, start=False)
    real = tables[0].table.waiting_room.opening()
    players = list(real.players)
    players[2 if guest_is_seated else 1] = Player(STRANGER.key, bytes(32), "Mal")
    opening = encode(replace(real, players=tuple(players)))
    assert read_opening(opening).players[0].key == tables[0].key
    start = Start(opening, STRANGER.sign("opening", opening))
    tables[1].table.receive(STRANGER.key, letter(STRANGER, start))
    assert tables[1].snapshot.stage == "waiting"
    tables[0].table.start()
    tables.settle()
    assert_all_agree_on_an_honest_hand(tables)


def test_a_stranger_cannot_turn_a_guest_away_or_change_its_table():
    tables = TableGroup(TINY, start=False)
    guest, seating = tables[1], tables[0].table.waiting_room.seating
    other_terms = replace(seating.terms, open_hands=True)
    for content in (
        Refusal(guest.table.me.commitment, "full"),
        replace(seating, terms=other_terms),
        Seating(other_terms, (Player(STRANGER.key, bytes(32), "Ann"), *seating.seats[1:]), 0),
    ):
        for sender in (STRANGER.key, tables[0].key):
            guest.table.receive(sender, letter(STRANGER, content))
    assert (guest.snapshot.stage, guest.snapshot.terms) == ("waiting", seating.terms)


def test_a_letter_for_another_table_is_ignored():
    tables = TableGroup(TINY, start=False)
    refusal = Refusal(tables[1].table.me.commitment, "full")
    tables[1].table.receive(
        tables[0].key, letter(tables[0].identity, refusal, code="other-table-2")
    )
    assert tables[1].snapshot.stage == "waiting"
    tables[1].table.receive(tables[0].key, letter(tables[0].identity, refusal))
    assert tables[1].snapshot.stage == "refused"


def test_a_frame_full_of_forgeries_costs_one_signature_check(monkeypatch):
    tables, checks = TableGroup(TINY), []
    head = tables[0].table.log.head
    forgeries = [Entry(head.number, 0, head.after, bytes([n]), bytes(64)) for n in range(200)]
    monkeypatch.setattr(Entry, "is_signed_by", lambda *args: checks.append(args))
    tables[1].table.receive(STRANGER.key, encode(Entries(tuple(forgeries))))
    assert len(checks) == 1


@pytest.mark.parametrize("host", range(4))
def test_a_lobby_that_alters_frames_only_delays_the_game(host):
    tables = TableGroup(TINY, host=host, seed=host, start=False)

    def tamper(sender, recipient, data):
        if tables.rng.random() > 0.2:
            return data
        altered = bytearray(data)
        altered[tables.rng.randrange(len(data))] ^= 1 << tables.rng.randrange(8)
        return bytes(altered)

    tables.tamper = tamper
    tables[host].table.start()
    tables.wait(120)
    for _ in range(20):
        tables.play(until=lambda: all(client.snapshot.past for client in tables.clients))
    assert all(client.snapshot.past[0].result for client in tables.clients)
    assert all(client.snapshot.ending is None for client in tables.clients)


def test_a_lobby_that_replays_every_frame_under_any_sender_changes_nothing():
    tables = TableGroup(TINY)
    tables[1].table.announce_hint()
    finish_hand(tables)
    before = [(client.record, client.snapshot.hints) for client in tables.clients]
    frames = {data for _, _, data in tables.wire}
    assert any(content_of(data) for data in frames)
    assert any(isinstance(decode_payload(data), Entries) for data in frames)
    for data in sorted(frames):
        for sender in tables.clients[:2]:
            tables[2].table.receive(sender.key, data)
    tables.settle()
    assert [(client.record, client.snapshot.hints) for client in tables.clients] == before
