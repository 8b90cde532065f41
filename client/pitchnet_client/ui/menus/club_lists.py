"""The lists that a club keeps, to read or to pick from: people, past events and totals."""

from collections.abc import Awaitable, Callable, Collection
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from pitchnet.errors import PitchError
from pitchnet.wire import events as wire
from pitchnet.wording.standings import standings_lines
from pitchnet.wording.text import MAX_NAME_CHARS, clean_name, clean_text, counted
from pitchnet_client.events.questions import ask
from pitchnet_client.ui.controls.dialogs import Deed, Dialogs, Menu, MenuItem

if TYPE_CHECKING:
    from pitchnet_client.net.hall import HallClient

T = TypeVar("T")


async def confirmed(dialogs: Dialogs, deed: str, question: str, otherwise: str = "Stay") -> bool:
    answers = [MenuItem(otherwise, False), MenuItem(deed, True)]
    return await dialogs.pick(Menu(deed, answers, [question])) is True


def event_item(event: wire.EventSummary, value: T) -> MenuItem[T]:
    status = clean_text(event.status)
    about = f"{clean_text(event.day)}. {status} {clean_text(event.about)}"
    return MenuItem(clean_text(event.name, 40), value, status, about, id=f"event {event.id}")


def person_item(person: wire.Listed) -> MenuItem[str]:
    return MenuItem(clean_name(person.name), person.name, clean_text(person.note, 50))


def check_name(typed: str) -> None:
    if len(typed.strip()) > MAX_NAME_CHARS:
        raise PitchError(f"A name has {MAX_NAME_CHARS} characters at most.")


async def pick_person(
    dialogs: Dialogs,
    hall: "HallClient",
    heading: str,
    apart_from: Collection[str] = (),
    new: str = "",
) -> str | None:
    """Pick one of the club's people. `new` labels the item that takes a name which is not there."""
    like = ""
    while True:
        found = await ask(hall, wire.AskPeople(like), wire.People)
        items = [person_item(it) for it in found.people if it.name not in apart_from]
        searching = MenuItem("Search", "", like or "by part of a name", key="s")
        typing = MenuItem(new, "", "type the name", key="n")
        others = [searching] if found.more or like or len(items) > 12 else []
        others += [typing] if new else []
        if not (items or others):
            raise PitchError("There is nobody to choose.")
        menu = partial(Menu[str], heading, [*others, *items])
        item = await dialogs.choose(menu, start=items[0].label if items else "")
        if item is searching:
            like = clean_text(await dialogs.ask(heading, "Part of the name:") or "", 40)
        elif item is not typing:
            return item.value if item else None
        elif name := await dialogs.ask(heading, "Their name:", check=check_name):
            return clean_text(name)


async def show_total(dialogs: Dialogs, hall: "HallClient", event: wire.EventSummary) -> None:
    total = await ask(hall, wire.AskTotal(event.id), wire.Total)
    heading = f"{clean_text(event.name, 40)}: the total of {counted(total.nights, 'night')}"
    await dialogs.tell(heading, standings_lines(total.rows) if total.rows else ["No results yet."])


async def show_past(dialogs: Dialogs, hall: "HallClient", event: wire.EventSummary) -> None:
    """Offer a finished event's standings, and the total of its series."""
    detail = await ask(hall, wire.AskDetail(event.id), wire.Detail)
    title = f"{clean_text(event.name, 40)}, {clean_text(event.day, 20)}"
    items: list[MenuItem[Deed]] = [
        MenuItem(
            "Standings", partial(dialogs.tell, title, standings_lines(detail.standings)), key="s"
        ),
        MenuItem("The season's total", partial(show_total, dialogs, hall, event), key="n"),
    ]
    await dialogs.browse(lambda: Menu(title, items, [clean_text(event.status)]))


async def browse_past(
    dialogs: Dialogs,
    hall: "HallClient",
    open_event: Callable[[wire.EventSummary], Awaitable[object]],
) -> None:
    """List the finished events a page at a time, and open those that are picked."""
    skip = 0
    start = ""
    while True:
        past = await ask(hall, wire.AskPast(skip), wire.Past)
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
        items += [MenuItem("Older events", None)] if past.more else []
        item = await dialogs.choose(partial(Menu, "Past events", items), start=start)
        if item is None:
            return
        start = item.id
        if item.value:
            await open_event(item.value)
        else:
            skip += len(past.events)
