"""Gathers what a member's web page shows of a season: rating, events, games and partners."""

import sqlite3
from collections import Counter
from datetime import tzinfo
from typing import NamedTuple

from pitchnet.wire.hall import LadderStanding, with_ranks
from pitchnet_lobby.club import ladder
from pitchnet_lobby.club.events import stored
from pitchnet_lobby.club.events.model import NIGHT_SECONDS, Event, NumberedFixture
from pitchnet_lobby.club.events.standings import StandingsRow
from pitchnet_lobby.club.members import Member
from pitchnet_lobby.club.web import boards, games
from pitchnet_lobby.club.web.chart import Chart, rating_chart
from pitchnet_lobby.club.web.matches import MatchRow, NamedPerson, fixture_match, people_of
from pitchnet_lobby.club.web.paging import Paged, paged


class EventPlacing(NamedTuple):
    """An event that the member played in, their row of its standings, and how many rows it has."""

    event: Event
    row: StandingsRow
    entrants: int


class NextGame(NamedTuple):
    """An unfinished event in which the member plays, and their next fixture if it is drawn."""

    event: Event
    match: MatchRow | None
    night: int
    """When that is due, in seconds since 1970, or 0."""


class Partnership(NamedTuple):
    """How many games the member has played and won with one partner."""

    partner: NamedPerson
    games: int
    wins: int


class Profile(NamedTuple):
    """All that a member's page shows for one season."""

    person: Member
    season: ladder.Season
    seasons: list[ladder.Season]
    """Every season in which they took part."""
    rank: int
    """Their rank on the ladder. If they are not on it, this is 0 and `standing` is None."""
    standing: LadderStanding | None
    chart: Chart | None
    coming: list[NextGame]
    placings: list[EventPlacing]
    partners: list[Partnership]
    matches: Paged[MatchRow]


def profile_of(
    db: sqlite3.Connection,
    person: Member,
    season_id: int | None,
    page: int,
    zone: tzinfo | None,
    now: float,
) -> Profile | None:
    """Gather a member's season, by default their latest, with one page of their games.

    Return None if they took no part in that season, or if there is no such page.
    """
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
    matches = _matches(db, person.id, season, results, page)
    if matches is None:
        return None
    rank, standing = _place_on_ladder(db, season, person)
    history = ladder.rating_history(db, season.id, person.id)
    return Profile(
        person=person,
        season=season,
        seasons=seasons,
        rank=rank,
        standing=standing,
        chart=rating_chart(history) if standing and history else None,
        coming=_next_games(db, person.id, zone, now),
        placings=_placings(events, person.id),
        partners=_partners(db, person.id, season, results),
        matches=matches,
    )


def _place_on_ladder(
    db: sqlite3.Connection, season: ladder.Season, person: Member
) -> tuple[int, LadderStanding | None]:
    for rank, standing in with_ranks(ladder.standings(db, season)):
        if standing.name == person.name:
            return rank, standing
    return 0, None


def _seasons_of(db: sqlite3.Connection, person: int) -> list[ladder.Season]:
    rows = db.execute(
        "SELECT season FROM seats JOIN games ON id = game WHERE player = :person"
        " UNION SELECT season FROM event_people JOIN events ON id = event WHERE person = :person",
        {"person": person},
    )
    theirs = {season for (season,) in rows}
    return [season for season in ladder.seasons(db) if season.id in theirs]


def _next_games(
    db: sqlite3.Connection, person: int, zone: tzinfo | None, now: float
) -> list[NextGame]:
    next_games = []
    for event in stored.listed_events(db, finished=0):
        entry = event.entry(person)
        if entry is None or entry.status == "out":
            continue
        planned = boards.with_planned_rounds(event, zone)
        to_play = []
        for numbered in planned.fixtures():
            if person in numbered.fixture.players and numbered.fixture.result is None:
                night = planned.rounds[numbered.round - 1].night
                to_play.append(NextGame(event, fixture_match(planned, numbered), night))
        # A game that was put off comes after those that have a night ahead.
        to_play.sort(key=lambda game: 0 < game.night <= now - NIGHT_SECONDS)
        if to_play:
            next_games.append(to_play[0])
        elif event.state == "signing-up":
            next_games.append(NextGame(event, None, event.when))
    return sorted(next_games, key=lambda next_game: next_game.night)


def _placings(events: list[Event], person: int) -> list[EventPlacing]:
    placings = []
    for event in reversed(events):
        rows = boards.ranked_rows(event)
        placings += [EventPlacing(event, row, len(rows)) for row in rows if person in row.people]
    return placings


def _matches(
    db: sqlite3.Connection,
    person: int,
    season: ladder.Season,
    results: list[tuple[Event, NumberedFixture]],
    page: int,
) -> Paged[MatchRow] | None:
    """Return a page of the member's games, the latest first, with or without a record.

    `results` are the member's finished fixtures in the season's events.
    """
    query = "SELECT time, id FROM seats JOIN games ON id = game WHERE player = ? AND season = ?"
    dated: list[tuple[int, int | MatchRow]] = db.execute(query, (person, season.id)).fetchall()
    recorded_at = {game: time for time, game in dated}
    # A game with no record has only its night's time, so it follows that night's earlier rounds.
    last_recorded_at: dict[tuple[int, int], int] = {}
    for event, numbered in results:
        night = (event.id, event.rounds[numbered.round - 1].night)
        if numbered.fixture.result and numbered.fixture.result.game:
            last_recorded_at[night] = recorded_at.get(numbered.fixture.result.game, 0)
        else:
            match = fixture_match(event, numbered)
            dated.append((max(match.time, last_recorded_at.get(night, 0)), match))
    dated.sort(key=lambda pair: pair[0])
    shown = paged(dated[::-1], page, games.GAMES_PER_PAGE)
    if shown is None:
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
    results: list[tuple[Event, NumberedFixture]],
) -> list[Partnership]:
    """Count games and wins with each partner, from records and from results that were typed in."""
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
                if side == fixture.result.winner:
                    won[partner] += 1
    partnerships = (Partnership(partner, played[partner], won[partner]) for partner in played)
    return sorted(partnerships, key=lambda pair: (-pair.games, -pair.wins, pair.partner.name))
