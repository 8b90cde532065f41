"""Past games: pick one to replay, or see the statistics."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from functools import partial

from pitchnet.errors import PitchError
from pitchnet.sheet import Sheet
from pitchnet.sheet.played import sheet_of
from pitchnet.wording.text import counted
from pitchnet_client.controls.dialogs import Deed, Dialogs, Item, Menu
from pitchnet_client.history import report
from pitchnet_client.history.games import PastGame
from pitchnet_client.history.records import History, open_record, read_history, record_path
from pitchnet_client.history.statistics import statistics
from pitchnet_client.storage.identity import load_identity


async def browse_history(dialogs: Dialogs) -> None:
    if (history := await dialogs.wait("History", _read)) is None:
        return
    if not (history.games or history.faults):
        await dialogs.tell("History", [report.NO_GAMES])
        return
    settings, figures = dialogs.settings, statistics(history.games)
    table = report.statistics_lines(figures, ascii=settings.ascii, bars=not settings.plain)
    show = partial(dialogs.tell, "Statistics", table)
    items: list[Item[Deed]] = [Item("Statistics", show, "bids, points, partners", key="s")]
    if faults := history.faults:
        show = partial(dialogs.tell, "Skipped records", faults)
        items.append(Item("Skipped records", show, f"{len(faults)} cannot be read", key="k"))
    items += [
        Item(
            report.when(game.time),
            partial(replay_game, dialogs, game),
            f"{game.outcome} {report.score_line(game)}, {report.company(game)}",
            f"{game.rules}, {counted(game.hands, 'hand')}. "
            f"Enter replays it. {game.ending}\n{record_path(game)}",
            id=game.file,
        )
        for game in history.games
    ]
    menu = Menu("History", items, [report.form_line(figures, ascii=settings.ascii)])
    await dialogs.browse(lambda: menu, start=history.games[0].file if history.games else "")


async def _read(say: Callable[[str], None]) -> History:
    loop, called_off = asyncio.get_running_loop(), threading.Event()

    def progress(done: int, count: int) -> None:
        if called_off.is_set():
            raise CancelledError
        if count > 1 and done % 5 == 0:
            loop.call_soon_threadsafe(say, f"Verifying records, once: {done} of {count}.")

    try:
        return await asyncio.to_thread(read_history, load_identity().key, progress)
    finally:
        called_off.set()


async def replay_game(dialogs: Dialogs, game: PastGame) -> None:
    async def verify(_: object) -> Sheet:
        return sheet_of((await asyncio.to_thread(open_record, record_path(game))).state)

    if sheet := await dialogs.wait("Verifying the record", verify):
        if not sheet.hands:
            raise PitchError("That game has no finished hand to replay.")
        await dialogs.replay(sheet, report.when(game.time), game.seat)
