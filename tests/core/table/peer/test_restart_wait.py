"""Playing on from an old copy of a journal."""

import pytest
from msgspec.structs import replace

from pitchnet.deal.steps import Commit, Reveal
from pitchnet.errors import IllegalActionError
from pitchnet.table import Motion, Table, read_record
from pitchnet.table.peer import notes
from pitchnet.wire.codec import encode
from tests.support.cheats import body_of, finish_hand, until_turn
from tests.support.tables import SHORT, Party, entries_of

TRIO = replace(SHORT, players=3, teams=False, target=50, deal=2)


def test_a_copy_from_any_moment_plays_on():
    party = Party(replace(TRIO, players=2, deal=1, ranks="JA"))
    finish_hand(party)
    until_turn(party, 1)
    journal = list(party[1].journal)
    for length in range(2, len(journal)):
        cards = party[1].snapshot.view.cards
        party[1].restore(journal[:length])
        assert party[1].snapshot.view.cards == cards
        assert party[1].record == party[0].record
    finish_hand(party)
    assert read_record(party[0].record).state.ending is None


def moved_since_a_copy(party):
    """Ben's move has reached only Cleo, who is now away. Gives his journal from before it."""
    until_turn(party, 1)
    copy = list(party[1].journal)
    party.set_online(0, False)
    party.move()
    party[2].online = False
    party[0].online = True
    return copy


def test_a_turn_is_not_offered_again_before_every_seat_has_shown_its_log():
    party = Party(TRIO)
    party[1].restore(moved_since_a_copy(party))
    party.wait(59)
    assert (party[1].snapshot.turn, party[1].snapshot.awaiting_logs) == (None, (2,))
    with pytest.raises(IllegalActionError, match="still being checked"):
        party[1].table.act(party[1].table.log.head.after, None)
    party.set_online(2, True)
    assert party[1].snapshot.awaiting_logs == ()
    finish_hand(party)


def test_the_wait_ends_with_the_grace_which_runs_only_while_a_link_is_up():
    party = until_turn(Party(TRIO), 1)
    party[1].online = party[2].online = False
    party[1].restore(party[1].journal)
    party.wait(600)
    party.set_online(1, True)
    party.wait(59)
    assert party[1].snapshot.turn is None
    party.wait(1)
    assert party[1].snapshot.turn


def test_a_summons_ends_the_wait_so_that_a_silent_opponent_cannot_force_a_forfeit():
    party = until_turn(Party(TRIO, referee=bytes(32)), 1)
    party.tamper = lambda sender, recipient, data: None if sender is party[2] else data
    party[1].restore(party[1].journal)
    assert party[1].snapshot.turn is None
    party.do(1, Table.answer_summons)
    assert party[1].snapshot.turn


def as_an_older_release_wrote_it(client):
    """Put each seed so far in the journal, and take the secret out."""
    seeds = [encode(notes.SeedNote(*pair)) for pair in client.table._sitting.signer.seeds.items()]
    kept = [it for it in client.journal if not isinstance(notes.decode_note(it), notes.SecretNote)]
    return kept + seeds


def test_an_older_journal_finishes_but_its_copy_from_an_earlier_hand_says_why_it_cannot():
    party = until_turn(Party(TRIO), 1)
    copy = as_an_older_release_wrote_it(party[1])
    party[1].restore(copy)
    finish_hand(party)
    party[1].restore(copy)
    assert "saved by an earlier pitchnet" in party[1].snapshot.refusal
    assert party[1].record == party[0].record


def test_no_seed_is_used_twice_nor_follows_from_what_is_public():
    party = Party(TRIO)
    party.do(2, Table.give_up_seat)
    finish_hand(party)
    until_turn(party, 1).set_online(1, False)
    party.wait(60)
    party.do(0, lambda table: table.vote(Motion(1)))
    finish_hand(party)
    bodies = [body_of(entry) for entry in entries_of(party[0].table.log)]
    for values in (
        [body.key for body in bodies if isinstance(body, Commit)],
        [body.seed for body in bodies if isinstance(body, Reveal)],
        list(party[0].table._sitting.signer.seeds.values()),
    ):
        assert len(set(values)) == len(values) >= 6
    assert not any(party[0].table._secret in data for _, _, data in party.wire)


def test_a_copy_from_when_bots_had_every_other_seat_looks_for_those_who_may_have_come_back():
    party = Party(replace(TRIO, players=2))
    party.do(1, Table.give_up_seat)
    finish_hand(party)
    copy = list(until_turn(party, 0)[0].journal)
    party.do(1, Table.ask_for_seat)
    finish_hand(party)
    party[1].online = False
    party[0].restore(copy)
    party.wait(4)
    assert party[0].snapshot.turn is None
    party.set_online(1, True)
    assert party[0].record == party[1].record
