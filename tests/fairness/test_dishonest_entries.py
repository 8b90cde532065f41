"""Entries that are refused at once, entries that contradict each other, and silence."""

import pytest
from msgspec.structs import replace

from pitchnet.deal.bodies import Act, Challenge, Commit, Drop, Mask, Reveal, Shares
from pitchnet.errors import PitchError
from pitchnet.table import REFEREE, Added, Entry, Forfeit, Motion, read_record
from pitchnet.table.log.entries import Ballot, HandOver, Nonce, Resign
from pitchnet.table.log.opening import bot_of
from pitchnet.table.peer.messages import Fetch
from tests.support.cheats import (
    TINY,
    Silence,
    assert_named,
    body_of,
    careless_action,
    cheating,
    finish_hand,
    hands_played,
    honest_clients,
    letter,
    send,
    signed,
    stack,
    until_turn,
)
from tests.support.tables import TableGroup, entries_of

TWO_ENTRIES = "signed two different entries"


def assert_refused(tables, sender, entries):
    others = [client for client in tables.clients if client is not sender]
    before = [(client.record, len(client.journal)) for client in others]
    for entry in entries:
        send(tables, sender, others, entry)
        assert [(client.record, len(client.journal)) for client in others] == before, entry


def test_what_public_knowledge_forbids_is_refused_and_the_game_goes_on(seat, host):
    tables = until_turn(TableGroup(TINY, host=host), seat)
    cheat, other = tables[seat], (seat + 1) % 4
    players = cheat.table.log.state.roster.players
    out_of_place = [
        *map(Act, ["bid 9", "bid 1", "play AS", "out", "PASS", "bid 02", "discard", "", "play ?"]),
        Drop((0,)),
        Mask(bytes(64 * 8)),
        Shares(b""),
        Commit(bytes(32), bytes(32)),
        Reveal(bytes(32)),
        Nonce(bytes(32)),
        HandOver(bot_of(players[other], seat)),
        Forfeit(other),
        Ballot(0, Motion(other, end=True)),
        Ballot(0, Motion(seat)),
        Ballot(0, Motion(5)),
        Ballot(64, None),
        Fetch(0),
        "pass",
    ]
    entries = [signed(cheat, seat, body) for body in out_of_place]
    entries += [signed(tables[other], other, body) for body in (Act("pass"), Resign())]
    entries += [signed(cheat, at, Resign()) for at in (other, 4, REFEREE)]
    entries += [signed(cheat, REFEREE, Forfeit(seat))]
    assert_refused(tables, cheat, entries)
    finish_hand(tables)


def test_a_card_already_played_or_not_in_the_deck_is_refused():
    tables = TableGroup(TINY)
    tables.play(until=lambda: tables[0].snapshot.hand.trick)
    hand = tables[0].snapshot.hand
    cheat, bodies = tables[hand.turn], [Act(f"play {hand.played[0]}"), Act("play 2C")]
    assert_refused(tables, cheat, [signed(cheat, hand.turn, body) for body in bodies])


def test_a_discard_of_positions_that_the_seat_lacks_is_refused():
    tables = TableGroup(replace(TINY, trump="named", exchange="draw"))
    tables.play(until=lambda: tables[0].snapshot.hand.phase == "discard")
    deal = tables[0].table.log.state.deal
    seat = deal.hand.turn
    (own,), (other,) = deal.layout.held[seat], deal.layout.held[seat - 1]
    drops = [(other,), (own, own), deal.layout.stock[:1], (-1,), (2**63,)]
    assert_refused(tables, tables[seat], [signed(tables[seat], seat, Drop(at)) for at in drops])


def test_no_message_gets_a_seat_to_publish_the_share_of_its_own_card(seat, host):
    tables = until_turn(TableGroup(TINY, host=host), seat)
    cheat, victim = tables[seat], tables[(seat + 1) % 4]
    deal = victim.table.log.state.deal
    (position,) = deal.layout.held[victim.snapshot.me]
    holder = victim.table._sitting.signer.holder(deal, victim.snapshot.me)
    for request in ({"type": "shares", "positions": [position]}, Drop((position,)), Fetch(0)):
        victim.table.receive(cheat.key, letter(cheat.identity, request))
        send(tables, cheat, [victim], signed(cheat, seat, request))
    finish_hand(tables)
    sent = b"".join(data for sender, _, data in tables.wire if sender is victim)
    assert holder._share(deal, deal.layout.held[seat][0]) in sent
    assert holder._share(deal, position) not in sent


def seed_of(client, deal):
    return client.table._sitting.signer.seeds[deal.commits[client.snapshot.me].commitment]


@pytest.mark.parametrize("withheld", [Commit, Mask, Shares, Reveal], ids=lambda body: body.__name__)
def test_a_table_shows_whom_it_awaits_and_scores_nothing(withheld, seat, host):
    def lie(deal, _seat, body, secrets):
        if isinstance(body, withheld):
            raise Silence

    tables = cheating({seat: lie}, host=host).play()
    for client in honest_clients(tables, seat):
        snapshot = client.snapshot
        assert [wait.seat for wait in snapshot.waits] == [seat]
        assert (snapshot.ending, snapshot.game.results) == (None, ())
    assert read_record(tables[seat - 1].record).head.awaited == (seat,)


