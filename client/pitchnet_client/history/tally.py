"""Who has won how many games, worked out from their records."""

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


class Wins(Struct, frozen=True):
    names: tuple[str, ...]
    """One player, or a pair."""
    games: int
    wins: int


class GameTally(Struct, frozen=True):
    games: int
    players: list[Wins]
    pairs: list[Wins]


def counts_for(charter: Charter, game: GameResult) -> bool:
    """Say whether a game is in the tally. One member alone could make up any result."""
    belongs = game.regular == charter.id or game.table in charter.first_games
    witnesses = {charter.person(key) for key in game.witnesses if key in charter.names}
    return belongs and len(witnesses) >= 2


def tag_of(game: GameResult) -> bytes:
    """Give the short name under which members offer each other this game, with this ending."""
    ending = digest("rulings", *chain.from_iterable(game.rulings))
    return (game.table[:GAME_ID_BYTES] + ending)[:GAME_TAG_BYTES]


def games_of(charter: Charter, history: History) -> list[GameResult]:
    return [game for game in history.results.values() if counts_for(charter, game)]


def gaps(charter: Charter, history: History) -> list[str]:
    """Give a sentence for each reason to think that the tally of this history lacks games."""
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
    return [game for game in games if game.time > now - TONIGHT_SECONDS]


def tally_of(games: Sequence[GameResult], names: Mapping[bytes, str]) -> GameTally:
    """The most wins come first. Bots are left out, and `names` overrides those in the records."""
    named: dict[bytes, str] = {}
    played: Counter[tuple[bytes, ...]] = Counter()
    won: Counter[tuple[bytes, ...]] = Counter()
    for game in games:
        for number, side in enumerate(game.sides):
            people = {key: name for key, name in side if key}
            named |= people
            groups = [*combinations(people, 1), *combinations(sorted(people), 2)]
            played.update(groups)
            won.update(groups if number == game.winner else [])
    named |= names
    rows = [
        Wins(tuple(sorted(named[key] for key in keys)), count, won[keys])
        for keys, count in played.items()
    ]
    rows.sort(key=lambda row: (-row.wins, row.games, row.names))
    players, pairs = ([row for row in rows if len(row.names) == size] for size in (1, 2))
    return GameTally(len(games), players, pairs)


def tally_at(charter: Charter, games: Sequence[GameResult]) -> GameTally:
    """Give a regular table's tally, in which a player with several keys has one line."""

    def by_person(side: Sequence[tuple[bytes, str]]) -> tuple[tuple[bytes, str], ...]:
        return tuple((charter.person(key), name) for key, name in side)

    merged = [replace(game, sides=tuple(map(by_person, game.sides))) for game in games]
    return tally_of(merged, charter.names)


def has_same_sides(games: Sequence[GameResult]) -> bool:
    return len({tuple(frozenset(key for key, _ in side) for side in it.sides) for it in games}) < 2


def series_line(games: Sequence[GameResult]) -> str:
    """`So far: games 2–1 to Ann and Cleo.`, or each player's wins once the sides have changed."""
    if not has_same_sides(games):
        return f"So far, games won: {_wins(tally_of(games, {}).players)}."
    sides = games[-1].sides
    wins = [sum(game.winner == side for game in games) for side in range(len(sides))]
    score = "–".join(map(str, sorted(wins, reverse=True)))
    if wins.count(max(wins)) > 1:
        return f"So far: games {score}."
    leaders = [name for _, name in sides[wins.index(max(wins))]]
    return f"So far: games {score} to {listed(leaders)}."


def brief_lines(charter: Charter, games: Sequence[GameResult], now: float) -> list[str]:
    """A line for tonight and, if there were earlier evenings, one for ever."""
    lately = tonight(games, now)
    periods = {"Tonight": lately, "Ever": games if len(games) > len(lately) else []}
    lines = []
    for heading, some in periods.items():
        if (tally := tally_at(charter, some)).games:
            most = max((pair.wins for pair in tally.pairs), default=0)
            best = [pair for pair in tally.pairs if most and pair.wins == most]
            wins = _wins(tally.players) + (f"; best pair {_wins(best)}" if len(best) == 1 else "")
            lines.append(f"{heading}, {counted(tally.games, 'game')}: {wins}.")
    return lines


def full_lines(charter: Charter, games: Sequence[GameResult], now: float) -> list[str]:
    ever = tally_at(charter, games)
    lately = tally_at(charter, tonight(games, now))
    if not ever.games:
        return ["No game has been finished at this table yet."]
    recent = {row.names: row for row in (*lately.players, *lately.pairs)}
    lines = [f"{counted(ever.games, 'game')} in all, {lately.games} tonight."]
    for heading, rows in (("Players", ever.players), ("Pairs", ever.pairs)):
        lines += ["", heading] if rows else []
        for row in rows:
            late = recent.get(row.names) if lately.games < ever.games else None
            aside = f", and {late.wins} of {late.games} tonight" if late else ""
            lines.append(f"  {listed(row.names)}: won {row.wins} of {row.games}{aside}")
    return lines


def _wins(rows: Iterable[Wins]) -> str:
    return ", ".join(f"{listed(row.names)} {row.wins}" for row in rows)
