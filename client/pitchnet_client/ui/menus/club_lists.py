"""Dialogs for a club's lists: its people, its past events and a series' total standings.

The lobby's, the event's and the organiser's menus share them. The lists are fetched through `hall`,
the connection to the club's lobby, and their text is cleaned before it is shown.
"""

from collections.abc import Awaitable, Callable, Collection
from functools import partial
from typing import TYPE_CHECKING, Final, TypeVar

from pitchnet.errors import PitchError
from pitchnet.wire import events as wire
from pitchnet.wording.standings import standings_lines
from pitchnet.wording.text import MAX_NAME_CHARS, clean_name, clean_text, counted
from pitchnet_client.events.questions import ask
from pitchnet_client.ui.controls.dialogs import Dialogs, Menu, MenuAction, MenuItem

if TYPE_CHECKING:
    from pitchnet_client.net.hall import HallClient

T = TypeVar("T")
_MOST_WITHOUT_SEARCH: Final = 12
"""A longer list of people than this gets a Search item."""


async def confirm(dialogs: Dialogs, action: str, question: str, otherwise: str = "Stay") -> bool:
    """Ask `question`, and return whether the player picks `action` instead of `otherwise`."""
    answers = [MenuItem(otherwise, False), MenuItem(action, True)]
    return await dialogs.pick(Menu(action, answers, [question])) is True


def event_item(event: wire.EventSummary, value: T) -> MenuItem[T]:
    """Return a menu item that shows an event's name and status, and gives `value` when picked."""
    status = clean_text(event.status)
    about = f"{clean_text(event.day)}. {status} {clean_text(event.about)}"
    return MenuItem(clean_text(event.name, 40), value, status, about, id=f"event {event.id}")


def person_item(person: wire.ListedPerson) -> MenuItem[str]:
    """Return a menu item that shows a person, and gives their name when picked."""
    return MenuItem(clean_name(person.name), person.name, clean_text(person.note, 50))


def _check_name_length(typed: str) -> None:
    if len(typed.strip()) > MAX_NAME_CHARS:
        raise PitchError(f"A name has {MAX_NAME_CHARS} characters at most.")


async def pick_person(
    dialogs: Dialogs,
    hall: "HallClient",
    heading: str,
    apart_from: Collection[str] = (),
    new: str = "",
) -> str | None:
    """Let the player pick one of the club's people. Return the name, or None if they back out.

    The names in `apart_from` are left out. If `new` is given, it is the label of an extra item
    with which the player can type a name that is not listed.
    """
    search_text = ""
    while True:
        found = await ask(hall, wire.AskPeople(search_text), wire.People)
        people = [person_item(person) for person in found.people if person.name not in apart_from]
        search_item = MenuItem("Search", "", search_text or "by part of a name", key="s")
        new_name_item = MenuItem(new, "", "type the name", key="n")
        items = []
        if found.more or search_text or len(people) > _MOST_WITHOUT_SEARCH:
            items.append(search_item)
        if new:
            items.append(new_name_item)
        items += people
        if not items:
            raise PitchError("There is nobody to choose.")

        menu = partial(Menu[str], heading, items)
        picked = await dialogs.choose(menu, start=people[0].label if people else "")
        if picked is None:
            return None
        if picked is search_item:
            typed = await dialogs.ask(heading, "Part of the name:")
            search_text = clean_text(typed or "", 40)
        elif picked is new_name_item:
            if name := await dialogs.ask(heading, "Their name:", check=_check_name_length):
                return clean_text(name)
        else:
            return picked.value


async def show_total(dialogs: Dialogs, hall: "HallClient", event: wire.EventSummary) -> None:
    """Show the total standings of the series to which `event` belongs."""
    total = await ask(hall, wire.AskTotal(event.id), wire.Total)
    heading = f"{clean_text(event.name, 40)}: the total of {counted(total.nights, 'night')}"
    await dialogs.tell(heading, standings_lines(total.rows) if total.rows else ["No results yet."])


async def show_past_event(dialogs: Dialogs, hall: "HallClient", event: wire.EventSummary) -> None:
    """Show a finished event's menu, which offers its standings and the total of its series."""
    detail = await ask(hall, wire.AskDetail(event.id), wire.EventDetail)
    title = f"{clean_text(event.name, 40)}, {clean_text(event.day, 20)}"
    show_standings = partial(dialogs.tell, title, standings_lines(detail.standings))
    items: list[MenuItem[MenuAction]] = [
        MenuItem("Standings", show_standings, key="s"),
        MenuItem("The season's total", partial(show_total, dialogs, hall, event), key="n"),
    ]
    await dialogs.browse(lambda: Menu(title, items, [clean_text(event.status)]))


async def browse_past(
    dialogs: Dialogs,
    hall: "HallClient",
    open_event: Callable[[wire.EventSummary], Awaitable[object]],
) -> None:
    """List the finished events a page at a time, and call `open_event` on each that is picked."""
    skip = 0
    start = ""
    while True:
        past = await ask(hall, wire.AskPast(skip), wire.PastEvents)
        if not past.events:
            raise PitchError("No event has finished yet.")
        items = [
            MenuItem[wire.EventSummary | None](
                clean_text(event.name, 40),
                event,
                f"{clean_text(event.day, 20)}. {clean_text(event.status)}",
                id=f"event {event.id}",
            )
            for event in past.events
        ]
        if past.more:
            items.append(MenuItem("Older events", None))
        item = await dialogs.choose(partial(Menu, "Past events", items), start=start)
        if item is None:
            return
        start = item.id
        if item.value:
            await open_event(item.value)
        else:
            skip += len(past.events)
