"""A lobby's hall: its tables, who is there, quick match and the ladder. Its words are cleaned."""

from functools import partial
from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.rules import Rules, rules_title
from pitchnet.rules.explain import origin, summary
from pitchnet.wire.events import AskEvents
from pitchnet.wire.hall import Advert, Browse, Ladder, Listing, Pool, RatedGame, ranked
from pitchnet.wire.invite import Invite, LobbyAddress
from pitchnet.wording.text import clean_name, clean_text, listed
from pitchnet_client.events.attendance import Attendance
from pitchnet_client.history.report import when
from pitchnet_client.party import visiting
from pitchnet_client.party.looking import open_hall
from pitchnet_client.party.requests import Join, QuickMatch, Watch
from pitchnet_client.runtime.errors import InputError
from pitchnet_client.ui.controls.dialogs import Deed, Menu, MenuItem
from pitchnet_client.ui.menus.club_lists import browse_past, event_item, show_past
from pitchnet_client.ui.menus.event import EventVisit
from pitchnet_client.ui.menus.hosting import host_table
from pitchnet_client.ui.menus.organiser import Organiser, organise_club
from pitchnet_client.ui.menus.rules_editor import edit_rules, show_rules
from pitchnet_client.ui.menus.tables import Report, Tables, Way, seats_left

if TYPE_CHECKING:
    from pitchnet_client.net.hall import HallClient

_ANSWER_SECONDS: Final = 10.0
_NOTHING_LISTED: Final = Listing((), (), (), 0, 0)


async def visit_lobby(tables: Tables) -> None:
    address = tables.lobby or await tables.ask_lobby()
    while address:
        try:
            address = await _visit(tables, address)
        except InputError:
            raise
        except PitchError as error:
            address = await tables.ask_lobby(f"{error}\n\n", str(address))


async def _visit(tables: Tables, address: LobbyAddress) -> LobbyAddress | None:
    """Gives the lobby to go to next, if any."""
    async with tables.entered("Lobby", lambda options, _: open_hall(address, options)) as hall:
        if hall is None:
            return None
        tables.keep(lobby=str(address))
        # A member who has since chosen another name for this computer keeps it.
        is_unnamed = tables.options.member_code or not tables.dialogs.settings.name
        if hall.welcome.member and is_unnamed:
            tables.keep(name=clean_name(hall.welcome.member))
        return await _Lobby(tables, address, hall).run()


