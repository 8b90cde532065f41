"""Games played in memory, for benchmarks of the table logic."""

from pitchnet.rules import Rules
from tests.support.tables import Party


def party_after(hands: int, **options: object) -> Party:
    """Return four clients that have played this many hands of `family`, in an endless game."""
    return play_until(Party(Rules(target=10_000), **options), hands)


def play_until(party: Party, hands: int) -> Party:
    """Play on until the game has this many finished hands in all, and return the party."""
    return party.play(until=lambda: len(party[0].table.log.state.past) == hands)
