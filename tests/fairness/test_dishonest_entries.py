"""Entries that are refused at once, entries that contradict each other, and silence."""

import pytest
from msgspec.structs import replace

from pitchnet.deal.steps import Act, Challenge, Commit, Drop, Mask, Reveal, Shares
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
from tests.support.tables import Party, entries_of

TWO_ENTRIES = "signed two different entries"


def assert_refused(party, sender, entries):
    others = [client for client in party.clients if client is not sender]
    before = [(client.record, len(client.journal)) for client in others]
    for entry in entries:
        send(party, sender, others, entry)
        assert [(client.record, len(client.journal)) for client in others] == before, entry


def test_what_public_knowledge_forbids_is_refused_and_the_game_goes_on(seat, host):
    party = until_turn(Party(TINY, host=host), seat)
    cheat, other = party[seat], (seat + 1) % 4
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
    entries += [signed(party[other], other, body) for body in (Act("pass"), Resign())]
    entries += [signed(cheat, at, Resign()) for at in (other, 4, REFEREE)]
    entries += [signed(cheat, REFEREE, Forfeit(seat))]
    assert_refused(party, cheat, entries)
    finish_hand(party)


def test_a_card_already_played_or_not_in_the_deck_is_refused():
    party = Party(TINY)
    party.play(until=lambda: party[0].snapshot.hand.trick)
    hand = party[0].snapshot.hand
    cheat, bodies = party[hand.turn], [Act(f"play {hand.played[0]}"), Act("play 2C")]
    assert_refused(party, cheat, [signed(cheat, hand.turn, body) for body in bodies])


def test_a_discard_of_positions_that_the_seat_lacks_is_refused():
    party = Party(replace(TINY, trump="named", exchange="draw"))
    party.play(until=lambda: party[0].snapshot.hand.phase == "discard")
    deal = party[0].table.log.state.deal
    seat = deal.hand.turn
    (own,), (other,) = deal.layout.held[seat], deal.layout.held[seat - 1]
    drops = [(other,), (own, own), deal.layout.stock[:1], (-1,), (2**63,)]
    assert_refused(party, party[seat], [signed(party[seat], seat, Drop(at)) for at in drops])


def test_no_message_gets_a_seat_to_publish_the_share_of_its_own_card(seat, host):
    party = until_turn(Party(TINY, host=host), seat)
    cheat, victim = party[seat], party[(seat + 1) % 4]
    deal = victim.table.log.state.deal
    (position,) = deal.layout.held[victim.snapshot.me]
    holder = victim.table._sitting.signer.holder(deal, victim.snapshot.me)
    for request in ({"type": "shares", "positions": [position]}, Drop((position,)), Fetch(0)):
        victim.table.receive(cheat.key, letter(cheat.identity, request))
        send(party, cheat, [victim], signed(cheat, seat, request))
    finish_hand(party)
    sent = b"".join(data for sender, _, data in party.wire if sender is victim)
    assert holder._share(deal, deal.layout.held[seat][0]) in sent
    assert holder._share(deal, position) not in sent


def seed_of(client, deal):
    return client.table._sitting.signer.seeds[deal.commits[client.snapshot.me].commitment]


@pytest.mark.parametrize("withheld", [Commit, Mask, Shares, Reveal], ids=lambda body: body.__name__)
def test_a_table_shows_whom_it_awaits_and_scores_nothing(withheld, seat, host):
    def lie(deal, _seat, body, secrets):
        if isinstance(body, withheld):
            raise Silence

    party = cheating({seat: lie}, host=host).play()
    for client in honest_clients(party, seat):
        snapshot = client.snapshot
        assert [wait.seat for wait in snapshot.waits] == [seat]
        assert (snapshot.ending, snapshot.game.results) == (None, ())
    assert read_record(party[seat - 1].record).head.awaited == (seat,)


def test_a_cheat_that_withholds_its_seed_gains_no_score_and_can_be_voted_out(seat, host):
    def lie(deal, _seat, body, secrets):
        if isinstance(body, Reveal):
            raise Silence
        return stack(deal, seat, body, secrets)

    party = cheating({seat: lie}, host=host).play()
    party.wait(60)
    for client in honest_clients(party, seat):
        client.table.vote(Motion(seat, end=True))
        party.settle()
    state = read_record(party[seat - 1].record).state
    assert (state.ending.kind, state.ending.seat, state.game.results) == ("voted", seat, ())


