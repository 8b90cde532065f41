"""Counts who has won how many games, in one evening or at a regular table, and words the result.

Nobody stores a tally. Each player works it out from the results of the records that they hold. A
`Charter` is a regular table's shared list of members. `games_of` picks the games that count for
one, and the functions that take `games` count all that they are given.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, combinations
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from pitchnet.identity import digest
from pitchnet.table.charter import GAME_ID_BYTES, GAME_TAG_BYTES, Charter
from pitchnet.wording.text import counted, listed
from pitchnet_client.history.index import load_wanted
from pitchnet_client.history.reading import History
from pitchnet_client.history.results import GameResult

TONIGHT_SECONDS: Final = 12 * 3600
"""How far back "tonight" reaches."""


class Wins(Struct, frozen=True):
    """One row of a tally: the games played and won by one player, or by one pair of partners."""

    names: tuple[str, ...]
    """The name of the player, or the names of the pair."""
    games: int
    wins: int


class GameTally(Struct, frozen=True):
    """The number of games, and the wins of each player and each pair, with the most wins first."""

    games: int
    players: list[Wins]
    pairs: list[Wins]


def counts_for(charter: Charter, game: GameResult) -> bool:
    """Check whether a game counts in a regular table's tally.

    It must belong to that table, and at least two members must have signed in it, since one alone
    could make up any result.
    """
    belongs = game.regular == charter.id or game.table in charter.first_games
    witnesses = {charter.first_key_of(key) for key in game.witnesses if key in charter.names}
    return belongs and len(witnesses) >= 2


def tag_of(game: GameResult) -> bytes:
    """Return a short id of this game and its ending, by which members offer each other records."""
    ending = digest("rulings", *chain.from_iterable(game.rulings))
    return (game.table[:GAME_ID_BYTES] + ending)[:GAME_TAG_BYTES]


def games_of(charter: Charter, history: History) -> list[GameResult]:
    """Return the results in this history that count in the regular table's tally."""
    return [game for game in history.results.values() if counts_for(charter, game)]


def missing_game_lines(charter: Charter, history: History) -> list[str]:
    """Return a sentence for each reason to think that a regular table's tally lacks games."""
    held = {result.table[:GAME_ID_BYTES] for result in history.results.values()}
    offers = load_wanted(charter.id)
    wanted = {tag[:GAME_ID_BYTES] for member, tag in offers if member in charter.keys} - held
    lines = []
    if wanted:
        games = counted(len(wanted), "game")
        lines.append(f"The tally lacks {games}, to be fetched when you next meet the others.")
    if history.faults:
        records = counted(len(history.faults), "record")
        lines.append(f"The tally leaves out {records} that cannot be read: see History.")
    return lines


def tonight(games: Iterable[GameResult], now: float) -> list[GameResult]:
    """Return the games that began within `TONIGHT_SECONDS` before `now`."""
    return [game for game in games if game.time > now - TONIGHT_SECONDS]


def tally_of(games: Sequence[GameResult], names: Mapping[bytes, str]) -> GameTally:
    """Count the wins of each player and each pair in these games, leaving out bots.

    `names` gives names by key, to be used instead of those in the records.
    """
    name_of: dict[bytes, str] = {}
    played: Counter[tuple[bytes, ...]] = Counter()
    won: Counter[tuple[bytes, ...]] = Counter()
    for game in games:
        for number, side in enumerate(game.sides):
            people = {key: name for key, name in side if key}
            name_of |= people
            groups = [*combinations(people, 1), *combinations(sorted(people), 2)]
            played.update(groups)
            if number == game.winner:
                won.update(groups)
    name_of |= names
    rows = [
        Wins(tuple(sorted(name_of[key] for key in keys)), count, won[keys])
        for keys, count in played.items()
    ]
    rows.sort(key=lambda row: (-row.wins, row.games, row.names))
    players = [row for row in rows if len(row.names) == 1]
    pairs = [row for row in rows if len(row.names) == 2]
    return GameTally(len(games), players, pairs)


def regular_table_tally(charter: Charter, games: Sequence[GameResult]) -> GameTally:
    """Return a regular table's tally, in which a player with several keys has one row."""

    def by_person(side: Sequence[tuple[bytes, str]]) -> tuple[tuple[bytes, str], ...]:
        return tuple((charter.first_key_of(key), name) for key, name in side)

    merged = [replace(game, sides=tuple(map(by_person, game.sides))) for game in games]
    return tally_of(merged, charter.names)


def has_same_sides(games: Sequence[GameResult]) -> bool:
    """Check whether each side had the same people in all of these games."""
    line_ups = set()
    for game in games:
        line_ups.add(tuple(frozenset(key for key, _ in side) for side in game.sides))
    return len(line_ups) <= 1


def series_line(games: Sequence[GameResult]) -> str:
    """Return the score of an evening's games, such as `So far: games 2–1 to Ann and Cleo.`

    If the sides have changed, the line gives each player's wins instead.
    """
    if not has_same_sides(games):
        return f"So far, games won: {_wins_text(tally_of(games, {}).players)}."
    sides = games[-1].sides
    wins = [sum(game.winner == side for game in games) for side in range(len(sides))]
    score = "–".join(map(str, sorted(wins, reverse=True)))
    if wins.count(max(wins)) > 1:
        return f"So far: games {score}."
    leaders = [name for _, name in sides[wins.index(max(wins))]]
    return f"So far: games {score} to {listed(leaders)}."


def brief_lines(charter: Charter, games: Sequence[GameResult], now: float) -> list[str]:
    """Return a regular table's tally in brief: a line for tonight, and one for all time.

    The first is left out if nothing was played tonight, and the second if nothing was before.
    """
    games_tonight = tonight(games, now)
    lines = []
    if games_tonight:
        lines.append(_brief_line("Tonight", regular_table_tally(charter, games_tonight)))
    if len(games) > len(games_tonight):
        lines.append(_brief_line("Ever", regular_table_tally(charter, games)))
    return lines


def _brief_line(heading: str, tally: GameTally) -> str:
    """Return a line with each player's wins, and the best pair if just one leads."""
    wins = _wins_text(tally.players)
    most_wins = max((pair.wins for pair in tally.pairs), default=0)
    best_pairs = [pair for pair in tally.pairs if pair.wins == most_wins]
    if most_wins and len(best_pairs) == 1:
        wins += f"; best pair {_wins_text(best_pairs)}"
    return f"{heading}, {counted(tally.games, 'game')}: {wins}."


def full_lines(charter: Charter, games: Sequence[GameResult], now: float) -> list[str]:
    """Return a regular table's whole tally, with a line for each player and each pair."""
    ever = regular_table_tally(charter, games)
    recent = regular_table_tally(charter, tonight(games, now))
    if not ever.games:
        return ["No game has been finished at this table yet."]
    has_earlier_games = recent.games < ever.games
    recent_rows = {row.names: row for row in (*recent.players, *recent.pairs)}
    lines = [f"{counted(ever.games, 'game')} in all, {recent.games} tonight."]
    for heading, rows in (("Players", ever.players), ("Pairs", ever.pairs)):
        if rows:
            lines += ["", heading]
        for row in rows:
            line = f"  {listed(row.names)}: won {row.wins} of {row.games}"
            recent_row = recent_rows.get(row.names)
            if recent_row and has_earlier_games:
                line += f", and {recent_row.wins} of {recent_row.games} tonight"
            lines.append(line)
    return lines


def _wins_text(rows: Iterable[Wins]) -> str:
    return ", ".join(f"{listed(row.names)} {row.wins}" for row in rows)
