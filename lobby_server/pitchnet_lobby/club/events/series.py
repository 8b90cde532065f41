"""A season's total over the nights of one name. It is worked out afresh, and never stored."""

from collections.abc import Sequence
from typing import NamedTuple

from pitchnet_lobby.club.events.model import Event
from pitchnet_lobby.club.events.standings import Row, ranked, standings


class TotalRow(Row):
    """A person's or a team's line, added up over the `nights` that count for them."""

    nights: int = 0


class SeriesTotal(NamedTuple):
    """The standings of a series, and how many of its nights have results."""

    name: str
    nights: int
    rows: list[TotalRow]


def total(events: Sequence[Event], best: int = 0) -> SeriesTotal:
    """Add up these nights, the oldest first. With `best`, only so many count for each entrant."""
    kind = events[-1].format
    nights_of: dict[frozenset[int], list[Row]] = {}
    nights = 0
    for event in events:
        rows = [row for row in standings(event) if row.took_part or row.points or row.games]
        nights += bool(rows)
        for row in rows:
            nights_of.setdefault(frozenset(row.people), []).append(row)
    totals: list[TotalRow] = []
    for rows in nights_of.values():
        counted = sorted(rows, key=lambda row: row.merit(kind), reverse=True)[: best or None]
        totals.append(
            TotalRow(
                team=len(totals) + 1,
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
    return SeriesTotal(events[-1].name, nights, ranked(totals, lambda row: row.merit(kind)))
