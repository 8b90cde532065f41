"""The total of a series: the standings of a season's nights of one name, added up.

It is worked out afresh each time, and never stored.
"""

from collections.abc import Sequence
from typing import NamedTuple

from pitchnet_lobby.club.events.model import Event
from pitchnet_lobby.club.events.standings import Merit, StandingsRow, ranked, standings


class TotalRow(StandingsRow):
    """A person's or a team's row in a total. `nights` is how many nights count for them."""

    nights: int = 0


class SeriesTotal(NamedTuple):
    """The standings of a series. `nights` is how many of its nights have results."""

    name: str
    nights: int
    rows: list[TotalRow]


def total(events: Sequence[Event], best: int = 0) -> SeriesTotal:
    """Add up the standings of these events, which are given with the oldest first.

    With `best`, only that many of each entrant's best nights count. A team is the same entrant on
    two nights if it has the same people. The latest event's format decides the ranking.
    """
    latest = events[-1]

    def merit(row: StandingsRow) -> Merit:
        return row.merit(latest.format)

    rows_of_entrant: dict[frozenset[int], list[StandingsRow]] = {}
    nights = 0
    for event in events:
        rows = [row for row in standings(event) if row.took_part or row.points or row.games]
        if rows:
            nights += 1
        for row in rows:
            rows_of_entrant.setdefault(frozenset(row.people), []).append(row)
    totals = []
    for number, rows in enumerate(rows_of_entrant.values(), 1):
        counted = sorted(rows, key=merit, reverse=True)
        if best:
            counted = counted[:best]
        totals.append(
            TotalRow(
                team=number,
                people=rows[-1].people,
                players=rows[-1].players,
                games=sum(row.games for row in counted),
                wins=sum(row.wins for row in counted),
                points=sum(row.points for row in counted),
                against=sum(row.against for row in counted),
                took_part=True,
                nights=len(counted),
            )
        )
    return SeriesTotal(latest.name, nights, ranked(totals, merit))
