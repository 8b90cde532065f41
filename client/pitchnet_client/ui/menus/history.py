"""Past games: pick one to replay, or see the statistics."""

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
from pitchnet_client.history.reading import History, aside, read_history_aside
from pitchnet_client.history.records import open_record, record_path
from pitchnet_client.history.statistics import statistics
from pitchnet_client.history.tally import full_lines, games_of, gaps
from pitchnet_client.storage.identity import load_identity
from pitchnet_client.storage.regular_tables import RegularTable, read_tables
from pitchnet_client.ui.controls.dialogs import Deed, Dialogs, Menu, MenuItem
from pitchnet_client.ui.menus.exercises import browse_mistakes


async def browse_history(dialogs: Dialogs) -> None:
    if (history := await dialogs.wait("History", _read)) is None:
        return
    if not (history.games or history.faults):
        await dialogs.tell("History", [report.NO_GAMES])
        return
    settings, figures = dialogs.settings, statistics(history.games)
    table = report.statistics_lines(figures, ascii=settings.ascii, bars=not settings.plain)
    show = partial(dialogs.tell, "Statistics", table)
    items: list[MenuItem[Deed]] = [MenuItem("Statistics", show, "bids, points, partners", key="s")]
    for kept in read_tables()[0]:
        games = counted(len(games_of(kept.charter, history)), "game")
        items.append(
            MenuItem(
                "Tally", partial(show_tally, dialogs, kept), f"{kept.name}: {games}", id=kept.name
            )
        )
    if faults := history.faults:
        show = partial(dialogs.tell, "Skipped records", faults)
        items.append(MenuItem("Skipped records", show, f"{len(faults)} cannot be read", key="k"))
    items += [
        MenuItem(
            report.when(game.time),
            partial(replay_game, dialogs, game),
            f"{game.outcome} {report.score_line(game)}, {report.company(game)}",
            f"{game.rules}. {counted(game.hands, 'hand')} played. "
            f"Enter replays it. {game.ending}\n{record_path(game)}",
            id=game.file,
        )
        for game in history.games
    ]
    coach = partial(_show_mistakes, dialogs, history)
    items.append(MenuItem("Mistakes", coach, "your commonest, with exercises", key="m"))
    intro = [report.form_line(figures, ascii=settings.ascii), "m finds your commonest mistakes."]
    menu = Menu("History", items, intro)
    await dialogs.browse(lambda: menu, start=history.games[0].file if history.games else "")


async def _read(say: Callable[[str], None]) -> History:
    def progress(done: int, count: int) -> None:
        if count > 1 and done % 5 == 0:
            say(f"Verifying records, once: {done} of {count}.")

    return await read_history_aside(load_identity().key, progress)


async def _show_mistakes(dialogs: Dialogs, history: History) -> None:
    async def judge(say: Callable[[str], None]) -> dict[str, list[Mistake]]:
        told = cache(lambda done, count: say(f"The coach is at game {done + 1} of {count}."))
        return await aside(partial(mistakes_by_kind, history.games, load_identity().key), told)

    if (kinds := await dialogs.wait("Mistakes", judge)) is not None:
        await browse_mistakes(dialogs, kinds)


async def show_tally(dialogs: Dialogs, table: RegularTable) -> None:
    if history := await dialogs.wait("Tally", _read):
        lines = full_lines(table.charter, games_of(table.charter, history), time.time())
        await dialogs.tell(f"Tally at {table.name}", [*gaps(table.charter, history), *lines])


async def replay_game(dialogs: Dialogs, game: PastGame) -> None:
    async def verify(_: object) -> Sheet:
        return sheet_of((await asyncio.to_thread(open_record, record_path(game))).state)

    if sheet := await dialogs.wait("Verifying the record", verify):
        if not sheet.hands:
            raise PitchError("That game has no finished hand to replay.")
        await dialogs.replay(sheet, report.when(game.time), game.seat)
