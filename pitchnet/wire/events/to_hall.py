"""What a client sends to a lobby's hall about the club's events.

In these messages, `event` is an event's id. The answers are in `from_hall`.
"""

from typing import TypeAlias

from pitchnet.wire.codec import Message, Name
from pitchnet.wire.events.acts import OrganiserAct
from pitchnet.wire.events.fields import (
    CodeOrNone,
    Names,
    Number,
)
from pitchnet.wire.greeting import Sentence


class AskEvents(Message, frozen=True):
    """Asks for `Events` now, and again whenever they change."""


class Follow(Message, frozen=True):
    """Subscribes to one event's news, and tells the club that the player is present.

    A client follows one event at a time, and event 0 is none. It sends this again whenever `at` or
    `began` changes.
    """

    event: Number
    at: CodeOrNone = ""
    """The room code of the table where this client sits."""
    began: bool = False
    """Whether every seat at that table has signed the opening."""


class SignUp(Message, frozen=True):
    """Enters this player. They and `partners` are a team once each has named the others.

    With `substitute`, the player only stands by for an empty seat. `partners` may then name one
    player, whose team is the only one that they stand by for.
    """

    event: Number
    partners: Names = ()
    substitute: bool = False


class DropOut(Message, frozen=True):
    """Takes this player out of the event."""

    event: Number


class PlayEarly(Message, frozen=True):
    """Asks to play this player's league fixture of that round before its night."""

    event: Number
    round: Number


class Organise(Message, frozen=True):
    """Asks the club to perform an act. It is refused unless the sender is an organiser."""

    act: OrganiserAct


class AskDetail(Message, frozen=True):
    """Asks for an `EventDetail`, with the tables of one round. Round 0 is the one in play."""

    event: Number
    round: Number = 0


class AskPeople(Message, frozen=True):
    """Asks for the `People` whose names contain the text `like`."""

    like: Name = ""


class AskPast(Message, frozen=True):
    """Asks for one page of `PastEvents` events, leaving out the latest `skip`."""

    skip: Number = 0


class AskTotal(Message, frozen=True):
    """Asks for the `Total` of the series that this event is in."""

    event: Number


class SayInEvent(Message, frozen=True, tag="say"):
    """Sends a line of chat to everyone who follows the same event."""

    text: Sentence


EventQuestion: TypeAlias = AskDetail | AskPeople | AskPast | AskTotal
"""A request that only asks for information."""
EventRequest: TypeAlias = SignUp | DropOut | PlayEarly | Organise | EventQuestion
"""A message to which the hall sends exactly one `EventReply`."""
ToEvents: TypeAlias = AskEvents | Follow | EventRequest | SayInEvent
"""Any message that a client sends about events."""
