"""Gathers what the club's site shows of an event: its rounds, standings, entrants and bracket."""

from collections import defaultdict
from datetime import tzinfo
from typing import Final, NamedTuple

from msgspec.structs import replace

from pitchnet_lobby.club.events import knockout, league, wording
from pitchnet_lobby.club.events.model import NIGHT_SECONDS, Event, NumberedFixture, Round
from pitchnet_lobby.club.events.standings import StandingsRow, standings
from pitchnet_lobby.club.web.matches import MatchRow, NamedPerson, Side, fixture_match, people_of
from pitchnet_lobby.club.web.paging import Paged, paged

_TABLES_PER_PAGE: Final = 80


class ShownRound(NamedTuple):
    """One round, with a match for each table, and the people who have no table."""

    number: int
    name: str
    night: int
    """When a league's round is due, in seconds since 1970, or 0."""
    matches: list[MatchRow]
    sitting_out: list[NamedPerson]


class BracketRow(NamedTuple):
    """One tie in a knockout's bracket. A side that is not yet known, or is a bye, has no people."""

    match: MatchRow
    seeds: list[int | None]
    """Each side's seed, if that side is known."""


class Board(NamedTuple):
    """The present state of one event, for its own page and for the front page."""

    event: Event
    round: ShownRound | None
    """The round that is being played or is next, or the last one. It is None before any draw."""
    postponed: list[MatchRow]
    """A league's open fixtures from before `round`."""
    rows: list[StandingsRow]
    """The standings. They are empty until there is a result, since everyone would be first."""
    ranking_rule: str
    """How the standings are ordered, in words."""
    entrants: list[list[NamedPerson]]
    """The people of each team. In a mixer each player is a team."""
    substitutes: list[NamedPerson]
    bracket: dict[str, list[BracketRow]]
    """A knockout's ties, by the name of their round. It is empty for other formats."""
    winners: list[list[NamedPerson]]
    """The teams in first place, once the event has finished."""


class EventRow(NamedTuple):
    """One line in a list of events, with the number of entrants and any winners."""

    event: Event
    entrants: int
    winners: list[list[NamedPerson]]


def with_planned_rounds(event: Event, zone: tzinfo | None) -> Event:
    """Return a league that has yet to start with the fixtures that it would get now.

    Any other event is returned as it is.
    """
    if event.format != "league" or event.state != "signing-up":
        return event
    return replace(event, rounds=league.planned_rounds(event, zone))


def board_of(event: Event, zone: tzinfo | None, now: float) -> Board:
    """Gather the present state of an event."""
    rows = ranked_rows(event)
    _note_corrections(event, rows)
    planned = with_planned_rounds(event, zone)
    number = _current_round(planned, now)
    teams = event.teams().values()
    postponed = [numbered for numbered in event.open_fixtures() if numbered.round < number]
    substitutes = [entry for entry in event.entries if entry.team is None and entry.status != "out"]
    return Board(
        event=event,
        round=_shown_round(planned, number) if number else None,
        postponed=[fixture_match(event, numbered) for numbered in postponed],
        rows=rows,
        ranking_rule=wording.ranking_rule(event),
        entrants=[people_of(event, (entry.person for entry in team)) for team in teams],
        substitutes=people_of(event, (entry.person for entry in substitutes)),
        bracket=_bracket(event) if event.format == "knockout" else {},
        winners=_winners(event, rows),
    )


def event_row(event: Event) -> EventRow:
    """Sum up an event for a list."""
    return EventRow(event, len(event.teams()), _winners(event, ranked_rows(event)))


def ranked_rows(event: Event) -> list[StandingsRow]:
    """Return an event's standings, or an empty list while no game has a result."""
    has_results = any(numbered.fixture.result for numbered in event.fixtures())
    return standings(event) if has_results else []


def rounds_page(event: Event, zone: tzinfo | None, page: int) -> Paged[ShownRound] | None:
    """Return one page of an event's rounds, or None if there is no such page."""
    event = with_planned_rounds(event, zone)
    most_tables = max((len(round_.tables) for round_ in event.rounds), default=0)
    size = max(1, _TABLES_PER_PAGE // (most_tables or 1))
    numbers = paged(range(1, len(event.rounds) + 1), page, size)
    if numbers is None:
        return None
    return Paged([_shown_round(event, number) for number in numbers.items], page, numbers.pages)


def _current_round(event: Event, now: float) -> int:
    """Choose the round to show. In a league, a game that was put off does not hold it back."""
    if event.format != "league" or event.state == "finished":
        return len(event.rounds)
    for number, round_ in enumerate(event.rounds, 1):
        if round_.is_tonight(now):
            return number
    for number, round_ in enumerate(event.rounds, 1):
        if not _is_past(round_, now):
            return number
    return len(event.rounds)


def _is_past(round_: Round, now: float) -> bool:
    """Return whether a league has moved on from a round, though some games may be unplayed."""
    if round_.night:
        return round_.is_complete or round_.night + NIGHT_SECONDS <= now
    played = [fixture for fixture in round_.tables if fixture.result is not None]
    is_half_played = 2 * len(played) >= len(round_.tables)
    has_open_table = any(fixture.code and not fixture.result for fixture in round_.tables)
    return is_half_played and not has_open_table


def _shown_round(event: Event, number: int) -> ShownRound:
    round_ = event.rounds[number - 1]
    tables = enumerate(round_.tables, 1)
    return ShownRound(
        number,
        wording.round_name(event, number),
        round_.night,
        [
            fixture_match(event, NumberedFixture(number, table, fixture))
            for table, fixture in tables
        ],
        people_of(event, round_.sitting_out),
    )


def _note_corrections(event: Event, rows: list[StandingsRow]) -> None:
    """Add a note to each row with a score that an organiser set, since that moves the ranks."""
    notes = defaultdict(list)
    for number, _, fixture in event.fixtures():
        result = fixture.result
        if result and result.reason and result.how in ("set", "real-cards"):
            for entrant in fixture.players if event.format == "mixer" else fixture.teams:
                notes[entrant].append(f"Round {number}: set by the organiser")
    for row in rows:
        row.notes += notes[row.people[0] if event.format == "mixer" else row.team]


def _winners(event: Event, rows: list[StandingsRow]) -> list[list[NamedPerson]]:
    if event.state != "finished":
        return []
    return [people_of(event, row.people) for row in rows if row.rank == 1 and row.took_part]


def _bracket(event: Event) -> dict[str, list[BracketRow]]:
    teams = event.teams()
    seeds = {team: seed for seed, team in enumerate(knockout.seeds(event), 1)}
    numbered_by_fixture = {id(numbered.fixture): numbered for numbered in event.fixtures()}

    def side(team: int | None) -> Side:
        return Side(people_of(event, (entry.person for entry in teams[team]) if team else ()))

    def bracket_row(tie: knockout.BracketTie, number: int) -> BracketRow:
        if tie.fixture:
            match = fixture_match(event, numbered_by_fixture[id(tie.fixture)])
        else:
            is_bye = number == 1 and tie.teams[1] is None
            match = MatchRow(
                [side(team) for team in tie.teams], time=0, state="bye" if is_bye else ""
            )
        return BracketRow(match, [seeds[team] if team else None for team in tie.teams])

    return {
        wording.round_name(event, number): [bracket_row(tie, number) for tie in ties]
        for number, ties in enumerate(knockout.bracket(event), 1)
    }
