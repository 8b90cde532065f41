"""The Lobby menu: a lobby's events and open tables, who is online, quick matches and the ladder.

The menu is redrawn whenever the lobby's hall sends news. Text that comes from the lobby is cleaned
before it is shown, since it could hold terminal control codes.
"""

from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.rules import Rules, rules_title
from pitchnet.rules.explain import preset_and_changes, summary
from pitchnet.wire.events import AskEvents
from pitchnet.wire.hall import Advert, Browse, Ladder, Listing, Pool, RatedGame, with_ranks
from pitchnet.wire.invite import Invite, LobbyAddress
from pitchnet.wording.text import clean_name, clean_text, listed
from pitchnet_client.events.attendance import Attendance
from pitchnet_client.history.report import local_time_text
from pitchnet_client.party import Visit, visiting
from pitchnet_client.party.looking import open_hall
from pitchnet_client.party.requests import Join, QuickMatch, Watch
from pitchnet_client.runtime.errors import InputError
from pitchnet_client.session import Options
from pitchnet_client.ui.controls.dialogs import Menu, MenuAction, MenuItem
from pitchnet_client.ui.menus.club_lists import browse_past, event_item, show_past_event
from pitchnet_client.ui.menus.event import EventVisit
from pitchnet_client.ui.menus.hosting import host_table
from pitchnet_client.ui.menus.joining import MakeRequest, go_by_invite, seats_note
from pitchnet_client.ui.menus.organiser import Organiser, organise_club
from pitchnet_client.ui.menus.rules_editor import edit_rules, show_rules
from pitchnet_client.ui.menus.tables import ShowProgress, TableLauncher

if TYPE_CHECKING:
    from pitchnet_client.net.hall import HallClient

_ANSWER_SECONDS: Final = 10.0
"""How long to wait for the lobby to send a list that was asked for."""
_NOTHING_LISTED: Final = Listing((), (), (), 0, 0)


async def visit_lobby(launcher: TableLauncher) -> None:
    """Show the menu of the lobby that was used last, until the player leaves.

    Ask for an address if none is stored, or if the lobby cannot be reached.
    """
    address = launcher.lobby or await launcher.ask_lobby()
    while address:
        try:
            address = await _visit(launcher, address)
        except InputError:
            raise
        except PitchError as error:
            address = await launcher.ask_lobby(f"{error}\n\n", str(address))


async def _visit(launcher: TableLauncher, address: LobbyAddress) -> LobbyAddress | None:
    """Connect to one lobby and show its menu. Return the lobby to go to next, if any."""
    async with launcher.connected("Lobby", lambda options, _: open_hall(address, options)) as hall:
        if hall is None:
            return None
        launcher.remember(lobby=str(address))
        # A new member takes the name that the club has. One who has since chosen another keeps it.
        is_new = launcher.options.member_code or not launcher.dialogs.settings.name
        if hall.welcome.member and is_new:
            launcher.remember(name=clean_name(hall.welcome.member))
        return await _LobbyMenu(launcher, address, hall).run()


