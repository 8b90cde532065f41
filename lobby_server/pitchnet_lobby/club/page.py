"""The ladder's one web page. It has no script, and every word from outside is escaped."""

import sqlite3
import time
from collections.abc import Iterable
from html import escape
from typing import Final

from pitchnet.wire.hall import RatedGame, Standing
from pitchnet.wording.text import clean_text
from pitchnet_lobby.club.export import standings_csv
from pitchnet_lobby.club.ladder import Season, recent_games, seasons, standings
from pitchnet_lobby.settings import MAX_MOTD_CHARS, Settings

RECENT_GAMES: Final = 30
MAX_STANDINGS: Final = 1000

_STYLE: Final = """
:root { color-scheme: light dark; --felt: #17593a; --rule: #8884; --faint: #6b6b6b }
@media (prefers-color-scheme: dark) { :root { --faint: #a5a5a5 } }
body { font: 1rem/1.5 system-ui, sans-serif; margin: 0 }
header { background: var(--felt); color: #fff }
header > div, main { max-width: 44rem; margin: auto; padding: 1rem; overflow-wrap: anywhere }
h1, header p { margin: .25rem 0 }
h2 { font-size: 1.15rem; margin: 1.5rem 0 .25rem }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { padding: .4rem .5rem; text-align: left; border-bottom: 1px solid var(--rule) }
th, small, time, footer { color: var(--faint); font-size: .875rem; font-weight: normal }
th, .number { white-space: nowrap }
.number { text-align: right; width: 1% }
footer { margin-top: 1.5rem }
"""


def render(db: sqlite3.Connection, settings: Settings, path: str) -> tuple[str, str] | None:
    """The content type and the text, for `/`, `/season-N` and `/season-N.csv`."""
    known = seasons(db)
    for season in known:
        if path == f"/season-{season.id}" or (path == "/" and season == known[-1]):
            return "text/html; charset=utf-8", _page(db, settings, season, known)
        if path == f"/season-{season.id}.csv":
            # Without the mark, Excel reads accented names in the machine's old code page.
            return "text/csv; charset=utf-8", "\ufeff" + standings_csv(db, season)
    return None


def _page(db: sqlite3.Connection, settings: Settings, season: Season, known: list[Season]) -> str:
    club = escape(clean_text(settings.name) or "Pitch club")
    motd = escape(clean_text(settings.motd, MAX_MOTD_CHARS))
    ranked = enumerate(standings(db, season, MAX_STANDINGS), 1)
    table = _table(
        '<th class="number">#<th>Player<th class="number">Rating<th class="number">Games'
        '<th class="number">Wins',
        (_standing(rank, row) for rank, row in ranked),
    )
    games = _table(
        '<th>When (UTC)<th>Won<th>Lost<th class="number">Score',
        map(_game, recent_games(db, season, RECENT_GAMES)),
    )
    links = [f'<a href="season-{season.id}.csv" download>Standings as CSV</a>']
    links += [f'<a href="season-{it.id}">{escape(it.name)}</a>' for it in known if it != season]
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{club}: {escape(season.name)}</title>
<style>{_STYLE}</style>
<header><div><h1>♠ {club}</h1><p>{motd}</p></div></header>
<main>
<h2>Standings: {escape(season.name)}</h2>
{table}
<h2>Recent games</h2>
{games}
<footer><p>{" · ".join(links)}</p>
<p>Everyone starts a season at 1000. A game counts once its signed record has verified.</p></footer>
</main>
</html>
"""


def _table(heads: str, rows: Iterable[str]) -> str:
    body = "\n".join(f"<tr>{row}" for row in rows)
    return f"<table><thead><tr>{heads}<tbody>\n{body}</table>" if body else "<p>No games yet.</p>"


def _name(name: str) -> str:
    return f"<bdi>{escape(name)}</bdi>"


def _standing(rank: int, row: Standing) -> str:
    numbers = "".join(f'<td class="number">{it}' for it in (row.rating, row.games, row.wins))
    return f'<td class="number">{rank}<td>{_name(row.name)}{numbers}'


def _game(game: RatedGame) -> str:
    lost = [side for side in range(len(game.sides)) if side not in game.winners]
    names = [" &amp; ".join(map(_name, side)) for side in game.sides]
    winners, losers = (", ".join(names[side] for side in sides) for sides in (game.winners, lost))
    scores = " : ".join(str(game.scores[side]) for side in (*game.winners, *lost))
    how = f" <small>{game.how_won}</small>" if game.how_won else ""
    when = time.strftime("%Y-%m-%d %H:%M", time.gmtime(game.time))
    return f'<td><time>{when}</time><td>{winners}<td>{losers}{how}<td class="number">{scores}'