def test_two_entries_for_one_step_sent_to_different_seats(seat, host):
    party = until_turn(Party(TINY, host=host), seat)
    cheat, honest = party[seat], honest_clients(party, seat)
    step = cheat.table.log.head.number
    first, second = (signed(cheat, seat, Act(bid)) for bid in ("bid 3", "bid 4"))
    party.tamper = lambda sender, recipient, data: None if cheat in (sender, recipient) else data
    honest[0].table._sitting.sync.take([first])
    send(party, cheat, honest[1:], second)
    party.wait(10)
    assert_named(honest, seat, TWO_ENTRIES, step)


def test_a_challenge_shown_to_one_seat_only_is_a_contradiction(seat, host):
    """The seat that saw it has revealed its seed, and must never be made to play on."""
    party = until_turn(Party(TINY, host=host), seat)
    cheat, honest = party[seat], honest_clients(party, seat)
    challenge = Challenge(seed_of(cheat, cheat.table.log.state.deal))
    party.tamper = lambda *_: None
    send(party, cheat, honest[:1], signed(cheat, seat, challenge))
    send(party, cheat, honest[1:], signed(cheat, seat, Act("bid 4")))
    assert honest[0].snapshot.challenged
    party.tamper = lambda sender, recipient, data: None if cheat in (sender, recipient) else data
    party.wait(10)
    assert_named(honest, seat, TWO_ENTRIES)


def test_when_both_partners_contradict_themselves_all_name_the_same_one():
    party = Party(TINY, host=0)
    for seat, to in ((1, 0), (3, 2)):
        party.tamper = lambda *_: None
        send(party, party[seat], [party[to]], signed(party[seat], seat, Resign(), step=1))
    party.tamper = lambda sender, recipient, data: data
    party.wait(10)
    assert_named([party[0], party[2]], 1, TWO_ENTRIES, step=1)


def test_a_loser_cannot_hand_the_game_to_a_friend_by_contradicting_an_old_step():
    party = Party(replace(TINY, players=3, teams=False))
    party.play(until=lambda: hands_played(party) == 3)
    steps = party[0].table.log.steps
    step, seat = next(
        (step, seat)
        for step in steps
        for seat in step.state.authors
        if len({score for side, score in enumerate(step.state.game.scores) if side != seat}) == 2
    )
    send(party, party[seat], party.clients, signed(party[seat], seat, Resign(), step.number))
    ending = party[seat - 1].snapshot.ending
    assert (ending.kind, ending.seat, ending.winner) == ("cheated", seat, None)


def test_entries_replayed_from_another_hand_or_table_are_refused(seat, host):
    """Both tables have the same players, keys and nonces, so only the table id differs."""
    party = Party(TINY, host=host)
    elsewhere = Party(TINY, host=host, grace_seconds=61)
    assert [client.key for client in party.clients] == [client.key for client in elsewhere.clients]
    finish_hand(party)
    finish_hand(elsewhere)
    until_turn(party, seat)
    log = party[seat - 1].table.log
    old = [*entries_of(elsewhere[0].table.log), *entries_of(log)]
    old = [entry for entry in old if entry.seat == seat and isinstance(body_of(entry), Act)]
    moved = [replace(entry, step=log.head.number, after=log.head.after) for entry in old]
    assert_refused(party, party[seat], [*old, *moved])
    assert log.add(old[0]) is Added.UNPLACED
    with pytest.raises(PitchError, match="signature"):
        log.add(moved[0])


def test_a_commit_copied_from_an_earlier_hand_is_named(seat, host):
    def lie(deal, _seat, body, secrets):
        if deal.number == 1 and isinstance(body, Commit):
            return party[seat].table.log.steps[2].state.deal.commits[seat]
        if deal.number == 1 and isinstance(body, Reveal):
            return Reveal(seed_of(party[seat], party[seat].table.log.steps[2].state.deal))
        return None

    party = cheating({seat: lie}, host=host, start=False)
    party[host].table.start()
    party.settle()
    party.play(until=lambda: party[seat - 1].snapshot.ending, choose=careless_action)
    assert_named(honest_clients(party, seat), seat, "a seed other than", scored=1)


def test_an_honest_entry_in_other_bytes_is_no_contradiction():
    party = Party(TINY)
    entry = party[0].table.log.steps[1].entries[0]
    padded = replace(entry, body=entry.body + b"\xc0")
    unsigned = replace(entry, signature=bytes(64))
    assert_refused(party, party[3], [padded, unsigned, Entry(1, 1, entry.after, b"", bytes(64))])
