"""Filling a knockout with the best of a series, or of one event."""

import sqlite3
from datetime import tzinfo
from typing import Final, NamedTuple

from pitchnet.wire import events as wire
from pitchnet.wording.text import counted, listed
from pitchnet_lobby.club import ladder
from pitchnet_lobby.club.events import entries, stored
from pitchnet_lobby.club.events.model import Event, EventError
from pitchnet_lobby.club.events.series import total
from pitchnet_lobby.club.events.standings import Row, standings
from pitchnet_lobby.club.members import Member
from pitchnet_lobby.club.times import day_words

_MOST_NAMED: Final = 4


class _Source(NamedTuple):
    """Standings to seed from: their name in a sentence, the events behind them, and their rows."""

    words: str
    nights: list[Event]
    rows: list[Row]


def seed(
    db: sqlite3.Connection, event: Event, plan: wire.EventSettings, zone: tzinfo | None
) -> str:
    """Enter the top of some standings in their order, with neighbours as partners.

    Gives a remark if the last to qualify is level with someone who does not.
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
    event.entries = [it for it in event.entries if it.team is None and it.person not in qualified]
    for first in range(0, len(people), event.team_size):
        entries.enter_team(event, people[first : first + event.team_size])
    real_cards = {it.person: it.real_cards for night in source.nights for it in night.entries}
    for entry in event.entries:
        entry.real_cards = real_cards.get(entry.person, entry.real_cards)
    event.seeded_from = f"the top {top} of {source.words}"
    last = source.rows[top - 1]
    unlucky = [" & ".join(row.players) for row in source.rows[top:] if row.rank == last.rank]
    if not unlucky:
        return ""
    if unnamed := unlucky[_MOST_NAMED:]:
        unlucky[_MOST_NAMED:] = [counted(len(unnamed), "other")]
    return f" Level with {listed(last.players)} for the last place, but out: {listed(unlucky)}."


def _how_many(event: Event, source: _Source, wanted: int) -> int:
    """Give the number of rows that qualify. They must make two whole teams or more."""
    rows = source.rows
    size = len(rows[0].people) if rows else 1
    if size not in (1, event.team_size) or any(len(row.people) != size for row in rows):
        raise EventError(f"The teams in {source.words} are not of the size that these rules need.")
    per_team = event.team_size // size
    top = wanted or len(rows) - len(rows) % per_team
    if max(top, 2 * per_team) > len(rows):
        found = counted(len(rows), "player" if size == 1 else "team")
        raise EventError(f"There are results for only {found} in {source.words}.")
    if top % per_team or top < 2 * per_team:
        raise EventError(f"The top {top} do not make two or more teams of {event.team_size}.")
    return top


def _source(db: sqlite3.Connection, plan: wire.EventSettings, zone: tzinfo | None) -> _Source:
    """A name means its series in this season, or else in the last season that had one."""
    named = stored.get(db, stored.number_of(db, plan.seeds_from, finished=True))
    nights = []
    if not stored.NUMBERED.fullmatch(plan.seeds_from.strip()):
        nights = stored.series(db, named.name, ladder.seasons(db)[-1].id)
        nights = nights or stored.series(db, named.name, named.season)
    if len(nights) > 1:
        return _Source(f"the total of {named.name}", nights, [*total(nights, plan.best).rows])
    night = nights[0] if nights else named
    # Leaving a night early is not leaving the season, but withdrawing from a league is.
    left = {it.person for it in night.entries if it.status == "out" and night.format == "league"}
    rows = [row for row in standings(night) if row.took_part and left.isdisjoint(row.people)]
    return _Source(f"{night.name}, {day_words(night.when, zone)}", [night], rows)
