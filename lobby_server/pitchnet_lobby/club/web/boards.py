"""An event as the page shows it: the round that matters now, the standings and the bracket."""

from collections import defaultdict
from datetime import tzinfo
from typing import Final, NamedTuple

from msgspec.structs import replace

from pitchnet_lobby.club.events import knockout, league, wording
from pitchnet_lobby.club.events.model import NIGHT_SECONDS, Event, Numbered
from pitchnet_lobby.club.events.standings import Row, standings
from pitchnet_lobby.club.web.matches import MatchRow, NamedPerson, Side, fixture_match, people_of
from pitchnet_lobby.club.web.paging import Paged, paged

_TABLES_PER_PAGE: Final = 80


class ShownRound(NamedTuple):
    """One round's tables, and who has none."""

    number: int
    name: str
    night: int
    matches: list[MatchRow]
    sitting_out: list[NamedPerson]


class BracketRow(NamedTuple):
    """A place in a bracket. A side that is not yet known, or is a bye, has no people."""

    match: MatchRow
    seeds: list[int | None]


class Board(NamedTuple):
    """All that a room needs to know about an event."""

    event: Event
    round: ShownRound | None
    postponed: list[MatchRow]
    """A league's open fixtures from before `round`."""
    rows: list[Row]
    """Empty until someone has a result, since everyone would be first."""
    rule: str
    entrants: list[list[NamedPerson]]
    substitutes: list[NamedPerson]
    bracket: dict[str, list[BracketRow]]
    winners: list[list[NamedPerson]]


class EventRow(NamedTuple):
    """An event's line in a list."""

    event: Event
    entrants: int
    winners: list[list[NamedPerson]]


def with_planned_rounds(event: Event, zone: tzinfo | None) -> Event:
    """Give a league that has yet to start the fixtures that it would get now."""
    if event.format != "league" or event.state != "signing-up":
        return event
    return replace(event, rounds=league.planned_rounds(event, zone))


def board(event: Event, zone: tzinfo | None, now: float) -> Board:
    rows = ranked_rows(event)
    _note_corrections(event, rows)
    planned = with_planned_rounds(event, zone)
    number = _current_round(planned, now)
    teams = event.teams().values()
    standing_by = (it.person for it in event.entries if it.team is None and it.status != "out")
    return Board(
        event,
        _shown_round(planned, number) if number else None,
        [fixture_match(event, it) for it in event.open_fixtures() if it.round < number],
        rows,
        wording.ranking_rule(event),
        [people_of(event, (entry.person for entry in team)) for team in teams],
        people_of(event, standing_by),
        _bracket(event) if event.format == "knockout" else {},
        _winners(event, rows),
    )


def summary(event: Event) -> EventRow:
    return EventRow(event, len(event.teams()), _winners(event, ranked_rows(event)))


def ranked_rows(event: Event) -> list[Row]:
    """Give the standings, or nothing while no game has a result."""
    return standings(event) if any(it.fixture.result for it in event.fixtures()) else []


def rounds_page(event: Event, zone: tzinfo | None, page: int) -> Paged[ShownRound] | None:
    event = with_planned_rounds(event, zone)
    most_tables = max((len(round_.tables) for round_ in event.rounds), default=0)
    size = max(1, _TABLES_PER_PAGE // (most_tables or 1))
    if (numbers := paged(range(1, len(event.rounds) + 1), page, size)) is None:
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
        if round_.night:
            is_over = round_.is_complete or round_.night + NIGHT_SECONDS <= now
        else:
            played = sum(fixture.result is not None for fixture in round_.tables)
            is_over = 2 * played >= len(round_.tables) and not any(
                fixture.code and not fixture.result for fixture in round_.tables
            )
        if not is_over:
            return number
    return len(event.rounds)


def _shown_round(event: Event, number: int) -> ShownRound:
    round_ = event.rounds[number - 1]
    tables = enumerate(round_.tables, 1)
    return ShownRound(
        number,
        wording.round_name(event, number),
        round_.night,
        [fixture_match(event, Numbered(number, table, fixture)) for table, fixture in tables],
        people_of(event, round_.sitting_out),
    )


def _note_corrections(event: Event, rows: list[Row]) -> None:
    """Say beside an entrant that an organiser set one of their scores, which moves ranks."""
    notes = defaultdict(list)
    for number, _, fixture in event.fixtures():
        result = fixture.result
        if result and result.reason and result.how in ("set", "real-cards"):
            for entrant in fixture.players if event.format == "mixer" else fixture.teams:
                notes[entrant].append(f"Round {number}: set by the organiser")
    for row in rows:
        row.notes += notes[row.people[0] if event.format == "mixer" else row.team]


def _winners(event: Event, rows: list[Row]) -> list[list[NamedPerson]]:
    if event.state != "finished":
        return []
    return [people_of(event, row.people) for row in rows if row.rank == 1 and row.took_part]


def _bracket(event: Event) -> dict[str, list[BracketRow]]:
    teams = event.teams()
    seeds = {team: seed for seed, team in enumerate(knockout.seeds(event), 1)}
    places = {id(numbered.fixture): numbered for numbered in event.fixtures()}

    def side(team: int | None) -> Side:
        return Side(people_of(event, (entry.person for entry in teams[team]) if team else ()))

    def shown(tie: knockout.BracketTie, number: int) -> BracketRow:
        if tie.fixture:
            match = fixture_match(event, places[id(tie.fixture)])
        else:
            is_bye = number == 1 and tie.teams[1] is None
            match = MatchRow([side(team) for team in tie.teams], 0, "bye" if is_bye else "")
        return BracketRow(match, [seeds[team] if team else None for team in tie.teams])

    return {
        wording.round_name(event, number): [shown(tie, number) for tie in ties]
        for number, ties in enumerate(knockout.bracket(event), 1)
    }
