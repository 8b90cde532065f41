"""Filling a knockout with the best entrants of a series, or of one earlier event."""

import sqlite3
from datetime import tzinfo
from typing import Final, NamedTuple

from pitchnet.wire import events as wire
from pitchnet.wording.text import counted, listed
from pitchnet_lobby.club import ladder
from pitchnet_lobby.club.events import entries, stored
from pitchnet_lobby.club.events.model import Event, EventError
from pitchnet_lobby.club.events.series import total
from pitchnet_lobby.club.events.standings import StandingsRow, standings
from pitchnet_lobby.club.members import Member
from pitchnet_lobby.club.times import day_words

_MOST_NAMED: Final = 4
"""How many entrants a remark names before it just counts the rest."""


class _Source(NamedTuple):
    """Standings to seed from: their name in a sentence, the events behind them, and their rows."""

    description: str
    nights: list[Event]
    rows: list[StandingsRow]


def seed(
    db: sqlite3.Connection, event: Event, plan: wire.EventSettings, zone: tzinfo | None
) -> str:
    """Replace a knockout's teams with the top of the standings that `plan.seeds_from` names.

    They are entered in order of rank, and individuals get their neighbours as partners. Returns a
    remark if the last to qualify is level with someone who does not, and otherwise nothing.
    """
    if event.format != "knockout":
        raise EventError("Only a knockout is seeded. Give it --format knockout.")
    if event.rounds:
        raise EventError(f"{event.name} has been drawn, so its seeds stay.")
    source = _source(db, plan, zone)
    top = _how_many(event, source, plan.top)
    people = [
        Member(person, name, "guest")
        for row in source.rows[:top]
        for person, name in zip(row.people, row.players, strict=True)
    ]
    qualified = {person.id for person in people}
    # Only the substitutes stay, unless they have qualified to play.
    event.entries = [
        entry for entry in event.entries if entry.team is None and entry.person not in qualified
    ]
    for first in range(0, len(people), event.team_size):
        entries.enter_team(event, people[first : first + event.team_size])
    used_real_cards = {
        entry.person: entry.real_cards for night in source.nights for entry in night.entries
    }
    for entry in event.entries:
        entry.real_cards = used_real_cards.get(entry.person, entry.real_cards)
    event.seeded_from = f"the top {top} of {source.description}"
    return _remark_on_tie(source.rows, top)


def _remark_on_tie(rows: list[StandingsRow], top: int) -> str:
    """Name the entrants who are level with the last to qualify, but are out."""
    last = rows[top - 1]
    unlucky = [" & ".join(row.players) for row in rows[top:] if row.rank == last.rank]
    if not unlucky:
        return ""
    if unnamed := unlucky[_MOST_NAMED:]:
        unlucky[_MOST_NAMED:] = [counted(len(unnamed), "other")]
    return f" Level with {listed(last.players)} for the last place, but out: {listed(unlucky)}."


def _how_many(event: Event, source: _Source, wanted: int) -> int:
    """Return how many rows qualify: `wanted`, or with 0 as many as make whole teams.

    Raises `EventError` unless they make two whole teams or more.
    """
    rows = source.rows
    row_size = len(rows[0].people) if rows else 1
    if row_size not in (1, event.team_size) or any(len(row.people) != row_size for row in rows):
        raise EventError(
            f"The teams in {source.description} are not of the size that these rules need."
        )
    rows_per_team = event.team_size // row_size
    fewest = 2 * rows_per_team
    top = wanted or len(rows) - len(rows) % rows_per_team
    if max(top, fewest) > len(rows):
        found = counted(len(rows), "player" if row_size == 1 else "team")
        raise EventError(f"There are results for only {found} in {source.description}.")
    if top % rows_per_team or top < fewest:
        raise EventError(f"The top {top} do not make two or more teams of {event.team_size}.")
    return top


def _source(db: sqlite3.Connection, plan: wire.EventSettings, zone: tzinfo | None) -> _Source:
    """Find the standings that `plan.seeds_from` names.

    `event-N` means that one event. A name means its series in this season, or else in the last
    season that had one.
    """
    named = stored.get(db, stored.number_of(db, plan.seeds_from, finished=True))
    nights = []
    if not stored.EVENT_NUMBER_PATTERN.fullmatch(plan.seeds_from.strip()):
        nights = stored.series(db, named.name, ladder.seasons(db)[-1].id)
        nights = nights or stored.series(db, named.name, named.season)
    if len(nights) > 1:
        return _Source(f"the total of {named.name}", nights, [*total(nights, plan.best).rows])
    night = nights[0] if nights else named
    # Leaving a night early is not leaving the season, but withdrawing from a league is.
    withdrawn = set()
    if night.format == "league":
        withdrawn = {entry.person for entry in night.entries if entry.status == "out"}
    rows = [row for row in standings(night) if row.took_part and withdrawn.isdisjoint(row.people)]
    return _Source(f"{night.name}, {day_words(night.when, zone)}", [night], rows)
