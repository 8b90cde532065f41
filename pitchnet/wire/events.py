"""The hall's messages about a club's events: for those who play, and for those who organise."""

from typing import Annotated, Final, Literal, TypeAlias

from msgspec import Meta, Struct

from pitchnet.rules import Rules
from pitchnet.wire.codec import Bytes32, Key, Message, Name
from pitchnet.wire.greeting import Sentence
from pitchnet.wire.invite import CODE_PATTERN, MAX_CODE_CHARS

FIXTURE_PREFIX: Final = "fixture-"
"""How the code of an event's table begins."""

Format: TypeAlias = Literal["mixer", "swiss", "league", "knockout"]
State: TypeAlias = Literal["signing-up", "playing", "finished"]
Number: TypeAlias = Annotated[int, Meta(ge=0, lt=2**31)]
BoundedScore: TypeAlias = Annotated[int, Meta(gt=-(2**31), lt=2**31)]
Moment: TypeAlias = Annotated[float, Meta(ge=0, lt=2**40)]
"""In seconds since 1970."""
Names: TypeAlias = Annotated[tuple[Name, ...], Meta(max_length=6)]
CodeOrNone: TypeAlias = Annotated[
    str, Meta(pattern=rf"\A({FIXTURE_PREFIX}{CODE_PATTERN})?\Z", max_length=MAX_CODE_CHARS)
]


# What an organiser can do. An event is given by its name or as `event-N`, and people by their
# names in the club. Rounds and tables count from 1.


class EventSettings(Message, frozen=True):
    """An event's settings. Each that is nil is left as it is, or else has its default."""

    event: Name
    format: Format | None = None
    rules: Rules | None = None
    rounds: Number | None = None
    at: Name | None = None
    """A time as the organiser typed it, or "" for none."""
    break_seconds: Number | None = None
    round_seconds: Number | None = None
    grace_seconds: Number | None = None
    every_days: Number | None = None
    weekly: bool | None = None
    house_bots: bool | None = None
    like: Name = ""
    """An event whose settings to start from."""
    seeds_from: Name = ""
    """A series by its name, or one event by its number, whose `top` rows enter a knockout."""
    top: Number = 0
    best: Number = 0


class Create(EventSettings, frozen=True):
    """Opens an event for signing up."""


class Edit(EventSettings, frozen=True):
    """Changes an event. With `round`, `at` is the new night of that round of a league."""

    new_name: Name = ""
    round: Number = 0


class Delete(Message, frozen=True):
    """Removes an event that has no results."""

    event: Name


class StartEvent(Message, frozen=True, tag="start"):
    """Starts the event, ends a pause, or cuts a break short."""

    event: Name


class Pause(Message, frozen=True):
    """Lets no more games begin."""

    event: Name


class End(Message, frozen=True):
    """Finishes the event with the results so far."""

    event: Name


class Reopen(Message, frozen=True):
    """Undoes an end."""

    event: Name


class Redraw(Message, frozen=True):
    """Draws the latest round again, if nothing in it has been played."""

    event: Name


class Enter(Message, frozen=True):
    """Signs up one player, or one team, on their behalf."""

    event: Name
    players: Names
    real_cards: bool = False
    confirm: bool = False
    """A name that is nearly a member's is meant as a new person."""


class Withdraw(Message, frozen=True):
    """Takes a player out, as if they had dropped out."""

    event: Name
    player: Name


class Substitute(Message, frozen=True):
    """Gives away the player's seat in their next game, or in that of `round`."""

    event: Name
    player: Name
    substitute: Name
    round: Number = 0


class ForfeitGame(Message, frozen=True):
    """Forfeits the game of the player's side: their next, or that of `round`."""

    event: Name
    player: Name
    round: Number = 0


class SetResult(Message, frozen=True):
    """`scores` are by side. The highest wins, unless `winner` names a player of another side."""

    event: Name
    round: Number
    table: Number
    scores: Annotated[tuple[BoundedScore, ...], Meta(max_length=6)]
    reason: Sentence = ""
    winner: Name = ""
    real_cards: bool = False
    confirm: bool = False
    """The scores are meant, though the rules cannot give them."""


