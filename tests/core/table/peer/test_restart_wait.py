"""Playing on from an old copy of a journal."""

import pytest
from msgspec.structs import replace

from pitchnet.deal.bodies import Commit, Reveal
from pitchnet.errors import IllegalActionError
from pitchnet.table import Motion, Table, read_record
from pitchnet.table.peer import notes
from pitchnet.wire.codec import encode
from tests.support.cheats import body_of, finish_hand, until_turn
from tests.support.tables import SHORT, TableGroup, entries_of

TRIO = replace(SHORT, players=3, teams=False, target=50, deal=2)


def test_a_copy_from_any_moment_plays_on():
    tables = TableGroup(replace(TRIO, players=2, deal=1, ranks="JA"))
    finish_hand(tables)
    until_turn(tables, 1)
    journal = list(tables[1].journal)
    for length in range(2, len(journal)):
        cards = tables[1].snapshot.view.cards
        tables[1].restore(journal[:length])
        assert tables[1].snapshot.view.cards == cards
        assert tables[1].record == tables[0].record
    finish_hand(tables)
    assert read_record(tables[0].record).state.ending is None


def moved_since_a_copy(tables):
    """Ben's move has reached only Cleo, who is now away. Gives his journal from before it."""
    until_turn(tables, 1)
    copy = list(tables[1].journal)
    tables.set_online(0, False)
    tables.move()
    tables[2].online = False
    tables[0].online = True
    return copy


def test_a_turn_is_not_offered_again_before_every_seat_has_shown_its_log():
    tables = TableGroup(TRIO)
    tables[1].restore(moved_since_a_copy(tables))
    tables.wait(59)
    assert (tables[1].snapshot.turn, tables[1].snapshot.awaiting_logs) == (None, (2,))
    with pytest.raises(IllegalActionError, match="still being checked"):
        tables[1].table.act(tables[1].table.log.head.after, None)
    tables.set_online(2, True)
    assert tables[1].snapshot.awaiting_logs == ()
    finish_hand(tables)


def test_the_wait_ends_with_the_grace_which_runs_only_while_a_link_is_up():
    tables = until_turn(TableGroup(TRIO), 1)
    tables[1].online = tables[2].online = False
    tables[1].restore(tables[1].journal)
    tables.wait(600)
    tables.set_online(1, True)
    tables.wait(59)
    assert tables[1].snapshot.turn is None
    tables.wait(1)
    assert tables[1].snapshot.turn


def test_a_summons_ends_the_wait_so_that_a_silent_opponent_cannot_force_a_forfeit():
    tables = until_turn(TableGroup(TRIO, referee=bytes(32)), 1)
    tables.tamper = lambda sender, recipient, data: None if sender is tables[2] else data
    tables[1].restore(tables[1].journal)
    assert tables[1].snapshot.turn is None
    tables.do(1, Table.answer_summons)
    assert tables[1].snapshot.turn


def as_an_older_release_wrote_it(client):
    """Put each seed so far in the journal, and take the secret out."""
    seeds = [encode(notes.SeedNote(*pair)) for pair in client.table._sitting.signer.seeds.items()]
    kept = [it for it in client.journal if not isinstance(notes.decode_note(it), notes.SecretNote)]
    return kept + seeds


def test_an_older_journal_finishes_but_its_copy_from_an_earlier_hand_says_why_it_cannot():
    tables = until_turn(TableGroup(TRIO), 1)
    copy = as_an_older_release_wrote_it(tables[1])
    tables[1].restore(copy)
    finish_hand(tables)
    tables[1].restore(copy)
    assert "saved by an earlier pitchnet" in tables[1].snapshot.refusal
    assert tables[1].record == tables[0].record


def test_no_seed_is_used_twice_nor_follows_from_what_is_public():
    tables = TableGroup(TRIO)
    tables.do(2, Table.give_up_seat)
    finish_hand(tables)
    until_turn(tables, 1).set_online(1, False)
    tables.wait(60)
    tables.do(0, lambda table: table.vote(Motion(1)))
    finish_hand(tables)
    bodies = [body_of(entry) for entry in entries_of(tables[0].table.log)]
    for values in (
        [body.key for body in bodies if isinstance(body, Commit)],
        [body.seed for body in bodies if isinstance(body, Reveal)],
        list(tables[0].table._sitting.signer.seeds.values()),
    ):
        assert len(set(values)) == len(values) >= 6
    assert not any(tables[0].table._secret in data for _, _, data in tables.wire)


def test_a_copy_from_when_bots_had_every_other_seat_looks_for_those_who_may_have_come_back():
    tables = TableGroup(replace(TRIO, players=2))
    tables.do(1, Table.give_up_seat)
    finish_hand(tables)
    copy = list(until_turn(tables, 0)[0].journal)
    tables.do(1, Table.ask_for_seat)
    finish_hand(tables)
    tables[1].online = False
    tables[0].restore(copy)
    tables.wait(4)
    assert tables[0].snapshot.turn is None
    tables.set_online(1, True)
    assert tables[0].record == tables[1].record
