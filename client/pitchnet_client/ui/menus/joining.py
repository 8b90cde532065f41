"""The Join and Watch menus, in which the player picks a table on the LAN or types an invite."""

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import Literal, TypeAlias

from pitchnet.errors import PitchError
from pitchnet.wire.invite import (
    Invite,
    LobbyAddress,
    parse_invite,
)
from pitchnet.wording.text import counted
from pitchnet_client.net.nearby import Nearby
from pitchnet_client.party import Visit, visiting
from pitchnet_client.party.looking import open_nearby
from pitchnet_client.party.requests import Join, VisitRequest, Watch
from pitchnet_client.session import Options
from pitchnet_client.ui.controls.dialogs import Menu, MenuItem
from pitchnet_client.ui.menus.tables import ShowProgress, TableLauncher
from pitchnet_client.venues.places import guest_settings

MakeRequest: TypeAlias = Callable[[Invite], VisitRequest]
"""Makes the request for an invite's table. It is `Join` or `Watch`."""


async def find_table(launcher: TableLauncher, heading: Literal["Join", "Watch"]) -> None:
    """List the tables on the LAN, with an item for typing an invite, and go to the one chosen.

    `heading` is the menu's title, and also says whether the player will play there or watch.
    """
    make_request: MakeRequest = Join if heading == "Join" else Watch
    async with AsyncExitStack() as stack:
        warning = ""
        try:
            nearby = await stack.enter_async_context(open_nearby(launcher.options))
        except PitchError as error:
            nearby = Nearby()  # An invite can still be typed.
            warning = str(error)
        menu = partial(_nearby_menu, launcher, heading, nearby, warning)
        picked = await launcher.dialogs.choose(menu, nearby.changed)
    if picked is None:
        return
    if picked.value:
        await launcher.sit(heading, make_request(picked.value))
    else:
        await go_by_invite(launcher, heading, make_request, launcher.lobby)


def _nearby_menu(
    launcher: TableLauncher, heading: str, nearby: Nearby, warning: str
) -> Menu[Invite | None]:
    items: list[MenuItem[Invite | None]] = [
        MenuItem("Type an invite", None, "as the host gave it to you", key="i")
    ]
    items += [
        MenuItem(
            f"{table.host}'s table",
            table.invite,
            note=f"{table.rules}, {seats_note(table.free_seats, table.started)}",
            about=str(table.invite),
            id=str(table.invite),
        )
        for table in nearby.tables
    ]
    if launcher.options.discovery:
        intro = "Tables on this network are listed as they are found."
    else:
        intro = "Looking for tables nearby is turned off."
    return Menu(heading, items, [intro], warning)


async def go_by_invite(
    launcher: TableLauncher, heading: str, make_request: MakeRequest, lobby: LobbyAddress | None
) -> None:
    """Ask for an invite, and stay at its table until the player leaves.

    An invite that names no lobby is looked for at `lobby`. If the table cannot be reached or
    refuses the player, the invite is offered again to be corrected.
    """
    prompt = "The host's five words, or an invite such as maple-otter-42@cards.example.org:"
    read_invite = partial(parse_invite, lobby=lobby)
    question = prompt
    typed = ""
    reached_table = False

    @asynccontextmanager
    async def connect(options: Options, _: ShowProgress) -> AsyncIterator[Visit]:
        nonlocal reached_table
        invite = read_invite(typed)
        async with visiting(make_request(invite), options) as visit:
            launcher.remember(**guest_settings(invite.lobby, launcher.dialogs.settings))
            try:
                yield visit
            finally:
                reached_table = visit.session.snapshot.terms is not None

    while True:
        typed = await launcher.dialogs.ask(heading, question, typed, read_invite) or ""
        if not typed:
            return
        try:
            if await launcher.confirm_relays(read_invite(typed).lobby):
                await launcher.sit_using(heading, connect)
                return
        except PitchError as error:
            if reached_table:  # Then the invite was right, and something else went wrong.
                raise
            question = f"{error}\n\n{prompt}"


def seats_note(free_seats: int, started: bool) -> str:
    """Return a few words on a listed table's seats: "2 seats free", "full" or "playing"."""
    if started:
        return "playing"
    return f"{counted(free_seats, 'seat')} free" if free_seats else "full"
