"""The Host menu: a form for the place and the terms of a new table, which it then opens."""

from functools import partial
from typing import Final

from pitchnet.rules import Rules, rules_title
from pitchnet.rules.explain import preset_and_changes
from pitchnet.table import Terms
from pitchnet.wire.invite import LobbyAddress, MeetingPlace, Relays
from pitchnet_client.party.requests import Host
from pitchnet_client.ui.controls.dialogs import Menu, MenuAction, MenuItem
from pitchnet_client.ui.menus.rules_editor import edit_rules
from pitchnet_client.ui.menus.tables import TableLauncher
from pitchnet_client.venues.places import place_settings

_TIMER_SECONDS: Final = (0, 15, 30, 60, 120)
"""The turn timers through which the form cycles. 0 is no timer."""
_SWITCHES: Final = {
    "public": ("Listed", "Anyone in the lobby may sit down. If not, only those you invite."),
    "rated": ("Rated", "The game counts on the club's ladder: no bots, no hints."),
    "spectators": ("Spectators", "Whether others may watch. They see no card before it is played."),
    "hints": ("Hints", "Whether players may ask for hints. The table is shown who does."),
    "open_hands": ("Open hands", "All cards lie face up, for teaching. Every player must agree."),
}
"""The label and the explanation of each yes-or-no item of the form."""
_LOBBY_ONLY_SWITCHES: Final = ("public", "rated")


async def host_table(
    launcher: TableLauncher, lobby: LobbyAddress | None = None, rules: Rules | None = None
) -> None:
    """Show the form for a new table and, if the player opens it, stay there until they leave.

    With `lobby`, the form starts with a table that is listed in that lobby. Otherwise it starts at
    the place used last. Without `rules`, it starts with the rules used last.
    """
    form = _HostForm(launcher, lobby, rules or launcher.dialogs.settings.rules)
    await launcher.dialogs.browse(form.menu)


class _HostForm:
    """The choices made so far for a new table, and the menu that changes them."""

    def __init__(self, launcher: TableLauncher, lobby: LobbyAddress | None, rules: Rules) -> None:
        self._launcher = launcher
        self._dialogs = launcher.dialogs
        places: dict[str, MeetingPlace] = {
            "lobby": launcher.lobby,
            "lan": None,
            "internet": Relays(),
        }
        self._place = lobby or places[self._dialogs.settings.place]
        self._rules = rules
        self._switched_on = {"spectators", "hints"}
        if lobby:
            self._switched_on.add("public")
        self._turn_seconds = 0

    @property
    def _at_lobby(self) -> bool:
        return isinstance(self._place, LobbyAddress)

    @property
    def _place_words(self) -> str:
        if self._at_lobby:
            return f"at the lobby {self._place}"
        return "over the internet" if self._place else "on this network"

    def menu(self) -> Menu[MenuAction]:
        """Return the form as it now stands."""
        items: list[MenuItem[MenuAction]] = [
            MenuItem(
                "Open the table",
                self._open,
                about="Next you get the invite, and arrange seats and bots.",
                key="o",
            ),
            MenuItem(
                "Where",
                self._choose_place,
                note=self._place_words,
                about="On this network, over the internet, or at a club's lobby.",
                key="w",
            ),
            MenuItem(
                "Rules",
                self._choose_rules,
                note=rules_title(self._rules),
                about=preset_and_changes(self._rules),
                key="u",
            ),
            MenuItem(
                "Turn timer",
                self._next_timer,
                note=f"{self._turn_seconds} seconds" if self._turn_seconds else "off",
                about="After this long, a player's own client moves for them.",
            ),
        ]
        for name, (label, about) in _SWITCHES.items():
            if self._at_lobby or name not in _LOBBY_ONLY_SWITCHES:
                note = "yes" if name in self._switched_on else "no"
                items.append(MenuItem(label, partial(self._toggle, name), note, about))
        return Menu("Host a table", items)

    async def _toggle(self, name: str) -> None:
        self._switched_on ^= {name}

    async def _next_timer(self) -> None:
        following = _TIMER_SECONDS.index(self._turn_seconds) + 1
        self._turn_seconds = _TIMER_SECONDS[following % len(_TIMER_SECONDS)]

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
                self._place = await self._launcher.ask_lobby() or self._place

    async def _open(self) -> bool:
        """Open the table, and stay at it. Return True, which closes the form, if it was opened."""
        if not await self._launcher.confirm_relays(self._place):
            return False
        terms = Terms(
            self._rules,
            spectators="spectators" in self._switched_on,
            open_hands="open_hands" in self._switched_on,
            turn_seconds=self._turn_seconds,
            hints="hints" in self._switched_on,
        )
        request = Host(
            terms,
            self._place,
            public=self._at_lobby and "public" in self._switched_on,
            rated=self._at_lobby and "rated" in self._switched_on,
        )
        place_changes = place_settings(self._place, self._dialogs.settings)
        self._launcher.remember(rules=self._rules, **place_changes)
        await self._launcher.sit("Opening the table", request)
        return True