class VoidResult(Message, frozen=True):
    """Makes a table's game count for nothing, or has it played again."""

    event: Name
    round: Number
    table: Number
    reason: Sentence
    replay: bool = False


class VoidGame(Message, frozen=True):
    """Takes a game off the ladder, by the number that the page shows."""

    game: Number
    reason: Sentence


class InviteMember(Message, frozen=True):
    """Makes a member code for a name."""

    name: Name


class Rekey(Message, frozen=True):
    """Shuts out a person's lost key, and makes a code for their new one."""

    who: Name


class Rename(Message, frozen=True):
    """Changes a person's name everywhere."""

    who: Name
    new_name: Name


class Merge(Message, frozen=True):
    """Makes two people one, under the name of `into`."""

    who: Name
    into: Name


class Appoint(Message, frozen=True):
    """Gives the right to organise, or takes it away."""

    who: Name
    remove: bool = False


class Bar(Message, frozen=True):
    """Ends a membership, bans a person or lifts a ban."""

    who: Name
    how: Literal["remove", "ban", "unban"]


class StartSeason(Message, frozen=True):
    """Starts a season, with fresh ratings and totals."""

    season: Name


CourseAct: TypeAlias = StartEvent | Pause | End | Reopen | Redraw | Enter | Withdraw
TableAct: TypeAlias = Substitute | ForfeitGame | SetResult | VoidResult
MemberAct: TypeAlias = InviteMember | Rekey | Rename | Merge | Appoint | Bar
OrganiserAct: TypeAlias = (
    Create | Edit | Delete | CourseAct | TableAct | MemberAct | VoidGame | StartSeason
)


# To the hall


class AskEvents(Message, frozen=True):
    """Asks for `Events` now, and again whenever they change."""


class Follow(Message, frozen=True):
    """Asks for one event's news, and says that the player is there. Event 0 is none."""

    event: Number
    at: CodeOrNone = ""
    """The table where this client sits."""
    began: bool = False
    """Every seat there has signed the opening."""


class SignUp(Message, frozen=True):
    """Enters this player, who gets the partners once each has named the others.

    With `substitute`, the one partner is a player of the team to stand by for.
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
    """An organiser's act."""

    act: OrganiserAct


class AskDetail(Message, frozen=True):
    """Asks for `Detail`. Round 0 is the one in play."""

    event: Number
    round: Number = 0


class AskPeople(Message, frozen=True):
    """Asks for the `People` whose names hold this text."""

    like: Name = ""


class AskPast(Message, frozen=True):
    """Asks for `Past` events, after skipping so many of the latest."""

    skip: Number = 0


class AskTotal(Message, frozen=True):
    """Asks for the `Total` of the series that this event is in."""

    event: Number


class Say(Message, frozen=True):
    """A line for everyone who follows the same event."""

    text: Sentence


# From the hall


class EventAnswer(Message, frozen=True, tag="answer"):
    """What became of a request. With `done`, the change is on disk."""

    done: bool
    message: Sentence
    code: Name = ""
    """A member code, which only the organiser who asked for it gets."""
    doubted: bool = False
    """The act looks like a slip. It is done if it is sent again with `confirm`."""


class EventSummary(Struct, frozen=True):
    """The lobby words `status` and `about`, so that their times are the club's own."""

    id: Number
    name: Name
    format: Format
    state: State
    team_size: Number
    status: Sentence
    about: Sentence
    day: Name = ""


class Events(Message, frozen=True):
    """Those still to be played, and then the latest that have finished."""

    events: tuple[EventSummary, ...]
    organiser: bool = False


class Placing(Struct, frozen=True, array_like=True):
    """One line of the standings. A level game between fixed teams is half a win."""

    rank: Number
    players: Names
    games: Number
    wins: float
    points: float
    against: float


class Placings(Message, frozen=True):
    """An event's standings, the best first."""

    event: Number
    rows: tuple[Placing, ...]


