"""The player's regular tables: sitting at one, and changing its rules and its players."""

from functools import partial

from pitchnet.identity import fingerprint
from pitchnet.rules import rules_title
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
from pitchnet_client.ui.controls.dialogs import Deed, Menu, MenuItem
from pitchnet_client.ui.menus.history import show_tally
from pitchnet_client.ui.menus.new_computer import explain_new_computer
from pitchnet_client.ui.menus.rules_editor import edit_rules
from pitchnet_client.ui.menus.tables import Tables


async def meet(tables: Tables, table: RegularTable) -> None:
    await tables.sit(f"Looking for the others at {table.name}", Meet(table))


async def browse_regular_tables(tables: Tables) -> None:
    def menu() -> Menu[Deed]:
        kept, faults = read_tables()
        items: list[MenuItem[Deed]] = [
            MenuItem(table.name, _Editor(tables, table).run, table.place_words, table.summary)
            for table in kept
        ]
        return Menu("Regular tables", items or [MenuItem("Back", None)], warning=" ".join(faults))

    kept, faults = read_tables()
    if len(kept) == 1 and not faults:
        await _Editor(tables, kept[0]).run()
    else:
        await tables.dialogs.browse(menu)


class _Editor:
    def __init__(self, tables: Tables, table: RegularTable) -> None:
        self._tables, self._dialogs = tables, tables.dialogs
        self._first_read = table

    @property
    def _table(self) -> RegularTable:
        """As it is now, since a game may have changed it."""
        return table_with_id(self._first_read.charter.id) or self._first_read

    async def run(self) -> None:
        await self._dialogs.browse(self._menu)

    def _menu(self) -> Menu[Deed]:
        table, rules = self._table, rules_title(self._table.charter.terms.rules)
        shared = "The others learn of a change when you next meet."
        invite = "To take in a new player, sit down and give them the invite that is shown."
        advise = partial(explain_new_computer, self._dialogs)
        items: list[MenuItem[Deed]] = [
            MenuItem(
                "Sit down", partial(meet, self._tables, table), table.place_words, invite, "s"
            ),
            MenuItem("Tally", partial(show_tally, self._dialogs, table), "who is ahead", key="t"),
            MenuItem("Rules", self._change_rules, rules, shared, "u"),
            MenuItem("Players", self._players, "drop one, or take one back", shared, "p"),
            MenuItem("Same player", self._same, "when a newcomer is an old player", shared, "a"),
            MenuItem("New computer", advise, "how to take your key along", key="n"),
            MenuItem("Forget it", self._forget, "take it off your own menu", key="f"),
        ]
        return Menu(table.name, items, [table.summary])

    async def _change_rules(self) -> None:
        rules = await edit_rules(self._dialogs, self._table.charter.terms.rules)
        save_table(self._table.with_rules(rules))

    async def _players(self) -> None:
        def menu() -> Menu[Deed]:
            charter, items = self._table.charter, list[MenuItem[Deed]]()
            me = charter.person(load_identity().key)
            for key, name in charter.names.items():
                stays = key in charter.people
                note = "Enter drops them" if stays else "dropped; Enter takes them back"
                if key == charter.person(key) != me:
                    deed = partial(self._drop, key, stays)
                    items.append(MenuItem(name, deed, note, f"Their key is {fingerprint(key)}."))
            intro = "A dropped player gets no seat here. Their games stay in the tally."
            return Menu("Players", [*items, MenuItem("Back", None)], [intro])

        await self._dialogs.browse(menu)

    async def _drop(self, key: bytes, dropped: bool) -> None:
        set_dropped(self._table, key, dropped=dropped)

    async def _same(self) -> None:
        charter = self._table.charter
        keys = [
            MenuItem(
                label, key, "" if charter.person(key) == key else f"counts as {charter.names[key]}"
            )
            for key, label in reversed(charter.labels.items())
        ]
        intro = "A player on a new computer comes with a new key. The latest are first."
        if (new := await self._dialogs.pick(Menu("Who is the newcomer?", keys, [intro]))) is None:
            return
        label = charter.labels[new]
        others = [MenuItem(name, key) for key, name in charter.people.items() if key != new]
        others.append(MenuItem("None of these", new, f"{label} has their own line"))
        intro = "The two get one line in the tally. Ask them first, since anyone can take a name."
        namesake = label.partition(" (")[0]
        if old := await self._dialogs.pick(Menu(f"Who is {label}?", others, [intro]), namesake):
            await self._dialogs.tell("Same player", [set_same_player(self._table, new, old)])

    async def _forget(self) -> bool:
        answers = [MenuItem("No, go back", False), MenuItem("Yes, forget it", True)]
        intro = "The others keep it, and you need an invite to come back. Your history stays."
        if sure := await self._dialogs.pick(Menu(f"Forget {self._table.name}?", answers, [intro])):
            forget_table(self._table)
        return bool(sure)
