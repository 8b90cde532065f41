"""Turning an event into the messages that all of its followers get: summary, standings and tables.

What differs from one player to the next is in `places.py`.
"""

from collections.abc import Iterable
from datetime import tzinfo

from pitchnet.wire import events as wire
from pitchnet_lobby.club.events import wording
from pitchnet_lobby.club.events.model import WITHDREW, Event, NumberedFixture
from pitchnet_lobby.club.events.standings import StandingsRow, standings
from pitchnet_lobby.club.times import day_words


def summary(event: Event, zone: tzinfo | None) -> wire.EventSummary:
    """Describe an event for a list or a heading, with its times in the club's time zone."""
    return wire.EventSummary(
        id=event.id,
        name=event.name,
        format=event.format,
        state=event.state,
        team_size=event.team_size,
        status=wording.status(event, zone),
        about=wording.about(event),
        day=day_words(event.when, zone),
    )


def as_placings(rows: Iterable[StandingsRow]) -> tuple[wire.Placing, ...]:
    """Convert rows of standings to their form on the wire."""
    return tuple(
        wire.Placing(
            rank=row.rank,
            players=row.players,
            games=row.games,
            wins=float(row.wins),
            points=float(row.points),
            against=float(row.against),
        )
        for row in rows
    )


def placings(event: Event) -> wire.Placings:
    """Return the message that carries an event's standings."""
    return wire.Placings(event.id, as_placings(standings(event)))


def current_fixtures(event: Event, now: float) -> list[NumberedFixture]:
    """List the fixtures of the current round, and those of other rounds whose tables are open."""
    current_round = _current_round(event, now)
    fixtures = []
    for numbered in event.fixtures():
        is_table_open = numbered.fixture.code and not numbered.fixture.result
        if numbered.round == current_round or is_table_open:
            fixtures.append(numbered)
    return fixtures


def _current_round(event: Event, now: float) -> int:
    """Return tonight's league round, or else the first with a game to play, or else the last."""
    for number, round_ in enumerate(event.rounds, 1):
        if round_.is_tonight(now):
            return number
    open_fixtures = event.open_fixtures()
    return open_fixtures[0].round if open_fixtures else len(event.rounds)


def table_news(event: Event, numbered: NumberedFixture, status: str = "") -> wire.TableNews:
    """Describe one fixture. A `status` replaces its usual score or words of progress."""
    fixture = numbered.fixture
    is_on = fixture.began and not fixture.result and event.state == "playing"
    return wire.TableNews(
        numbered.round,
        numbered.table,
        tuple(tuple(event.names_of(side)) for side in event.sides_of(fixture)),
        status or wording.outcome(event, fixture),
        over=fixture.result is not None,
        watch=fixture.code if is_on else "",
        real_cards=event.needs_real_cards(fixture),
        withdrawn=fixture.result is not None and fixture.result.deed == WITHDREW,
    )


def round_news(event: Event, zone: tzinfo | None, now: float) -> wire.RoundNews:
    """Return the message that carries an event's summary and its current fixtures."""
    tables = (table_news(event, numbered) for numbered in current_fixtures(event, now))
    return wire.RoundNews(summary(event, zone), tuple(tables))
