"""The first menu. All that it leads to is imported when it is picked, so that it opens at once."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from pitchnet.rules import rules_title
from pitchnet_client.storage.home import journal_paths, regular_table_paths
from pitchnet_client.storage.settings import Settings, load_settings, remember
from pitchnet_client.ui.controls.dialogs import Deed, Dialogs, Menu, MenuItem
from pitchnet_client.ui.menus.preferences import edit_settings, welcome

if TYPE_CHECKING:
    from pitchnet_client.session import Options
    from pitchnet_client.ui.menus.tables import Tables


async def main_menu(
    dialogs: Dialogs, options_for: Callable[[Settings], "Options"], *, at_lobby: bool = False
) -> None:
    """Show the menu. `at_lobby` first enters the lobby, which gives a new member's name too."""
    settings, fault = load_settings()
    first_run = not (settings.name or fault)
    main = _Main(dialogs, options_for)
    if at_lobby:
        await main.lobby()
    if first_run:
        await welcome(dialogs)
    remember(name=dialogs.settings.name)
    await dialogs.browse(
        main.menu, start="Learn" if first_run and not regular_table_paths() else ""
    )


class _Main:
    def __init__(self, dialogs: Dialogs, options_for: Callable[[Settings], "Options"]) -> None:
        self._dialogs = dialogs
        self._options_for = options_for

    @cached_property
    def _tables(self) -> "Tables":
        from pitchnet_client.ui.menus.tables import Tables

        return Tables(self._dialogs, self._options_for)

    def menu(self) -> Menu[Deed]:
        dialogs, settings = self._dialogs, self._dialogs.settings
        unfinished = len(journal_paths())
        games = "your unfinished game" if unfinished == 1 else f"{unfinished} unfinished games"
        lobby = f"find players at {settings.lobby or 'your club, or on the internet'}"
        join = "by invite, or a table on this network"
        against, rules = f"against {settings.level} bots, offline", rules_title(settings.rules)
        rows: list[tuple[str, str, Deed, str]] = [
            ("r", "Resume", lambda: self._tables.resume(), games),
            ("p", "Play", lambda: self._tables.practise(), against),
            ("l", "Learn", dialogs.learn, "new to Pitch? A lesson of ten minutes"),
            ("h", "Host", self._host, "open a table, and invite your friends"),
            ("j", "Join", lambda: self._tables.find("Join"), join),
            ("w", "Watch", lambda: self._tables.find("Watch"), "look on at a table"),
            ("o", "Lobby", self.lobby, lobby),
            ("u", "Rules", lambda: self._tables.choose_rules(), rules),
            ("a", "Advice", self._advise, "what to bid on a hand at a real table"),
            ("y", "History", self._history, "past games, replays and statistics"),
            ("s", "Settings", lambda: edit_settings(dialogs), "name, bots, pace and look"),
            ("q", "Quit", None, ""),
        ]
        shown = rows if unfinished else rows[1:]
        items = [MenuItem(label, deed, note, key=key) for key, label, deed, note in shown]
        if regular_table_paths():
            first, others = self._regular_items()
            items = [*first, *items[:-3], others, *items[-3:]]
        warning = "Your settings file has a fault. See Settings." if load_settings()[1] else ""
        return Menu("pitchnet", items, warning=warning, aside=settings.player_name, home=True)

    def _regular_items(self) -> tuple[list[MenuItem[Deed]], MenuItem[Deed]]:
        """The regular table that was used last, if it can be read, and the way to all of them."""
        from pitchnet_client.storage.regular_tables import read_tables
        from pitchnet_client.ui.menus.regular import browse_regular_tables, meet

        note = "sit at your regular table"
        first: list[MenuItem[Deed]] = [
            MenuItem(f"Meet {it.name}", partial(meet, self._tables, it), note, key="m")
            for it in read_tables()[0][:1]
        ]
        browse = partial(browse_regular_tables, self._tables)
        return first, MenuItem(
            "Tables", browse, "your regular tables: tally, rules, players", key="t"
        )

    async def _host(self) -> None:
        from pitchnet_client.ui.menus.hosting import host_table

        await host_table(self._tables)

    async def lobby(self) -> None:
        from pitchnet_client.ui.menus.lobby import visit_lobby

        await visit_lobby(self._tables)

    async def _advise(self) -> None:
        from pitchnet_client.ui.menus.advice import advise

        await advise(self._dialogs)

    async def _history(self) -> None:
        from pitchnet_client.ui.menus.history import browse_history

        await browse_history(self._dialogs)
