"""Asking a club about its events and its people."""

from typing import TYPE_CHECKING, Final, TypeVar

from pitchnet.errors import PitchError
from pitchnet.wire import events as wire
from pitchnet.wording.text import clean_text

if TYPE_CHECKING:
    from pitchnet_client.net.hall import HallClient

R = TypeVar("R", bound=wire.EventReply)
_ANSWER_SECONDS: Final = 10.0


async def ask(hall: "HallClient", question: wire.EventQuestion, kind: type[R]) -> R:
    """Give the club's reply, which must be of this kind."""
    reply = await hall.ask(question)
    if not isinstance(reply, kind):
        raise PitchError("The lobby answered another question than was asked.")
    return reply


async def listed_events(hall: "HallClient") -> tuple[wire.EventSummary, ...]:
    """Wait for the events that a hall lists, once it has been asked for them."""
    await hall.until(lambda: hall.events.listed or hall.error, _ANSWER_SECONDS)
    if hall.events.listed is None:
        raise hall.error or PitchError("The lobby did not list its events.")
    return hall.events.listed.events


def event_named(events: tuple[wire.EventSummary, ...], name: str) -> wire.EventSummary | None:
    """Find an event by its name, or as `event-N`."""
    wanted = clean_text(name).casefold()
    return next((it for it in events if wanted in (it.name.casefold(), f"event-{it.id}")), None)