class _LobbyMenu:
    """The menu of one lobby, to whose hall the player is connected."""

    def __init__(self, launcher: TableLauncher, address: LobbyAddress, hall: "HallClient") -> None:
        self._launcher = launcher
        self._dialogs = launcher.dialogs
        self._address = address
        self._hall = hall
        self._rules = hall.welcome.rules or launcher.dialogs.settings.rules
        """The rules for a quick match or a new table."""

    async def run(self) -> LobbyAddress | None:
        """Show the menu until the player leaves. Return the other lobby that they chose, if any."""
        hall = self._hall
        hall.keep_requesting(Browse())
        hall.keep_requesting(AskEvents())
        await self._dialogs.wait("Lobby", lambda _: hall.until(self._is_loaded, _ANSWER_SECONDS))
        elsewhere = await self._dialogs.browse(self._menu, hall.changed)
        return elsewhere if isinstance(elsewhere, LobbyAddress) else None

    def _is_loaded(self) -> bool:
        """Check whether the lists of tables and events have come, or the connection has failed."""
        hall = self._hall
        return bool(hall.error or (hall.listing and hall.events.listed))

    def _menu(self) -> Menu[MenuAction]:
        hall = self._hall
        listing = hall.listing or _NOTHING_LISTED
        items = [
            *self._event_items(),
            *self._quick_match_items(listing),
            *self._action_items(),
            *(self._pool_item(pool) for pool in listing.pools if pool.rules != self._rules),
            *(self._table_item(table) for table in listing.tables),
        ]
        intro = [clean_text(hall.welcome.motd, 230)] if hall.welcome.motd else []
        if not listing.tables:
            intro.append("No table is open. Start a quick match, or create one.")
        warning = ""
        if hall.error:
            warning = str(hall.error)
        elif not hall.online:
            warning = "The connection is down. Reconnecting."
        names = [clean_name(person.name) for person in listing.online]
        return Menu(
            title=clean_text(hall.welcome.club, 50) or "Lobby",
            items=items,
            intro=intro,
            warning=warning,
            aside=str(self._address),
            panel=(f"{listing.online_count} online", names),
        )

    def _event_items(self) -> list[MenuItem[MenuAction]]:
        """Return an item for each coming event, and where they apply Past events and Organise."""
        hall = self._hall
        event_list = hall.events.listed
        if event_list is None:
            return []
        coming = [event for event in event_list.events if event.state != "finished"]
        items: list[MenuItem[MenuAction]] = [
            event_item(event, partial(self._attend, event.id)) for event in coming
        ]
        if len(coming) < len(event_list.events):
            open_event = partial(show_past_event, self._dialogs, hall)
            browse = partial(browse_past, self._dialogs, hall, open_event)
            items.append(MenuItem("Past events", browse, "and the season's totals", key="p"))
        if event_list.organiser:
            organiser = Organiser(self._dialogs, hall, self._address)
            organise = partial(organise_club, organiser, self._rules)
            items.append(MenuItem("Organise", organise, "events and members", key="g"))
        return items

    async def _attend(self, event_id: int) -> None:
        attendance = Attendance(self._hall, self._address, event_id)
        if standings := await EventVisit(self._launcher, attendance).run():
            await self._dialogs.tell("Final standings", standings)

    @property
    def _has_ladder(self) -> bool:
        """Whether this lobby rates games, which it does if it has a referee."""
        return bool(self._hall.welcome.referee)

    def _quick_match_items(self, listing: Listing) -> list[MenuItem[MenuAction]]:
        """Return the items that seek a match under the player's chosen rules."""
        rules = self._rules

        def item(label: str, key: str, *, rated: bool) -> MenuItem[MenuAction]:
            pools = (pool for pool in listing.pools if pool.rules == rules and pool.rated == rated)
            waiting = next((pool.waiting for pool in pools), 0)
            return MenuItem(
                label,
                partial(self._quick_match, rules, rated),
                note=f"{waiting} of {rules.players} waiting",
                about="Play with whoever else asks for the same rules.",
                key=key,
            )

        items = [item("Quick match", "m", rated=False)]
        if self._has_ladder:
            items.append(item("Rated match", "r", rated=True))
        return items

    def _action_items(self) -> list[MenuItem[MenuAction]]:
        launcher = self._launcher
        rules = self._rules
        create = partial(host_table, launcher, self._address, rules)
        join = partial(go_by_invite, launcher, "Join", Join, self._address)
        items: list[MenuItem[MenuAction]] = [
            MenuItem("Create a table", create, key="c"),
            MenuItem("Join by invite", join, key="j"),
            MenuItem(
                "Rules", self._choose_rules, rules_title(rules), _rules_summary(rules), key="u"
            ),
        ]
        if self._has_ladder:
            items.append(MenuItem("Standings", self._show_standings, "and recent games", key="s"))
        # The address that this returns closes the menu, and `run` passes it on.
        items.append(MenuItem("Another lobby", launcher.ask_lobby, key="o"))
        return items

    def _pool_item(self, pool: Pool) -> MenuItem[MenuAction]:
        """Return an item that joins the players who are waiting for a match under other rules."""
        return MenuItem(
            "Match waiting",
            partial(self._quick_match, pool.rules, pool.rated),
            note=f"{pool.waiting} of {pool.rules.players}, {_game_title(pool.rules, pool.rated)}",
            about=_rules_summary(pool.rules),
            id=repr((pool.rules, pool.rated)),
        )

    def _table_item(self, table: Advert) -> MenuItem[MenuAction]:
        names = [clean_name(name) for name in table.players]
        host = names[0][:12] if names else "Nobody"
        label = f"{host}'s table"
        seats = seats_note(table.free_seats, table.started)
        return MenuItem(
            label,
            partial(self._offer_table, table, label),
            note=f"{seats}, {_game_title(table.rules, table.rated)}",
            about=f"{listed(names)}. {_rules_summary(table.rules)}",
            id=table.code,
        )

    async def _offer_table(self, table: Advert, label: str) -> None:
        """Let the player join a listed table, watch it, or read its rules."""
        items: list[MenuItem[MakeRequest | None]] = []
        if table.free_seats:
            items.append(MenuItem("Join", Join, "take a free seat", key="j"))
        if table.watchable:
            items.append(MenuItem("Watch", Watch, "look on", key="w"))
        items.append(MenuItem("Read the rules", None, key="r"))
        players = listed([clean_name(name) for name in table.players])
        title = _game_title(table.rules, table.rated)
        menu = Menu(label, items, [f"{title}: {players}.", _rules_summary(table.rules)])
        while True:
            picked = await self._dialogs.choose(lambda: menu)
            if picked is None:
                return
            if picked.value is not None:
                break
            await show_rules(self._dialogs, table.rules)
        request = picked.value(Invite(table.code, self._address))
        # No direct links are made, so that strangers never learn each other's addresses.
        await self._launcher.sit_using(
            label, lambda options, _: visiting(request, replace(options, relay_only=True))
        )

    async def _choose_rules(self) -> None:
        self._rules = await edit_rules(self._dialogs, self._rules)
        self._launcher.remember(rules=self._rules)

    async def _quick_match(self, rules: Rules, rated: bool) -> None:
        """Wait for others who want the same game, and play it with them."""
        title = _game_title(rules, rated)

        def connect(
            options: Options, show_progress: ShowProgress
        ) -> AbstractAsyncContextManager[Visit]:
            def on_waiting(pool: Pool) -> None:
                show_progress(f"Waiting for {title}: {pool.waiting} of {rules.players} players.")

            return visiting(QuickMatch(self._address, rules, rated, on_waiting), options)

        await self._launcher.sit_using("Quick match", connect)

    async def _show_standings(self) -> None:
        hall = self._hall
        hall.ladder = None
        hall.ask_ladder()
        answered = await self._dialogs.wait(
            "Standings", lambda _: hall.until(lambda: hall.ladder, _ANSWER_SECONDS)
        )
        if hall.ladder:
            await self._dialogs.tell("Standings", ladder_lines(hall.ladder))
        elif answered is not None:  # None means that the player gave up waiting.
            raise PitchError("The lobby did not send its standings.")


