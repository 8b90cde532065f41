"""One game, hand by hand."""

import sqlite3
from datetime import tzinfo
from html import escape

from pitchnet_lobby.club import ladder
from pitchnet_lobby.club.ladder import stories
from pitchnet_lobby.club.pages.html import bullets, names, number_cells, number_heads, table
from pitchnet_lobby.club.times import day_and_time


def game_section(db: sqlite3.Connection, number: int, zone: tzinfo | None) -> str | None:
    if (game := ladder.one_game(db, number)) is None:
        return None
    rows = (
        f"<td>{names(players)}{f' <b>won</b> {game.how_won}' if side in game.winners else ''}"
        + number_cells(game.scores[side])
        for side, players in enumerate(game.sides)
    )
    reason = ladder.void_reason(db, number)
    void = f"<p><b>This game is void:</b> {escape(reason)}</p>" if reason else ""
    story = stories.story_of(db, number)
    hands = "".join(_hand(count, hand) for count, hand in enumerate(story or (), 1))
    if story is None:
        hands = "<p>The club has yet to read this record. Come back in a few minutes.</p>"
    return f"""<section><hgroup><h2>Game {number}</h2>
<p><time>{day_and_time(game.time, zone)}</time></p></hgroup>{void}
<div class="columns">{table(f"<th>Side{number_heads('Score')}", rows)}</div>
<p><a href="game-{number}.pitch" download>Download the record</a>
<small>to check it with <code>pitchnet verify</code>,
or step through it with <code>pitchnet replay</code>.</small></p>
<div class="columns">{hands}</div></section>"""


def _hand(count: int, hand: stories.ToldHand) -> str:
    return f"""<div><h3>Hand {count} <small>score {" : ".join(map(str, hand.scores))}</small></h3>
<p>{escape(hand.verdict)}</p>{bullets(hand.points)}
<details><summary>The deal and every move</summary>
{bullets(hand.dealt)}{bullets(hand.moves)}</details></div>"""
