"""The History menu: past games to replay, statistics, regular tables' tallies, and mistakes."""

import asyncio
import time
from collections.abc import Callable
from functools import cache, partial

from pitchnet.errors import PitchError
from pitchnet.sheet import Sheet
from pitchnet.sheet.played import sheet_of
from pitchnet.wording.text import counted
from pitchnet_client.history import report
from pitchnet_client.history.games import PastGame
from pitchnet_client.history.mistakes import Mistake, mistakes_by_kind
from pitchnet_client.history.reading import History, read_history_in_thread, run_in_thread
from pitchnet_client.history.records import open_record, record_path
from pitchnet_client.history.statistics import statistics
from pitchnet_client.history.tally import full_lines, games_of, missing_game_lines
from pitchnet_client.storage.identity import load_identity
from pitchnet_client.storage.regular_tables import RegularTable, read_tables
from pitchnet_client.ui.controls.dialogs import Dialogs, Menu, MenuAction, MenuItem
from pitchnet_client.ui.menus.exercises import browse_mistakes


async def browse_history(dialogs: Dialogs) -> None:
    """Read the player's records, and show the History menu until they leave it."""
    history = await dialogs.wait("History", _read_history)
    if history is None:
        return
    if not (history.games or history.faults):
        await dialogs.tell("History", [report.NO_GAMES])
        return
    menu = _history_menu(dialogs, history)
    await dialogs.browse(lambda: menu, start=history.games[0].file if history.games else "")


def _history_menu(dialogs: Dialogs, history: History) -> Menu[MenuAction]:
    settings = dialogs.settings
    figures = statistics(history.games)
    lines = report.statistics_lines(figures, ascii=settings.ascii, bars=not settings.plain)
    show_statistics = partial(dialogs.tell, "Statistics", lines)
    items: list[MenuItem[MenuAction]] = [
        MenuItem("Statistics", show_statistics, "bids, points, partners", key="s")
    ]
    regular_tables, _ = read_tables()
    items += [_tally_item(dialogs, table, history) for table in regular_tables]
    if history.faults:
        show_faults = partial(dialogs.tell, "Skipped records", history.faults)
        note = f"{len(history.faults)} cannot be read"
        items.append(MenuItem("Skipped records", show_faults, note, key="k"))
    items += [_game_item(dialogs, game) for game in history.games]
    show_mistakes = partial(_show_mistakes, dialogs, history)
    items.append(MenuItem("Mistakes", show_mistakes, "your commonest, with exercises", key="m"))
    intro = [report.form_line(figures, ascii=settings.ascii), "m finds your commonest mistakes."]
    return Menu("History", items, intro)


def _tally_item(dialogs: Dialogs, table: RegularTable, history: History) -> MenuItem[MenuAction]:
    games = counted(len(games_of(table.charter, history)), "game")
    show = partial(show_tally, dialogs, table)
    return MenuItem("Tally", show, f"{table.name}: {games}", id=table.name)


def _game_item(dialogs: Dialogs, game: PastGame) -> MenuItem[MenuAction]:
    return MenuItem(
        report.local_time_text(game.time),
        partial(_replay_game, dialogs, game),
        note=f"{game.outcome} {report.score_line(game)}, {report.other_players_text(game)}",
        about=f"{game.rules}. {counted(game.hands, 'hand')} played. "
        f"Enter replays it. {game.ending}\n{record_path(game)}",
        id=game.file,
    )


async def _read_history(show_progress: Callable[[str], None]) -> History:
    def on_progress(done: int, count: int) -> None:
        if count > 1 and done % 5 == 0:
            show_progress(f"Verifying records, once: {done} of {count}.")

    return await read_history_in_thread(load_identity().key, on_progress)


async def _show_mistakes(dialogs: Dialogs, history: History) -> None:
    async def find_mistakes(show_progress: Callable[[str], None]) -> dict[str, list[Mistake]]:
        @cache  # The same figures come many times, and plain mode would print a line for each.
        def on_progress(done: int, count: int) -> None:
            show_progress(f"The coach is at game {done + 1} of {count}.")

        work = partial(mistakes_by_kind, history.games, load_identity().key)
        return await run_in_thread(work, on_progress)

    kinds = await dialogs.wait("Mistakes", find_mistakes)
    if kinds is not None:
        await browse_mistakes(dialogs, kinds)


async def show_tally(dialogs: Dialogs, table: RegularTable) -> None:
    """Show who has won how many games at a regular table, and say if any games are missing."""
    if history := await dialogs.wait("Tally", _read_history):
        lines = full_lines(table.charter, games_of(table.charter, history), time.time())
        await dialogs.tell(
            f"Tally at {table.name}", [*missing_game_lines(table.charter, history), *lines]
        )


async def _replay_game(dialogs: Dialogs, game: PastGame) -> None:
    """Verify a past game's record again, and step through it."""

    async def verify(_: object) -> Sheet:
        log = await asyncio.to_thread(open_record, record_path(game))
        return sheet_of(log.state)

    if sheet := await dialogs.wait("Verifying the record", verify):
        if not sheet.hands:
            raise PitchError("That game has no finished hand to replay.")
        await dialogs.replay(sheet, report.local_time_text(game.time), game.seat)
