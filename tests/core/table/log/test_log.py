"""A log that takes entries while a hand's audit is under way."""

from pitchnet.deal.bodies import Commit
from pitchnet.identity import Identity
from pitchnet.rules import Rules
from pitchnet.table import REFEREE, Entry, Log
from pitchnet.table.log.entries import Forfeit
from tests.support.tables import TableGroup, entries_of

RULES = Rules(deal=1, target=50)
HALL = Identity(b"h" * 32)


def after_one_hand(**options):
    tables = TableGroup(RULES, **options)
    return tables.play(until=lambda: tables[0].snapshot.past)


def awaiting_audit(tables):
    """A log that has just taken the first hand's last seed, and the entries that follow."""
    source = tables[0].table.log
    log, entries = Log(source.opening_bytes), entries_of(source)
    while not log.state.unaudited:
        log.take(entries.pop(0))
    return log, entries


def test_an_entry_of_the_next_deal_finishes_the_audit_first():
    log, later = awaiting_audit(after_one_hand())
    log.advance_audit()
    assert not log.state.past
    log.take(later[0])
    assert log.state.past[0].result
    assert isinstance(log.head.body_of(later[0].seat), Commit)


def test_an_audit_is_dropped_with_a_step_that_is_taken_back():
    log, _ = awaiting_audit(after_one_hand(referee=HALL.key))
    reveal = log.steps[-2]
    log.take(Entry.signed(HALL, log.table_id, reveal.number, REFEREE, reveal.after, Forfeit(1)))
    for _ in range(RULES.players + 1):
        log.advance_audit()
    assert log.state.ending.kind == "forfeited"
    assert not log.state.past
