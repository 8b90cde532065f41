"""The Tables menu, for the player's regular tables.

From it the player sits at a table, sees its tally, changes its rules or players, or forgets it.
"""

from functools import partial

from pitchnet.identity import fingerprint
from pitchnet.rules import rules_title
from pitchnet.table.charter import Charter
from pitchnet_client.party.requests import Meet
from pitchnet_client.regular.members import set_dropped, set_same_player
from pitchnet_client.storage.identity import load_identity
from pitchnet_client.storage.regular_tables import (
    RegularTable,
    forget_table,
    read_tables,
    save_table,
    table_with_id,
)
from pitchnet_client.ui.controls.dialogs import Menu, MenuAction, MenuItem
from pitchnet_client.ui.menus.history import show_tally
from pitchnet_client.ui.menus.new_computer import explain_new_computer
from pitchnet_client.ui.menus.rules_editor import edit_rules
from pitchnet_client.ui.menus.tables import TableLauncher


async def meet(launcher: TableLauncher, table: RegularTable) -> None:
    """Sit at a regular table, as its host if nobody is there yet, until the player leaves."""
    await launcher.sit(f"Looking for the others at {table.name}", Meet(table))


async def browse_regular_tables(launcher: TableLauncher) -> None:
    """List the player's regular tables. If there is just one, open that table's menu at once."""

    def menu() -> Menu[MenuAction]:
        stored, faults = read_tables()
        items: list[MenuItem[MenuAction]] = [
            MenuItem(
                table.name, _RegularTableMenu(launcher, table).run, table.place_words, table.summary
            )
            for table in stored
        ]
        return Menu("Regular tables", items or [MenuItem("Back", None)], warning=" ".join(faults))

    stored, faults = read_tables()
    if len(stored) == 1 and not faults:
        await _RegularTableMenu(launcher, stored[0]).run()
    else:
        await launcher.dialogs.browse(menu)


class _RegularTableMenu:
    """The menu of one regular table."""

    def __init__(self, launcher: TableLauncher, table: RegularTable) -> None:
        self._launcher = launcher
        self._dialogs = launcher.dialogs
        self._as_first_read = table

    @property
    def _table(self) -> RegularTable:
        """The table as it is now on disk, since a game may have changed it."""
        return table_with_id(self._as_first_read.charter.id) or self._as_first_read

    async def run(self) -> None:
        """Show the menu until the player leaves it or forgets the table."""
        await self._dialogs.browse(self._menu)

    def _menu(self) -> Menu[MenuAction]:
        table = self._table
        about_changes = "The others learn of a change when you next meet."
        explain = partial(explain_new_computer, self._dialogs)
        items: list[MenuItem[MenuAction]] = [
            MenuItem(
                "Sit down",
                partial(meet, self._launcher, table),
                note=table.place_words,
                about="To take in a new player, sit down and give them the invite that is shown.",
                key="s",
            ),
            MenuItem("Tally", partial(show_tally, self._dialogs, table), "who is ahead", key="t"),
            MenuItem(
                "Rules",
                self._change_rules,
                note=rules_title(table.charter.terms.rules),
                about=about_changes,
                key="u",
            ),
            MenuItem(
                "Players",
                self._browse_players,
                note="drop one, or take one back",
                about=about_changes,
                key="p",
            ),
            MenuItem(
                "Same player",
                self._link_keys,
                note="when a newcomer is an old player",
                about=about_changes,
                key="a",
            ),
            MenuItem("New computer", explain, "how to take your key along", key="n"),
            MenuItem("Forget it", self._forget, "take it off your own menu", key="f"),
        ]
        return Menu(table.name, items, [table.summary])

    async def _change_rules(self) -> None:
        rules = await edit_rules(self._dialogs, self._table.charter.terms.rules)
        save_table(self._table.with_rules(rules))

    async def _browse_players(self) -> None:
        await self._dialogs.browse(self._players_menu)

    def _players_menu(self) -> Menu[MenuAction]:
        """List each other player once, under their first key, to be dropped or taken back."""
        charter = self._table.charter
        me = charter.first_key_of(load_identity().key)
        items: list[MenuItem[MenuAction]] = []
        for key, name in charter.names.items():
            if key != charter.first_key_of(key) or key == me:
                continue
            is_dropped = key not in charter.people
            note = "dropped; Enter takes them back" if is_dropped else "Enter drops them"
            toggle = partial(self._set_dropped, key, not is_dropped)
            items.append(MenuItem(name, toggle, note, f"Their key is {fingerprint(key)}."))
        intro = "A dropped player gets no seat here. Their games stay in the tally."
        return Menu("Players", [*items, MenuItem("Back", None)], [intro])

    async def _set_dropped(self, key: bytes, dropped: bool) -> None:
        set_dropped(self._table, key, dropped=dropped)

    async def _link_keys(self) -> None:
        """Ask which newcomer is which earlier player, and count their two keys as one player."""
        charter = self._table.charter
        new_key = await self._pick_newcomer(charter)
        if new_key is None:
            return
        old_key = await self._pick_earlier_player(charter, new_key)
        if old_key is None:
            return
        outcome = set_same_player(self._table, new_key, old_key)
        await self._dialogs.tell("Same player", [outcome])

    async def _pick_newcomer(self, charter: Charter) -> bytes | None:
        items = []
        for key, label in reversed(charter.labels.items()):
            is_linked = charter.first_key_of(key) != key
            note = f"counts as {charter.names[key]}" if is_linked else ""
            items.append(MenuItem(label, key, note))
        intro = "A player on a new computer comes with a new key. The latest are first."
        return await self._dialogs.pick(Menu("Who is the newcomer?", items, [intro]))

    async def _pick_earlier_player(self, charter: Charter, new_key: bytes) -> bytes | None:
        """Ask whose the key is. The answer is `new_key` itself if it is no earlier player's."""
        label = charter.labels[new_key]
        items = [MenuItem(name, key) for key, name in charter.people.items() if key != new_key]
        items.append(MenuItem("None of these", new_key, f"{label} has their own line"))
        intro = "The two get one line in the tally. Ask them first, since anyone can take a name."
        namesake = label.partition(" (")[0]  # "Ben (2)" is most likely Ben.
        return await self._dialogs.pick(Menu(f"Who is {label}?", items, [intro]), start=namesake)

    async def _forget(self) -> bool:
        """Forget the table if the player is sure. Return True, which closes the menu, if so."""
        answers = [MenuItem("No, go back", False), MenuItem("Yes, forget it", True)]
        intro = "The others keep it, and you need an invite to come back. Your history stays."
        if not await self._dialogs.pick(Menu(f"Forget {self._table.name}?", answers, [intro])):
            return False
        forget_table(self._table)
        return True