class _Lobby:
    def __init__(self, tables: Tables, address: LobbyAddress, hall: "HallClient") -> None:
        self._tables, self._dialogs = tables, tables.dialogs
        self._address, self._hall = address, hall
        self._rules = hall.welcome.rules or tables.dialogs.settings.rules

    async def run(self) -> LobbyAddress | None:
        hall = self._hall
        hall.wish(Browse())
        hall.wish(AskEvents())
        await self._dialogs.wait("Lobby", lambda _: hall.until(self._has_arrived, _ANSWER_SECONDS))
        elsewhere = await self._dialogs.browse(self._menu, hall.changed)
        return elsewhere if isinstance(elsewhere, LobbyAddress) else None

    def _has_arrived(self) -> object:
        hall = self._hall
        return hall.error or (hall.listing and hall.events.listed)

    def _menu(self) -> Menu[Deed]:
        hall, listing = self._hall, self._hall.listing or _NOTHING_LISTED
        title = clean_text(hall.welcome.club, 50) or "Lobby"
        intro = [clean_text(hall.welcome.motd, 230)] if hall.welcome.motd else []
        if not listing.tables:
            intro.append("No table is open. Start a quick match, or create one.")
        trouble = str(hall.error or "The connection is down. Reconnecting.")
        names = [clean_name(person.name) for person in listing.online]
        return Menu(
            title,
            [*self._event_items(), *self._deeds(listing), *map(self._table_item, listing.tables)],
            intro,
            trouble if hall.error or not hall.online else "",
            str(self._address),
            (f"{listing.online_count} online", names),
        )

    def _event_items(self) -> list[MenuItem[Deed]]:
        """List the events to come, and the ways to those that are over and to organising."""
        hall = self._hall
        if (listed := hall.events.listed) is None:
            return []
        coming = [event for event in listed.events if event.state != "finished"]
        items: list[MenuItem[Deed]] = [
            event_item(it, partial(self._attend, it.id)) for it in coming
        ]
        if len(coming) < len(listed.events):
            past = partial(
                browse_past, self._dialogs, hall, partial(show_past, self._dialogs, hall)
            )
            items.append(MenuItem("Past events", past, "and the season's totals", key="p"))
        if listed.organiser:
            organiser = Organiser(self._dialogs, hall, self._address)
            organise = partial(organise_club, organiser, self._rules)
            items.append(MenuItem("Organise", organise, "events and members", key="g"))
        return items

    async def _attend(self, event: int) -> None:
        attendance = Attendance(self._hall, self._address, event)
        if standings := await EventVisit(self._tables, attendance).run():
            await self._dialogs.tell("Final standings", standings)

    def _deeds(self, listing: Listing) -> list[MenuItem[Deed]]:
        tables, rules, keeps_ladder = self._tables, self._rules, self._hall.welcome.referee
        about_match = "Play with whoever else asks for the same rules."
        items: list[MenuItem[Deed]] = []
        for label, key, rated in [("Quick match", "m", False), ("Rated match", "r", True)]:
            pool = next((p for p in listing.pools if (p.rules, p.rated) == (rules, rated)), None)
            note = f"{pool.waiting if pool else 0} of {rules.players} waiting"
            if keeps_ladder or not rated:
                items.append(
                    MenuItem(label, partial(self._match, rules, rated), note, about_match, key)
                )
        by_invite = partial(tables.by_invite, "Join", Join, self._address)
        items += [
            MenuItem(
                "Create a table", lambda: host_table(tables, self._address, self._rules), key="c"
            ),
            MenuItem("Join by invite", by_invite, key="j"),
            MenuItem("Rules", self._choose_rules, rules_title(rules), _about(rules), "u"),
        ]
        if keeps_ladder:
            items.append(MenuItem("Standings", self._standings, "and recent games", key="s"))
        items.append(MenuItem("Another lobby", tables.ask_lobby, key="o"))
        return items + [self._pool_item(pool) for pool in listing.pools if pool.rules != rules]

    def _pool_item(self, pool: Pool) -> MenuItem[Deed]:
        note = f"{pool.waiting} of {pool.rules.players}, {_title(pool.rules, pool.rated)}"
        deed = partial(self._match, pool.rules, pool.rated)
        return MenuItem(
            "Match waiting", deed, note, _about(pool.rules), id=repr((pool.rules, pool.rated))
        )

    def _table_item(self, table: Advert) -> MenuItem[Deed]:
        names = [clean_name(name) for name in table.players]
        note = f"{seats_left(table.free_seats, table.started)}, {_title(table.rules, table.rated)}"
        about = f"{listed(names)}. {_about(table.rules)}"
        label = f"{names[0][:12] if names else 'Nobody'}'s table"
        return MenuItem(label, partial(self._approach, table, label), note, about, id=table.code)

    async def _approach(self, table: Advert, label: str) -> None:
        rules = table.rules
        ways: list[MenuItem[Way | None]] = []
        if table.free_seats:
            ways.append(MenuItem("Join", Join, "take a free seat", key="j"))
        if table.watchable:
            ways.append(MenuItem("Watch", Watch, "look on", key="w"))
        ways.append(MenuItem("Read the rules", None, key="r"))
        players = listed([clean_name(name) for name in table.players])
        menu = Menu(
            label, ways, [f"{_title(table.rules, table.rated)}: {players}.", _about(table.rules)]
        )
        while (item := await self._dialogs.choose(lambda: menu)) and item.value is None:
            await show_rules(self._dialogs, rules)
        if item and (way := item.value):
            # Strangers never learn each other's addresses.
            invite = Invite(table.code, self._address)
            await self._tables.sit_by(
                label, lambda options, _: visiting(way(invite), replace(options, relay_only=True))
            )

    async def _choose_rules(self) -> None:
        self._rules = await edit_rules(self._dialogs, self._rules)
        self._tables.keep(rules=self._rules)

    async def _match(self, rules: Rules, rated: bool) -> None:
        def waiting(report: Report, pool: Pool) -> None:
            report(
                f"Waiting for {_title(rules, rated)}: {pool.waiting} of {rules.players} players."
            )

        await self._tables.sit_by(
            "Quick match",
            lambda options, report: visiting(
                QuickMatch(self._address, rules, rated, partial(waiting, report)), options
            ),
        )

    async def _standings(self) -> None:
        hall = self._hall
        hall.ladder = None
        hall.ask_ladder()
        came = await self._dialogs.wait(
            "Standings", lambda _: hall.until(lambda: hall.ladder, _ANSWER_SECONDS)
        )
        if hall.ladder:
            await self._dialogs.tell("Standings", ladder_lines(hall.ladder))
        elif came is not None:
            raise PitchError("The lobby did not send its standings.")


def _title(rules: Rules, rated: bool) -> str:
    return f"rated {rules_title(rules)}" if rated else rules_title(rules)


def _about(rules: Rules) -> str:
    return f"{origin(rules).capitalize()}: {summary(rules)}."


def ladder_lines(ladder: Ladder) -> list[str]:
    lines = [clean_text(ladder.season, 40), ""] if ladder.season else []
    lines += [
        f"{place:>3}. {one.rating:>5}  {clean_name(one.name)}: won {one.wins} of {one.games}"
        for place, one in ranked(ladder.standings)
    ] or ["No game has been rated this season."]
    return [*lines, "", "Recent games", *map(_game_line, ladder.recent)] if ladder.recent else lines


def _game_line(game: RatedGame) -> str:
    sides = [
        f"{listed([clean_name(name) for name in names])} {score}"
        + (" (won)" if side in game.winners else "")
        for side, (names, score) in enumerate(zip(game.sides, game.scores, strict=False))
    ]
    ending = f", {game.how_won}" if game.how_won else ""
    number = f"Game {game.number}, " if game.number else ""
    return f"{number}{when(game.time)}  {'; '.join(sides)}{ending}"
