"""A season of the ladder: its standings and its latest games."""

import sqlite3
from datetime import tzinfo
from html import escape
from typing import Final

from pitchnet.wire.hall import RatedGame, Standing, ranked
from pitchnet_lobby.club.ladder import Season, recent_games, seasons, standings, voided_games
from pitchnet_lobby.club.pages.html import names, number_cells, number_heads, table
from pitchnet_lobby.club.times import day_and_time

RECENT_GAMES: Final = 30
MAX_STANDINGS: Final = 1000


def season_section(db: sqlite3.Connection, season: Season, zone: tzinfo | None) -> str:
    heads = ("Rating", "Games", "Wins", "For", "Against")
    players = table(
        f"{number_heads('#')}<th>Player{number_heads(*heads)}",
        (_standing(rank, row) for rank, row in ranked(standings(db, season, MAX_STANDINGS))),
    )
    games = table(
        f"<th>Won<th>Lost{number_heads('Score')}",
        (_game(game, zone) for game in recent_games(db, season, RECENT_GAMES)),
    )
    voided = "".join(
        f'<p><a href="game-{game}">Game {game}</a> is void: {escape(reason)}</p>'
        for game, reason in voided_games(db, season, RECENT_GAMES)
    )
    links = [f'<a href="season-{season.id}.csv" download>Standings as CSV</a>']
    links += [
        f'<a href="season-{it.id}">{escape(it.name)}</a>' for it in seasons(db) if it != season
    ]
    return f"""<section><div class="columns">
<div><h2>Standings: {escape(season.name)}</h2>
{players}</div>
<div><h2>Recent games</h2>
{games}{voided}</div></div>
<footer><p>{" · ".join(links)}</p>
<p>Everyone starts a season at 1000. A game counts once its signed record has verified.</p></footer>
</section>"""


def _standing(rank: int, row: Standing) -> str:
    figures = number_cells(row.rating, row.games, row.wins, row.points, row.against)
    return f"{number_cells(rank)}<td>{names([row.name])}{figures}"


def _game(game: RatedGame, zone: tzinfo | None) -> str:
    lost = [side for side in range(len(game.sides)) if side not in game.winners]
    winners, losers = (
        ", ".join(names(game.sides[side]) for side in sides) for sides in (game.winners, lost)
    )
    scores = " : ".join(str(game.scores[side]) for side in (*game.winners, *lost))
    how = f" <small>{game.how_won}</small>" if game.how_won else ""
    when = f"<small><time>{day_and_time(game.time, zone)}</time></small>"
    link = f'<a href="game-{game.number}">{scores}</a>'
    return f"<td>{winners or 'Nobody'}{when}<td>{losers}{how}{number_cells(link)}"
