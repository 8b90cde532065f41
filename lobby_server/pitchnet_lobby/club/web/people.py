"""One member's season: their rating, their nights, their games and their partners."""

import sqlite3
from collections import Counter
from datetime import tzinfo
from typing import NamedTuple

from pitchnet.wire.hall import LadderStanding, ranked
from pitchnet_lobby.club import ladder
from pitchnet_lobby.club.events import stored
from pitchnet_lobby.club.events.model import NIGHT_SECONDS, Event, Numbered
from pitchnet_lobby.club.events.standings import Row
from pitchnet_lobby.club.members import Member
from pitchnet_lobby.club.web import boards, games
from pitchnet_lobby.club.web.chart import Chart, rating_chart
from pitchnet_lobby.club.web.matches import MatchRow, NamedPerson, fixture_match, people_of
from pitchnet_lobby.club.web.paging import Paged, paged


class Night(NamedTuple):
    """An event, and the member's line in its standings."""

    event: Event
    row: Row
    entrants: int


class Appointment(NamedTuple):
    """An unfinished event in which the member plays, and their next fixture if it is drawn."""

    event: Event
    match: MatchRow | None
    night: int


class Partnership(NamedTuple):
    """How the member has done with one partner."""

    partner: NamedPerson
    games: int
    wins: int


class Profile(NamedTuple):
    """A member's page. `rank` and `standing` are theirs on the ladder, if they are on it."""

    person: Member
    season: ladder.Season
    seasons: list[ladder.Season]
    rank: int
    standing: LadderStanding | None
    chart: Chart | None
    coming: list[Appointment]
    nights: list[Night]
    partners: list[Partnership]
    matches: Paged[MatchRow]


def profile(
    db: sqlite3.Connection,
    person: Member,
    season_id: int | None,
    page: int,
    zone: tzinfo | None,
    now: float,
) -> Profile | None:
    """Gather a season, by default their latest. Someone who has never taken part has no page."""
    seasons = _seasons_of(db, person.id)
    wanted = [season for season in seasons if season_id in (None, season.id)]
    if not wanted:
        return None
    season = wanted[-1]
    events = stored.of_person(db, person.id, season.id)
    results = [
        (event, numbered)
        for event in events
        for numbered in event.fixtures()
        if numbered.fixture.result and person.id in numbered.fixture.players
    ]
    if (matches := _matches(db, person.id, season, results, page)) is None:
        return None
    on_ladder = (it for it in ranked(ladder.standings(db, season)) if it[1].name == person.name)
    rank, standing = next(on_ladder, (0, None))
    history = ladder.rating_history(db, season.id, person.id)
    return Profile(
        person,
        season,
        seasons,
        rank,
        standing,
        rating_chart(history) if standing and history else None,
        _appointments(db, person.id, zone, now),
        _nights(events, person.id),
        _partners(db, person.id, season, results),
        matches,
    )


def _seasons_of(db: sqlite3.Connection, person: int) -> list[ladder.Season]:
    rows = db.execute(
        "SELECT season FROM seats JOIN games ON id = game WHERE player = :person"
        " UNION SELECT season FROM event_people JOIN events ON id = event WHERE person = :person",
        {"person": person},
    )
    theirs = {season for (season,) in rows}
    return [season for season in ladder.seasons(db) if season.id in theirs]


def _appointments(
    db: sqlite3.Connection, person: int, zone: tzinfo | None, now: float
) -> list[Appointment]:
    appointments = []
    for event in stored.listed_events(db, 0):
        entry = event.entry(person)
        if entry is None or entry.status == "out":
            continue
        planned = boards.with_planned_rounds(event, zone)
        to_play = [
            Appointment(event, fixture_match(planned, it), planned.rounds[it.round - 1].night)
            for it in planned.fixtures()
            if person in it.fixture.players and it.fixture.result is None
        ]
        # A game that was put off comes after those that have a night ahead.
        to_play.sort(key=lambda it: 0 < it.night <= now - NIGHT_SECONDS)
        if to_play or event.state == "signing-up":
            appointments.append(to_play[0] if to_play else Appointment(event, None, event.when))
    return sorted(appointments, key=lambda appointment: appointment.night)


def _nights(events: list[Event], person: int) -> list[Night]:
    nights = []
    for event in reversed(events):
        rows = boards.ranked_rows(event)
        nights += [Night(event, row, len(rows)) for row in rows if person in row.people]
    return nights


def _matches(
    db: sqlite3.Connection,
    person: int,
    season: ladder.Season,
    results: list[tuple[Event, Numbered]],
    page: int,
) -> Paged[MatchRow] | None:
    """List their games, the latest first: those with a record, and those of real cards too."""
    query = "SELECT time, id FROM seats JOIN games ON id = game WHERE player = ? AND season = ?"
    dated: list[tuple[int, int | MatchRow]] = db.execute(query, (person, season.id)).fetchall()
    recorded_at = {game: time for time, game in dated}
    # A game with no record has only its night's time, so it follows that night's earlier rounds.
    reached: dict[tuple[int, int], int] = {}
    for event, numbered in results:
        night = (event.id, event.rounds[numbered.round - 1].night)
        if numbered.fixture.result and numbered.fixture.result.game:
            reached[night] = recorded_at.get(numbered.fixture.result.game, 0)
        else:
            match = fixture_match(event, numbered)
            dated.append((max(match.time, reached.get(night, 0)), match))
    dated.sort(key=lambda pair: pair[0])
    if (shown := paged(dated[::-1], page, games.GAMES_PER_PAGE)) is None:
        return None
    matches = [
        game if isinstance(game, MatchRow) else games.counted_match(db, game)
        for _, game in shown.items
    ]
    return Paged(matches, page, shown.pages)


def _partners(
    db: sqlite3.Connection,
    person: int,
    season: ladder.Season,
    results: list[tuple[Event, Numbered]],
) -> list[Partnership]:
    played: Counter[NamedPerson] = Counter()
    won: Counter[NamedPerson] = Counter()
    recorded = db.execute(
        "SELECT players.id, name, count(*), sum(me.won) FROM seats me"
        " JOIN games ON games.id = me.game"
        " JOIN seats mate ON mate.game = me.game AND mate.side = me.side AND mate.seat != me.seat"
        " JOIN players ON players.id = mate.player"
        " WHERE me.player = ? AND season = ? AND me.game NOT IN (SELECT game FROM voids)"
        " GROUP BY players.id",
        (person, season.id),
    )
    for partner, name, count, wins in recorded:
        played[NamedPerson(partner, name)] = count
        won[NamedPerson(partner, name)] = wins
    for event, (_, _, fixture) in results:
        if fixture.result and fixture.result.how in ("set", "real-cards"):
            side = event.rules.side_of(fixture.players.index(person))
            for partner in people_of(event, set(event.sides_of(fixture)[side]) - {person}):
                played[partner] += 1
                won[partner] += side == fixture.result.winner
    partnerships = (Partnership(partner, played[partner], won[partner]) for partner in played)
    return sorted(partnerships, key=lambda it: (-it.games, -it.wins, it.partner.name))