def test_a_cheat_that_withholds_its_seed_gains_no_score_and_can_be_voted_out(seat, host):
    def lie(deal, _seat, body, secrets):
        if isinstance(body, Reveal):
            raise Silence
        return stack(deal, seat, body, secrets)

    tables = cheating({seat: lie}, host=host).play()
    tables.wait(60)
    for client in honest_clients(tables, seat):
        client.table.vote(Motion(seat, end=True))
        tables.settle()
    state = read_record(tables[seat - 1].record).state
    assert (state.ending.kind, state.ending.seat, state.game.results) == ("voted", seat, ())


def test_two_entries_for_one_step_sent_to_different_seats(seat, host):
    tables = until_turn(TableGroup(TINY, host=host), seat)
    cheat, honest = tables[seat], honest_clients(tables, seat)
    step = cheat.table.log.head.number
    first, second = (signed(cheat, seat, Act(bid)) for bid in ("bid 3", "bid 4"))
    tables.tamper = lambda sender, recipient, data: None if cheat in (sender, recipient) else data
    honest[0].table._sitting.sync.take([first])
    send(tables, cheat, honest[1:], second)
    tables.wait(10)
    assert_named(honest, seat, TWO_ENTRIES, step)


def test_a_challenge_shown_to_one_seat_only_is_a_contradiction(seat, host):
    """The seat that saw it has revealed its seed, and must never be made to play on."""
    tables = until_turn(TableGroup(TINY, host=host), seat)
    cheat, honest = tables[seat], honest_clients(tables, seat)
    challenge = Challenge(seed_of(cheat, cheat.table.log.state.deal))
    tables.tamper = lambda *_: None
    send(tables, cheat, honest[:1], signed(cheat, seat, challenge))
    send(tables, cheat, honest[1:], signed(cheat, seat, Act("bid 4")))
    assert honest[0].snapshot.challenged
    tables.tamper = lambda sender, recipient, data: None if cheat in (sender, recipient) else data
    tables.wait(10)
    assert_named(honest, seat, TWO_ENTRIES)


def test_when_both_partners_contradict_themselves_all_name_the_same_one():
    tables = TableGroup(TINY, host=0)
    for seat, to in ((1, 0), (3, 2)):
        tables.tamper = lambda *_: None
        send(tables, tables[seat], [tables[to]], signed(tables[seat], seat, Resign(), step=1))
    tables.tamper = lambda sender, recipient, data: data
    tables.wait(10)
    assert_named([tables[0], tables[2]], 1, TWO_ENTRIES, step=1)


def test_a_loser_cannot_hand_the_game_to_a_friend_by_contradicting_an_old_step():
    tables = TableGroup(replace(TINY, players=3, teams=False))
    tables.play(until=lambda: hands_played(tables) == 3)
    steps = tables[0].table.log.steps
    step, seat = next(
        (step, seat)
        for step in steps
        for seat in step.state.authors
        if len({score for side, score in enumerate(step.state.game.scores) if side != seat}) == 2
    )
    send(tables, tables[seat], tables.clients, signed(tables[seat], seat, Resign(), step.number))
    ending = tables[seat - 1].snapshot.ending
    assert (ending.kind, ending.seat, ending.winner) == ("cheated", seat, None)


def test_entries_replayed_from_another_hand_or_table_are_refused(seat, host):
    """Both tables have the same players, keys and nonces, so only the table id differs."""
    tables = TableGroup(TINY, host=host)
    elsewhere = TableGroup(TINY, host=host, grace_seconds=61)
    assert [client.key for client in tables.clients] == [client.key for client in elsewhere.clients]
    finish_hand(tables)
    finish_hand(elsewhere)
    until_turn(tables, seat)
    log = tables[seat - 1].table.log
    old = [*entries_of(elsewhere[0].table.log), *entries_of(log)]
    old = [entry for entry in old if entry.seat == seat and isinstance(body_of(entry), Act)]
    moved = [replace(entry, step=log.head.number, after=log.head.after) for entry in old]
    assert_refused(tables, tables[seat], [*old, *moved])
    assert log.add(old[0]) is Added.UNPLACED
    with pytest.raises(PitchError, match="signature"):
        log.add(moved[0])


def test_a_commit_copied_from_an_earlier_hand_is_named(seat, host):
    def lie(deal, _seat, body, secrets):
        if deal.number == 1 and isinstance(body, Commit):
            return tables[seat].table.log.steps[2].state.deal.commits[seat]
        if deal.number == 1 and isinstance(body, Reveal):
            return Reveal(seed_of(tables[seat], tables[seat].table.log.steps[2].state.deal))
        return None

    tables = cheating({seat: lie}, host=host, start=False)
    tables[host].table.start()
    tables.settle()
    tables.play(until=lambda: tables[seat - 1].snapshot.ending, choose=careless_action)
    assert_named(honest_clients(tables, seat), seat, "a seed other than", scored=1)


def test_an_honest_entry_in_other_bytes_is_no_contradiction():
    tables = TableGroup(TINY)
    entry = tables[0].table.log.steps[1].entries[0]
    padded = replace(entry, body=entry.body + b"\xc0")
    unsigned = replace(entry, signature=bytes(64))
    assert_refused(tables, tables[3], [padded, unsigned, Entry(1, 1, entry.after, b"", bytes(64))])
