"""Asking a lobby's hall about its club's events and people, and waiting for the answers."""

from typing import TYPE_CHECKING, Final, TypeVar

from pitchnet.errors import PitchError
from pitchnet.wire import events as wire
from pitchnet.wording.text import clean_text

if TYPE_CHECKING:
    from pitchnet_client.net.hall import HallClient

R = TypeVar("R", bound=wire.EventReply)
_ANSWER_SECONDS: Final = 10.0


async def ask(hall: "HallClient", question: wire.EventQuestion, kind: type[R]) -> R:
    """Send a question, and return the club's reply. Raises unless the reply is of this kind."""
    reply = await hall.ask(question)
    if not isinstance(reply, kind):
        raise PitchError("The lobby answered another question than was asked.")
    return reply


async def listed_events(hall: "HallClient") -> tuple[wire.EventSummary, ...]:
    """Wait for a hall's list of events, and return it. `AskEvents` must have been sent already."""
    await hall.until(lambda: hall.events.listed or hall.error, _ANSWER_SECONDS)
    if hall.events.listed is None:
        raise hall.error or PitchError("The lobby did not list its events.")
    return hall.events.listed.events


def event_named(events: tuple[wire.EventSummary, ...], name: str) -> wire.EventSummary | None:
    """Find the first event that has this name in any case, or that `event-N` means."""
    wanted = clean_text(name).casefold()
    for event in events:
        if wanted in (event.name.casefold(), f"event-{event.id}"):
            return event
    return None
