"""Games played in memory, for benchmarks of the table logic."""

from pitchnet.rules import Rules
from tests.support.tables import TableGroup


def tables_after(hands: int, **options: object) -> TableGroup:
    """Return four clients that have played this many hands of `family`, in an endless game."""
    return play_until(TableGroup(Rules(target=10_000), **options), hands)


def play_until(tables: TableGroup, hands: int) -> TableGroup:
    """Play on until the game has this many finished hands in all, and return the tables."""
    return tables.play(until=lambda: len(tables[0].table.log.state.past) == hands)
