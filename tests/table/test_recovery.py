"""Crashes and splits, each cut down to the few steps that matter."""

from tests.support.tables import Party


def test_a_journal_that_was_read_back_is_synced_before_anything_is_sent():
    """A kill between the write and the sync leaves an entry that a power cut could still take."""
    party = Party()
    party[1].restart()
    party[1].table.set_present([party[0].key], online=True)
    output = party[1].table.drain()
    assert output.sends
    assert output.durable
    assert not party[1].table.drain().durable