class TableNews(Struct, frozen=True, array_like=True):
    """One fixture, and how it stands."""

    round: Number
    table: Number
    sides: Annotated[tuple[Names, ...], Meta(max_length=6)]
    status: Sentence
    over: bool
    watch: CodeOrNone = ""
    """The table's code, while its game can be watched."""
    real_cards: bool = False
    withdrawn: bool = False
    """It is over only because a side withdrew, so a substitute brings it back."""


class RoundNews(Message, frozen=True, tag="news"):
    """The tables of the round in play, or a league's next ones."""

    event: EventSummary
    tables: tuple[TableNews, ...]


class TableCall(Struct, frozen=True):
    """A table to sit at. Only a game with this code, these terms and these keys by seat counts."""

    code: CodeOrNone
    rules: Rules
    referee: Key
    grace_seconds: Annotated[int, Meta(ge=0, le=86_400)]
    keys: Annotated[tuple[Key, ...], Meta(min_length=2, max_length=6)]
    host: Annotated[int, Meta(ge=0, le=5)]
    time_limit: Bytes32 | None = None
    time_up: Bytes32 | None = None
    """The secret behind `time_limit`, once time is called."""

    def __post_init__(self) -> None:
        if not (self.code and self.host < len(self.keys) == self.rules.players):
            raise ValueError("The call does not fit its rules")


class PlayerPlace(Message, frozen=True, tag="place"):
    """Where this player stands in the event that they follow."""

    event: Number
    name: Name
    """As the club knows them."""
    signed_up: bool
    status: Sentence
    call: TableCall | None = None
    counted: tuple[CodeOrNone, ...] = ()
    """Their latest tables whose records the club has. Any other but `call` was called off."""
    title: Sentence = ""
    """The event and the round of their game, for the table's screen."""
    ends_at: Moment = 0.0
    """When time is called at their table, by the lobby's `Clock`. 0 is never."""
    invitations: Annotated[tuple[Names, ...], Meta(max_length=8)] = ()
    """Each team that wants this player, as the partners to name in order to agree."""
    early: Annotated[tuple[TableNews, ...], Meta(max_length=8)] = ()
    """Their next league fixtures, which they may ask to play before the night."""


class Clock(Message, frozen=True):
    """The lobby's time. It is sent when a client begins to follow."""

    now: Moment


class Listed(Struct, frozen=True, array_like=True):
    """A person to pick from a list, with a few words about them."""

    name: Name
    note: Sentence = ""
    real_cards: bool = False
    """They have no computer."""


class Detail(Message, frozen=True):
    """All that an organiser picks from in one event, with the tables of one round."""

    event: EventSummary
    plan: Create
    entrants: tuple[Listed, ...]
    rounds: Number
    """How many have been drawn."""
    tables: tuple[TableNews, ...]
    standings: tuple[Placing, ...]
    nights: tuple[Name, ...] = ()
    """When each round of a league is, in words."""
    asker_plays: bool = False
    """Whoever asked may yet be called to one of its tables."""


class People(Message, frozen=True):
    """The club's people by name. With `more`, the list was cut."""

    people: tuple[Listed, ...]
    more: bool = False


class Past(Message, frozen=True):
    """Finished events, the latest first. With `more`, there are older ones."""

    events: tuple[EventSummary, ...]
    more: bool = False


class Total(Message, frozen=True):
    """The season's standings over the nights of one name."""

    nights: Number
    rows: tuple[Placing, ...]


class EventChatLine(Message, frozen=True, tag="said"):
    """A line of the event's chat. With no name it is the club's notice of an organiser's act."""

    event: Number
    name: Name
    text: Sentence
    number: int
    """Tells a line that is sent again from one that is said again."""


EventQuestion: TypeAlias = AskDetail | AskPeople | AskPast | AskTotal
EventRequest: TypeAlias = SignUp | DropOut | PlayEarly | Organise | EventQuestion
EventReply: TypeAlias = EventAnswer | Detail | People | Past | Total
"""Each request gets one. A question that is refused gets an `EventAnswer`."""
ToEvents: TypeAlias = AskEvents | Follow | EventRequest | Say
FromEvents: TypeAlias = (
    EventReply | Events | Placings | RoundNews | PlayerPlace | Clock | EventChatLine
)
