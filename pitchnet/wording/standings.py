"""Formatting an event's standings as lines of text, for the lobby's commands and the client."""

from collections.abc import Sequence

from pitchnet.wire.events import Placing
from pitchnet.wording.text import clean_name, listed


def points_words(points: float) -> str:
    """Format a score with no more decimals than it needs, up to two: `9`, `5.5` or `4.33`."""
    return f"{points:.2f}".rstrip("0").removesuffix(".")


def team_words(players: Sequence[str]) -> str:
    """Join a team's names, made safe to show: `Ann and Ben`."""
    return listed([clean_name(name) for name in players])


def standings_lines(rows: Sequence[Placing]) -> list[str]:
    """Return the standings as a table of text, with a heading and one line for each row.

    The names come last, so that wide letters never push the numbers out of line.
    """
    if not rows:
        return ["Nobody has signed up yet."]
    lines = [f"{'#':>3} {'Games':>5} {'Wins':>4} {'For':>7} {'Against':>7}"]
    for row in rows:
        points = f"{points_words(row.points):>7} {points_words(row.against):>7}"
        games = f"{row.games:>5} {points_words(row.wins):>4}"
        lines.append(f"{row.rank:>3} {games} {points}  {team_words(row.players)}")
    return lines
