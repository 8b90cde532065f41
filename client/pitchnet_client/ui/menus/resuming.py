"""The Resume menu, which lists the player's unfinished games to return to or to abandon."""

from functools import partial
from typing import TypeVar

from pitchnet.errors import PitchError
from pitchnet.rules import rules_title
from pitchnet.wording.text import listed
from pitchnet_client.history.report import when
from pitchnet_client.party import give_up
from pitchnet_client.party.requests import Resume
from pitchnet_client.session import UnfinishedGame, unfinished_games
from pitchnet_client.ui.controls.dialogs import Deed, Menu, MenuItem
from pitchnet_client.ui.menus.tables import Tables

T = TypeVar("T")


async def browse_unfinished(tables: Tables) -> None:
    """Show the menu until the player has resumed a game, backs out, or has abandoned them all."""
    while games := unfinished_games():
        action = await tables.dialogs.pick(_menu(tables, games))
        if action is None:
            return
        has_resumed = await action()
        if has_resumed:
            return


def _menu(tables: Tables, games: list[UnfinishedGame]) -> Menu[Deed]:
    items: list[MenuItem[Deed]] = [
        _game_item(game, partial(_resume, tables, game)) for game in games
    ]
    abandon = partial(_pick_and_abandon, tables, games)
    items.append(MenuItem("Abandon a game", abandon, "leave it for good", key="a"))
    return Menu("Resume", items)


async def _resume(tables: Tables, game: UnfinishedGame) -> bool:
    if game.problem:
        raise PitchError(game.problem)
    await tables.sit("Resume", Resume(game))
    return True


async def _pick_and_abandon(tables: Tables, games: list[UnfinishedGame]) -> None:
    intro = ["The game that you pick cannot be resumed. What was played stays in your history."]
    menu = Menu("Abandon a game", [_game_item(game, game) for game in games], intro)
    if game := await tables.dialogs.pick(menu):
        await tables.dialogs.wait("Abandon a game", lambda _: give_up(game, tables.options))


def _game_item(game: UnfinishedGame, value: T) -> MenuItem[T]:
    if game.in_use:
        note = "open in another window"
    elif game.problem:
        note = "cannot be read"
    elif game.started:
        note = listed(game.names)
    else:
        note = "not started"
    rules = rules_title(game.rules) if game.rules else "A table"
    where = f"at {game.invite}" if game.invite else "against bots"
    about = game.problem or f"{rules}, {where}"
    return MenuItem(when(int(game.saved_at)), value, note, about, id=game.code)
