"""A host, a relay or a stranger in the room, against the honest seats."""

import pytest
from msgspec.structs import replace

from pitchnet.deal.steps import Act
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
from tests.support.tables import Party, entries_of

STRANGER = Identity(b"s" * 32)


def assert_all_agree_on_an_honest_hand(party):
    party.play(until=lambda: all(client.snapshot.past for client in party.clients))
    party.wait(31)
    assert len({client.record for client in party.clients}) == 1
    state = read_record(party[0].record).state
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


@pytest.mark.parametrize("deed", HOSTS)
def test_the_seats_play_on_round_a_host_that(deed, seat):
    party = Party(TINY, host=seat)
    host = party[seat]

    def tamper(sender, recipient, data):
        def change(entries):
            others = [entry for entry in entries if entry.seat != seat]
            echoes = [entry for entry in others if entry.seat == party.clients.index(recipient)]
            passed_on = HOSTS[deed](host, others) if HOSTS[deed] else echoes
            return [*(entry for entry in entries if entry.seat == seat), *passed_on]

        return with_entries(data, change) if sender is host else data

    party.tamper = tamper
    assert_all_agree_on_an_honest_hand(party)


def test_a_host_that_reorders_and_repeats_entries_changes_nothing(seat):
    party = Party(TINY, host=seat)

    def tamper(sender, recipient, data):
        backwards = entries_of(sender.table.log)[:-12:-1]
        return with_entries(data, lambda _: backwards * 2) if sender is party[seat] else data

    party.tamper = tamper
    assert_all_agree_on_an_honest_hand(party)


def test_a_host_cannot_keep_the_others_from_comparing_logs_with_idle_ballots(seat):
    """It hides one seat's move and keeps everyone busy, so that the mover would be voted out."""
    victim = (seat + 1) % 4
    party = until_turn(Party(TINY, host=seat), victim)
    host, step = party[seat], party[seat].table.log.head.number
    party.tamper = lambda sender, to, data: (
        None if host in (sender, to) and party[victim] not in (sender, to) else data
    )
    party.move()
    for number in range(3):
        send(party, host, honest_clients(party, seat), signed(host, seat, Ballot(number, None), 1))
        party.wait(3)
    assert all(client.table.log.head.number > step for client in honest_clients(party, seat))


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
    party = Party(TINY, host=host, bots=1, start=False)
    for guest in honest_clients(party, host):
        opening = encode(OPENINGS[change](party[host].table.waiting_room.opening(), guest.table.me))
        start = Start(opening, party[host].identity.sign("opening", opening))
        guest.table.receive(party[host].key, letter(party[host].identity, start))
        assert not guest.table.drain().sends
        assert "changed the rules" in guest.snapshot.refusal


def test_a_host_that_shows_other_rules_later_is_refused():
    party = Party(TINY, start=False)
    seating = party[0].table.waiting_room.seating
    changed = replace(seating, terms=replace(seating.terms, rules=replace(TINY, target=1)))
    party[1].table.receive(party[0].key, letter(party[0].identity, changed))
    assert "changed the rules" in party[1].snapshot.refusal


def test_a_seating_that_names_seats_that_do_not_exist_is_ignored():
    party = Party(replace(TINY, players=2, teams=False), start=False)
    seating = party[0].table.waiting_room.seating
    for change in ({"unwilling": (5,)}, {"creator": 5}, {"seats": seating.seats[:1]}):
        party[1].table.receive(party[0].key, letter(party[0].identity, replace(seating, **change)))
        assert party[1].table._state.seating == seating


@pytest.mark.parametrize("guest_is_seated", [True, False])
def test_a_stranger_cannot_start_a_table_in_the_hosts_name(guest_is_seated):
    party = Party(TINY, start=False)
    real = party[0].table.waiting_room.opening()
    players = list(real.players)
    players[2 if guest_is_seated else 1] = Player(STRANGER.key, bytes(32), "Mal")
    opening = encode(replace(real, players=tuple(players)))
    assert read_opening(opening).players[0].key == party[0].key
    start = Start(opening, STRANGER.sign("opening", opening))
    party[1].table.receive(STRANGER.key, letter(STRANGER, start))
    assert party[1].snapshot.stage == "waiting"
    party[0].table.start()
    party.settle()
    assert_all_agree_on_an_honest_hand(party)


def test_a_stranger_cannot_turn_a_guest_away_or_change_its_table():
    party = Party(TINY, start=False)
    guest, seating = party[1], party[0].table.waiting_room.seating
    other_terms = replace(seating.terms, open_hands=True)
    for content in (
        Refusal(guest.table.me.commitment, "full"),
        replace(seating, terms=other_terms),
        Seating(other_terms, (Player(STRANGER.key, bytes(32), "Ann"), *seating.seats[1:]), 0),
    ):
        for sender in (STRANGER.key, party[0].key):
            guest.table.receive(sender, letter(STRANGER, content))
    assert (guest.snapshot.stage, guest.snapshot.terms) == ("waiting", seating.terms)


def test_a_letter_for_another_table_is_ignored():
    party = Party(TINY, start=False)
    refusal = Refusal(party[1].table.me.commitment, "full")
    party[1].table.receive(party[0].key, letter(party[0].identity, refusal, code="other-table-2"))
    assert party[1].snapshot.stage == "waiting"
    party[1].table.receive(party[0].key, letter(party[0].identity, refusal))
    assert party[1].snapshot.stage == "refused"


def test_a_frame_full_of_forgeries_costs_one_signature_check(monkeypatch):
    party, checks = Party(TINY), []
    head = party[0].table.log.head
    forgeries = [Entry(head.number, 0, head.after, bytes([n]), bytes(64)) for n in range(200)]
    monkeypatch.setattr(Entry, "is_signed_by", lambda *args: checks.append(args))
    party[1].table.receive(STRANGER.key, encode(Entries(tuple(forgeries))))
    assert len(checks) == 1


@pytest.mark.parametrize("host", range(4))
def test_a_lobby_that_alters_frames_only_delays_the_game(host):
    party = Party(TINY, host=host, seed=host, start=False)

    def tamper(sender, recipient, data):
        if party.rng.random() > 0.2:
            return data
        altered = bytearray(data)
        altered[party.rng.randrange(len(data))] ^= 1 << party.rng.randrange(8)
        return bytes(altered)

    party.tamper = tamper
    party[host].table.start()
    party.wait(120)
    for _ in range(20):
        party.play(until=lambda: all(client.snapshot.past for client in party.clients))
    assert all(client.snapshot.past[0].result for client in party.clients)
    assert all(client.snapshot.ending is None for client in party.clients)


def test_a_lobby_that_replays_every_frame_under_any_sender_changes_nothing():
    party = Party(TINY)
    party[1].table.announce_hint()
    finish_hand(party)
    before = [(client.record, client.snapshot.hints) for client in party.clients]
    frames = {data for _, _, data in party.wire}
    assert any(content_of(data) for data in frames)
    assert any(isinstance(decode_payload(data), Entries) for data in frames)
    for data in sorted(frames):
        for sender in party.clients[:2]:
            party[2].table.receive(sender.key, data)
    party.settle()
    assert [(client.record, client.snapshot.hints) for client in party.clients] == before