def _game_title(rules: Rules, rated: bool) -> str:
    return f"rated {rules_title(rules)}" if rated else rules_title(rules)


def _rules_summary(rules: Rules) -> str:
    return f"{preset_and_changes(rules).capitalize()}: {summary(rules)}."


def ladder_lines(ladder: Ladder) -> list[str]:
    """Return a club's ladder as lines of text: the season, the standings and the recent games."""
    lines = [clean_text(ladder.season, 40), ""] if ladder.season else []
    for place, standing in with_ranks(ladder.standings):
        record = f"won {standing.wins} of {standing.games}"
        lines.append(f"{place:>3}. {standing.rating:>5}  {clean_name(standing.name)}: {record}")
    if not ladder.standings:
        lines.append("No game has been rated this season.")
    if ladder.recent:
        lines += ["", "Recent games", *map(_game_line, ladder.recent)]
    return lines


def _game_line(game: RatedGame) -> str:
    sides = []
    for side, (names, score) in enumerate(zip(game.sides, game.scores, strict=False)):
        players = listed([clean_name(name) for name in names])
        won = " (won)" if side in game.winners else ""
        sides.append(f"{players} {score}{won}")
    ending = f", {game.how_won}" if game.how_won else ""
    number = f"Game {game.number}, " if game.number else ""
    return f"{number}{local_time_text(game.time)}  {'; '.join(sides)}{ending}"
