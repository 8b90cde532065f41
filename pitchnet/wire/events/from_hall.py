"""What a lobby's hall sends to a client about the club's events.

Some messages reply to a request (`EventReply`). The others are news, which the hall sends whenever
it changes to the clients that asked for the list of events or that follow one.
"""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from pitchnet.rules import Rules
from pitchnet.wire.codec import Bytes32, Key, Message, Name
from pitchnet.wire.events.acts import Create
from pitchnet.wire.events.fields import (
    CodeOrNone,
    Format,
    Moment,
    Names,
    Number,
    State,
)
from pitchnet.wire.greeting import Sentence


class EventAnswer(Message, frozen=True, tag="answer"):
    """Reports the outcome of a request. If `done` is true, the change is on disk."""

    done: bool
    message: Sentence
    code: Name = ""
    """A new member code, which only the organiser who asked for it gets."""
    doubted: bool = False
    """Whether the act was refused only as a likely slip, and can be sent again with `confirm`."""


class EventSummary(Struct, frozen=True):
    """One event, as a list or a heading shows it.

    The lobby writes `status`, `about` and `day`, so that their times are in the club's time zone.
    """

    id: Number
    name: Name
    format: Format
    state: State
    team_size: Number
    """How many players enter together: 1 in a mixer."""
    status: Sentence
    """How the event stands, such as the round in play."""
    about: Sentence
    """Its format, length and rules."""
    day: Name = ""
    """Its date, in words."""


class Events(Message, frozen=True):
    """The club's events: first the unfinished ones, and then the latest that have finished."""

    events: tuple[EventSummary, ...]
    organiser: bool = False
    """Whether the receiver is an organiser of the club."""


class Placing(Struct, frozen=True, array_like=True):
    """One row of the standings: a player in a mixer, and otherwise a team."""

    rank: Number
    players: Names
    games: Number
    wins: float
    """A level game between fixed teams is half a win."""
    points: float
    against: float
    """The points that their opponents scored."""


class Placings(Message, frozen=True):
    """An event's standings, the best first."""

    event: Number
    rows: tuple[Placing, ...]


class TableNews(Struct, frozen=True, array_like=True):
    """One fixture of an event: who plays in it, and how it stands."""

    round: Number
    table: Number
    sides: Annotated[tuple[Names, ...], Meta(max_length=6)]
    status: Sentence
    """The score, or a few words such as "playing"."""
    over: bool
    """Whether the fixture has a result."""
    watch: CodeOrNone = ""
    """The table's room code, while its game can be watched."""
    real_cards: bool = False
    """Whether it is played with a real deck, because a player has no computer."""
    withdrawn: bool = False
    """Whether it is over only because a side withdrew, so that a substitute can revive it."""


class RoundNews(Message, frozen=True, tag="news"):
    """An event's summary, with the tables of the round in play or a league's next ones."""

    event: EventSummary
    tables: tuple[TableNews, ...]


class TableCall(Struct, frozen=True):
    """Calls a player to a table, and says how that table must be set up.

    A game counts for the event only if it has this room code, these terms and these keys.
    """

    code: CodeOrNone
    rules: Rules
    referee: Key
    grace_seconds: Annotated[int, Meta(ge=0, le=86_400)]
    keys: Annotated[tuple[Key, ...], Meta(min_length=2, max_length=6)]
    """The players' keys, by seat."""
    host: Annotated[int, Meta(ge=0, le=5)]
    """The seat that opens the table."""
    time_limit: Bytes32 | None = None
    """The hash of the secret that calls time, or None if the game has no time limit."""
    time_up: Bytes32 | None = None
    """That secret, once time is called. It makes the hand in play the last."""

    def __post_init__(self) -> None:
        seats = self.rules.players
        if not self.code or len(self.keys) != seats or self.host >= seats:
            raise ValueError("The call does not fit its rules")


class PlayerPlace(Message, frozen=True, tag="place"):
    """Tells one player their own situation in the event that they follow. It is not their rank."""

    event: Number
    name: Name
    """Their name in the club, or "" if the club does not know them."""
    signed_up: bool
    status: Sentence
    """What happens next for them, in a sentence or two."""
    call: TableCall | None = None
    """The table at which they should sit now."""
    counted: tuple[CodeOrNone, ...] = ()
    """The room codes of their latest games whose records the club has.

    A table of theirs that is neither here nor in `call` has been called off.
    """
    title: Sentence = ""
    """The event and the round of their game, for the table's screen."""
    ends_at: Moment = 0.0
    """When time is called at their table, by the lobby's `Clock`. 0 is never."""
    invitations: Annotated[tuple[Names, ...], Meta(max_length=8)] = ()
    """Each team that wants this player, as the partners to name in order to agree."""
    early: Annotated[tuple[TableNews, ...], Meta(max_length=8)] = ()
    """Their next league fixtures, which they may ask to play before the night."""


class Clock(Message, frozen=True):
    """The lobby's time, so that a client can count down by it. It is sent on following an event."""

    now: Moment


class ListedPerson(Struct, frozen=True, array_like=True):
    """A person to pick from a list, with a few words about them in `note`."""

    name: Name
    note: Sentence = ""
    real_cards: bool = False
    """Whether they have no computer."""


class EventDetail(Message, frozen=True, tag="detail"):
    """All that an organiser's menus need of one event, with the tables of one round."""

    event: EventSummary
    plan: Create
    """The event's settings, as the act that would create one like it."""
    entrants: tuple[ListedPerson, ...]
    rounds: Number
    """How many rounds have been drawn."""
    tables: tuple[TableNews, ...]
    standings: tuple[Placing, ...]
    nights: tuple[Name, ...] = ()
    """When each round of a league is, in words."""
    asker_plays: bool = False
    """Whether the player who asked may yet be called to one of the event's tables."""


class People(Message, frozen=True):
    """The club's people, in order of name. With `more`, the list was cut short."""

    people: tuple[ListedPerson, ...]
    more: bool = False


class PastEvents(Message, frozen=True, tag="past"):
    """Finished events, the latest first. With `more`, there are older ones."""

    events: tuple[EventSummary, ...]
    more: bool = False


class Total(Message, frozen=True):
    """The standings of a series, added up over its `nights` that have results."""

    nights: Number
    rows: tuple[Placing, ...]


class EventChatLine(Message, frozen=True, tag="said"):
    """A line of the event's chat. With no name it is the club's notice of an organiser's act."""

    event: Number
    name: Name
    text: Sentence
    number: int
    """A random number, which tells a line that is sent again from one that is said again."""


EventReply: TypeAlias = EventAnswer | EventDetail | People | PastEvents | Total
"""The one reply to a request. A question that is refused gets an `EventAnswer`."""
FromEvents: TypeAlias = (
    EventReply | Events | Placings | RoundNews | PlayerPlace | Clock | EventChatLine
)
"""Any message that the hall sends about events."""
