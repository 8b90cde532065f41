"""The main menu, which `pitchnet` opens when it is given no command.

The modules behind its items are imported only when an item is picked, so that it opens at once.
"""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Literal

from pitchnet.rules import rules_title
from pitchnet_client.storage.home import journal_paths, regular_table_paths
from pitchnet_client.storage.settings import Settings, load_settings, remember
from pitchnet_client.ui.controls.dialogs import Dialogs, Menu, MenuAction, MenuItem
from pitchnet_client.ui.menus.preferences import edit_settings, welcome

if TYPE_CHECKING:
    from pitchnet_client.session import Options
    from pitchnet_client.ui.menus.tables import TableLauncher


async def main_menu(
    dialogs: Dialogs, options_for: Callable[[Settings], "Options"], *, at_lobby: bool = False
) -> None:
    """Ask a new player for a name, and show the main menu until the player quits.

    `options_for` combines the command line's flags with the current settings. With `at_lobby` the
    lobby's menu comes first, and a club's new member gets their name from the club.
    """
    stored, fault = load_settings()
    is_first_run = not (stored.name or fault)
    main = _MainMenu(dialogs, options_for)
    if at_lobby:
        await main.visit_lobby()
    if is_first_run:
        await welcome(dialogs)
    remember(name=dialogs.settings.name)
    is_beginner = is_first_run and not regular_table_paths()
    await dialogs.browse(main.menu, start="Learn" if is_beginner else "")


class _MainMenu:
    """The main menu's items, and what each one does."""

    def __init__(self, dialogs: Dialogs, options_for: Callable[[Settings], "Options"]) -> None:
        self._dialogs = dialogs
        self._options_for = options_for

    @cached_property
    def _launcher(self) -> "TableLauncher":
        from pitchnet_client.ui.menus.tables import TableLauncher

        return TableLauncher(self._dialogs, self._options_for)

    def menu(self) -> Menu[MenuAction]:
        """Return the menu for the current settings, unfinished games and regular tables."""
        dialogs = self._dialogs
        settings = dialogs.settings
        has_regular_tables = bool(regular_table_paths())
        lobby = settings.lobby or "your club, or on the internet"

        items = self._meet_items() if has_regular_tables else []
        if unfinished := len(journal_paths()):
            note = "your unfinished game" if unfinished == 1 else f"{unfinished} unfinished games"
            items.append(MenuItem("Resume", self._resume, note, key="r"))
        join = partial(self._find_table, "Join")
        watch = partial(self._find_table, "Watch")
        items += [
            MenuItem("Play", self._play, f"against {settings.level} bots, offline", key="p"),
            MenuItem("Learn", dialogs.learn, "new to Pitch? A lesson of ten minutes", key="l"),
            MenuItem("Host", self._host, "open a table, and invite your friends", key="h"),
            MenuItem("Join", join, "by invite, or a table on this network", key="j"),
            MenuItem("Watch", watch, "look on at a table", key="w"),
            MenuItem("Lobby", self.visit_lobby, f"find players at {lobby}", key="o"),
            MenuItem("Rules", self._choose_rules, rules_title(settings.rules), key="u"),
            MenuItem("Advice", self._advise, "what to bid on a hand at a real table", key="a"),
        ]
        if has_regular_tables:
            note = "your regular tables: tally, rules, players"
            items.append(MenuItem("Tables", self._browse_regular_tables, note, key="t"))
        change_settings = partial(edit_settings, dialogs)
        items += [
            MenuItem("History", self._history, "past games, replays and statistics", key="y"),
            MenuItem("Settings", change_settings, "name, bots, pace and look", key="s"),
            MenuItem("Quit", None, key="q"),
        ]
        _, fault = load_settings()
        warning = "Your settings file has a fault. See Settings." if fault else ""
        return Menu("pitchnet", items, warning=warning, aside=settings.player_name, home=True)

    def _meet_items(self) -> list[MenuItem[MenuAction]]:
        """Return the item for the regular table that was used last, unless none can be read."""
        from pitchnet_client.storage.regular_tables import read_tables
        from pitchnet_client.ui.menus.regular import meet

        regular_tables, _ = read_tables()
        if not regular_tables:
            return []
        latest = regular_tables[0]
        sit_down = partial(meet, self._launcher, latest)
        return [MenuItem(f"Meet {latest.name}", sit_down, "sit at your regular table", key="m")]

    async def _browse_regular_tables(self) -> None:
        from pitchnet_client.ui.menus.regular import browse_regular_tables

        await browse_regular_tables(self._launcher)

    async def _resume(self) -> None:
        from pitchnet_client.ui.menus.resuming import browse_unfinished

        await browse_unfinished(self._launcher)

    async def _play(self) -> None:
        from pitchnet_client.party.requests import Practice

        rules = self._dialogs.settings.rules
        self._launcher.remember(rules=rules)
        await self._launcher.sit("Dealing", Practice(rules))

    async def _find_table(self, heading: Literal["Join", "Watch"]) -> None:
        from pitchnet_client.ui.menus.joining import find_table

        await find_table(self._launcher, heading)

    async def _choose_rules(self) -> None:
        from pitchnet_client.ui.menus.rules_editor import edit_rules

        rules = await edit_rules(self._dialogs, self._dialogs.settings.rules)
        self._launcher.remember(rules=rules)

    async def _host(self) -> None:
        from pitchnet_client.ui.menus.hosting import host_table

        await host_table(self._launcher)

    async def visit_lobby(self) -> None:
        from pitchnet_client.ui.menus.lobby import visit_lobby

        await visit_lobby(self._launcher)

    async def _advise(self) -> None:
        from pitchnet_client.ui.menus.advice import advise

        await advise(self._dialogs)

    async def _history(self) -> None:
        from pitchnet_client.ui.menus.history import browse_history

        await browse_history(self._dialogs)
