"""`pitchnet event`: sign up for a club's event, and play every round of it."""

import argparse
from functools import partial
from typing import TYPE_CHECKING, Final

from pitchnet.errors import PitchError, UsageError
from pitchnet.parsing.typed import describe_value, suggestion
from pitchnet.wire.events import EventSummary, SignUp
from pitchnet.wording.text import clean_text, listed
from pitchnet_client.cli.flags.display import add_display_arguments, settings_from
from pitchnet_client.cli.flags.table import (
    add_network_arguments,
    add_seat_arguments,
    lobby_from,
    options_from,
)
from pitchnet_client.events.attendance import Attendance, open_club
from pitchnet_client.events.questions import event_named, listed_events
from pitchnet_client.runtime.console import say
from pitchnet_client.storage.settings import remember
from pitchnet_client.ui.controls.dialogs import Dialogs, Menu
from pitchnet_client.ui.menus.club_lists import event_item
from pitchnet_client.ui.menus.event import EventVisit
from pitchnet_client.ui.menus.front_ends import run_dialogs
from pitchnet_client.ui.menus.tables import TableLauncher

if TYPE_CHECKING:
    from pitchnet_client.net.hall import HallClient

EXAMPLES: Final = """\
pitchnet event --lobby cards.example.org       tonight's event, or back to it after a crash
pitchnet event "Winter League" --partner Ben   as a pair, at the lobby used last
pitchnet event Tuesday --substitute            stand by for an empty seat
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `pitchnet event`."""
    parser.add_argument(
        "event", nargs="?", metavar="NAME", help="or event-N; needed if there are several"
    )
    parser.add_argument(
        "--partner", metavar="NAME", action="append", default=[], help="who must name you too"
    )
    parser.add_argument(
        "--substitute",
        action="store_true",
        help="only fill an empty seat; with --partner, only in that player's team",
    )
    add_seat_arguments(parser)
    add_display_arguments(parser)
    add_network_arguments(parser, "the club's lobby, in place of the one used last")


def run(args: argparse.Namespace) -> int:
    """Sign up for the event unless it is over, attend it, and print any final standings."""
    settings = settings_from(args)
    given_lobby = lobby_from(args)
    standings: list[str] = []

    async def attend(dialogs: Dialogs) -> None:
        launcher = TableLauncher(dialogs, partial(options_from, args))
        lobby = given_lobby or launcher.lobby
        if lobby is None:
            raise UsageError("An event is at a club: give --lobby URL.")
        async with open_club(lobby, launcher.options) as hall:
            remember(name=settings.name if args.name else None, lobby=str(lobby))
            event = await _choose_event(dialogs, hall, args.event)
            if event is None:
                return
            if event.state != "finished":
                partners = tuple(clean_text(name, 80) for name in args.partner[:6])
                answer = await hall.request(SignUp(event.id, partners, args.substitute))
                dialogs.announce([answer])
            visit = EventVisit(launcher, Attendance(hall, lobby, event.id), args.record)
            standings.extend(await visit.run())

    run_dialogs(settings, attend)
    for line in standings:  # Printed only now, so that they stay when the full screen closes.
        say(line)
    return 0


async def _choose_event(
    dialogs: Dialogs, hall: "HallClient", name: str | None
) -> EventSummary | None:
    """Return the event called `name`, or with no name the only one that has not finished.

    If there are several, the player picks one. Return None if they back out.
    """
    events = await listed_events(hall)
    named = event_named(events, name) if name else None
    if named:
        return named
    coming = [event for event in events if event.state != "finished"]
    names = [clean_text(event.name, 40) for event in coming]
    if not coming:
        raise PitchError("This lobby has no event to sign up for.")
    if name:
        raise PitchError(
            f"This lobby has no event {describe_value(name)}. {suggestion(name, names)}"
        )
    if len(coming) == 1:
        return coming[0]
    if not dialogs.attended:
        raise UsageError(f"Name the event: {listed(names, 'or')}.")
    return await dialogs.pick(Menu("Events", [event_item(event, event) for event in coming]))
