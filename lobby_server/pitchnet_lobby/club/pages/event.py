"""An event: its tables and standings side by side, and every round below them."""

from collections.abc import Sequence
from datetime import tzinfo
from html import escape

from pitchnet.wording.standings import points_words
from pitchnet_lobby.club.events import wording
from pitchnet_lobby.club.events.model import Event, Fixture
from pitchnet_lobby.club.events.standings import standings
from pitchnet_lobby.club.events.stored import Logged
from pitchnet_lobby.club.pages.html import bullets, names, number_cells, number_heads, table
from pitchnet_lobby.club.times import day_and_time


def overview(event: Event, zone: tzinfo | None) -> str:
    """What a room needs to see on the wall."""
    left = event.open_fixtures()
    number = left[0][0] if left else len(event.rounds)
    tables = _round(event, number, zone) if number else ""
    standing_by = wording.substitutes(event)
    substitutes = f"<p>Substitutes: {names(standing_by, ', ')}</p>" if standing_by else ""
    return f"""<section><hgroup><h2><a href="event-{event.id}">{escape(event.name)}</a></h2>
<p><b>{escape(wording.status(event, zone))}</b></p>
<p><small>{escape(wording.about(event))}</small></p></hgroup>
<div class="columns">{tables}
<div><h3>Standings</h3>{_standings(event)}{substitutes}
<p><small><a href="event-{event.id}.csv" download>Standings as CSV</a> ·
<a href="event-{event.id}">Every round</a></small></p></div></div></section>"""


def whole(event: Event, acts: Sequence[Logged], zone: tzinfo | None) -> str:
    parts = [overview(event, zone)]
    if len(event.rounds) > 1:
        rounds = "".join(_round(event, n, zone) for n in range(1, len(event.rounds) + 1))
        heading = "Fixtures" if event.format == "league" else "Every round"
        parts.append(f'<section><h2>{heading}</h2><div class="columns">{rounds}</div></section>')
    lines = (f"{day_and_time(act.time, zone)}, {act.who}: {act.text}" for act in acts)
    return "\n".join(
        [*parts, f"<section><h2>What the organisers did</h2>{bullets(lines)}</section>"]
    )


def event_list(heading: str, events: Sequence[Event], zone: tzinfo | None) -> str:
    items = "".join(
        f'<li><a href="event-{event.id}">{escape(event.name)}</a>: '
        f"{escape(wording.status(event, zone))} <small>{escape(wording.about(event))}</small>"
        for event in events
    )
    return f"<section><h2>{heading}</h2><ul>{items}</ul></section>" if events else ""


def _standings(event: Event) -> str:
    rows = (
        f"{number_cells(row.rank)}<td>{names(row.players)}"
        + number_cells(
            row.games, *map(points_words, map(float, (row.wins, row.points, row.against)))
        )
        for row in standings(event)
    )
    who = "Player" if event.team_size == 1 else "Team"
    heads = f"{number_heads('#')}<th>{who}{number_heads('Games', 'Wins', 'For', 'Against')}"
    return table(heads, rows, "Nobody has signed up yet.")


def _round(event: Event, number: int, zone: tzinfo | None) -> str:
    round_ = event.rounds[number - 1]
    night = f" <small>{day_and_time(round_.night, zone)}</small>" if round_.night else ""
    rows = (_fixture(event, place, fixture) for place, fixture in enumerate(round_.tables, 1))
    tables = table(f"{number_heads('Table')}<th>Players{number_heads('Score')}", rows)
    out = event.names_of(round_.sitting_out)
    resting = f"<p>Sitting out: {names(out, ', ')}</p>" if out else ""
    return f'<div class="tables"><h3>Round {number}{night}</h3>{tables}{resting}</div>'


def _fixture(event: Event, place: int, fixture: Fixture) -> str:
    result = fixture.result

    def by_side(cells: Sequence[str]) -> str:
        winner = result.winner if result else None
        bold = (f"<b>{cell}</b>" if side == winner else cell for side, cell in enumerate(cells))
        return "".join(f'<span class="side">{cell}</span>' for cell in bold)

    remarks = wording.remarks(event, fixture)
    players = by_side([names(event.names_of(side)) for side in event.sides_of(fixture)])
    players += f"<small>{escape(remarks)}</small>" if remarks else ""
    if result and result.scores:
        score = by_side([str(points) for points in result.scores])
    else:
        score = wording.outcome(event, fixture)
    if result and result.game:
        score = f'<a href="game-{result.game}" title="Hand by hand">{score}</a>'
    return f"{number_cells(place)}<td>{players}{number_cells(score)}"
