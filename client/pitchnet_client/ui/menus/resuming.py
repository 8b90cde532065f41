"""The Resume menu, which lists the player's unfinished games to return to or to abandon."""

from functools import partial
from typing import TypeVar

from pitchnet.errors import PitchError
from pitchnet.rules import rules_title
from pitchnet.wording.text import listed
from pitchnet_client.history.report import local_time_text
from pitchnet_client.party import give_up
from pitchnet_client.party.requests import Resume
from pitchnet_client.session import UnfinishedGame, unfinished_games
from pitchnet_client.ui.controls.dialogs import Menu, MenuAction, MenuItem
from pitchnet_client.ui.menus.tables import TableLauncher

T = TypeVar("T")


async def browse_unfinished(launcher: TableLauncher) -> None:
    """Show the menu until the player has resumed a game, backs out, or has abandoned them all."""
    while games := unfinished_games():
        action = await launcher.dialogs.pick(_menu(launcher, games))
        if action is None:
            return
        has_resumed = await action()
        if has_resumed:
            return


def _menu(launcher: TableLauncher, games: list[UnfinishedGame]) -> Menu[MenuAction]:
    items: list[MenuItem[MenuAction]] = [
        _game_item(game, partial(_resume, launcher, game)) for game in games
    ]
    abandon = partial(_pick_and_abandon, launcher, games)
    items.append(MenuItem("Abandon a game", abandon, "leave it for good", key="a"))
    return Menu("Resume", items)


async def _resume(launcher: TableLauncher, game: UnfinishedGame) -> bool:
    if game.problem:
        raise PitchError(game.problem)
    await launcher.sit("Resume", Resume(game))
    return True


async def _pick_and_abandon(launcher: TableLauncher, games: list[UnfinishedGame]) -> None:
    intro = ["The game that you pick cannot be resumed. What was played stays in your history."]
    menu = Menu("Abandon a game", [_game_item(game, game) for game in games], intro)
    if game := await launcher.dialogs.pick(menu):
        await launcher.dialogs.wait("Abandon a game", lambda _: give_up(game, launcher.options))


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
    return MenuItem(local_time_text(int(game.saved_at)), value, note, about, id=game.code)
