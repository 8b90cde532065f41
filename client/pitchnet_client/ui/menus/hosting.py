"""The terms of a new table."""

from functools import partial
from typing import Final

from pitchnet.rules import Rules, rules_title
from pitchnet.rules.explain import origin
from pitchnet.table import Terms
from pitchnet.wire.invite import LobbyAddress, MeetingPlace, Relays
from pitchnet_client.party.requests import Host
from pitchnet_client.ui.controls.dialogs import Deed, Menu, MenuItem
from pitchnet_client.ui.menus.rules_editor import edit_rules
from pitchnet_client.ui.menus.tables import Tables
from pitchnet_client.venues.places import place_settings

_TIMERS: Final = (0, 15, 30, 60, 120)
_SWITCHES: Final = {
    "public": ("Listed", "Anyone in the lobby may sit down. If not, only those you invite."),
    "rated": ("Rated", "The game counts on the club's ladder: no bots, no hints."),
    "spectators": ("Spectators", "Whether others may watch. They see no card before it is played."),
    "hints": ("Hints", "Whether players may ask for hints. The table is shown who does."),
    "open_hands": ("Open hands", "All cards lie face up, for teaching. Every player must agree."),
}


async def host_table(
    tables: Tables, lobby: LobbyAddress | None = None, rules: Rules | None = None
) -> None:
    """Open a table: listed in the lobby that the player is in, or else at the last place used."""
    await tables.dialogs.browse(_Form(tables, lobby, rules or tables.dialogs.settings.rules).menu)


class _Form:
    def __init__(self, tables: Tables, lobby: LobbyAddress | None, rules: Rules) -> None:
        self._tables, self._dialogs = tables, tables.dialogs
        last: dict[str, MeetingPlace] = {"lobby": tables.lobby, "lan": None, "internet": Relays()}
        self._place, self._rules = lobby or last[self._dialogs.settings.place], rules
        self._on = {"spectators", "hints", "public"} if lobby else {"spectators", "hints"}
        self._timer = 0

    @property
    def _at_lobby(self) -> bool:
        return isinstance(self._place, LobbyAddress)

    def menu(self) -> Menu[Deed]:
        where = "over the internet" if self._place else "on this network"
        if self._at_lobby:
            where = f"at the lobby {self._place}"
        about_open = "Next you get the invite, and arrange seats and bots."
        about_where = "On this network, over the internet, or at a club's lobby."
        timer = f"{self._timer} seconds" if self._timer else "off"
        about_timer = "After this long, a player's own client moves for them."
        items: list[MenuItem[Deed]] = [
            MenuItem("Open the table", self._open, "", about_open, "o"),
            MenuItem("Where", self._choose_place, where, about_where, "w"),
            MenuItem(
                "Rules", self._choose_rules, rules_title(self._rules), origin(self._rules), "u"
            ),
            MenuItem("Turn timer", self._next_timer, timer, about_timer),
        ]
        for name, (label, about) in _SWITCHES.items():
            if self._at_lobby or name not in ("public", "rated"):
                note = "yes" if name in self._on else "no"
                items.append(MenuItem(label, partial(self._flip, name), note, about))
        return Menu("Host a table", items)

    async def _flip(self, name: str) -> None:
        self._on ^= {name}

    async def _next_timer(self) -> None:
        self._timer = _TIMERS[(_TIMERS.index(self._timer) + 1) % len(_TIMERS)]

    async def _choose_rules(self) -> None:
        self._rules = await edit_rules(self._dialogs, self._rules)

    async def _choose_place(self) -> None:
        places = [
            MenuItem("On this network", "lan", "for players in the same house"),
            MenuItem(
                "Over the internet", "internet", "you read out five words; no server is needed"
            ),
            MenuItem("At a lobby", "lobby", "a server that a club or a friend runs"),
        ]
        match await self._dialogs.pick(Menu("Where", places)):
            case "lan":
                self._place = None
            case "internet":
                self._place = Relays()
            case "lobby":
                self._place = await self._tables.ask_lobby() or self._place

    async def _open(self) -> bool:
        on, settings = self._on, self._dialogs.settings
        if not await self._tables.agrees_to(self._place):
            return False
        terms = Terms(
            self._rules, "spectators" in on, "open_hands" in on, self._timer, hints="hints" in on
        )
        request = Host(
            terms,
            self._place,
            public=self._at_lobby and "public" in on,
            rated=self._at_lobby and "rated" in on,
        )
        self._tables.keep(rules=self._rules, **place_settings(self._place, settings))
        await self._tables.sit("Opening the table", request)
        return True
