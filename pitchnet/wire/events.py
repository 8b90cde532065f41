"""The hall's messages about a club's events: for those who play, and for those who organise."""

from typing import Annotated, Final, Literal, TypeAlias

from msgspec import Meta, Struct

from pitchnet.rules import Rules
from pitchnet.wire.codec import Bytes32, Key, Message, Name
from pitchnet.wire.greeting import Sentence
from pitchnet.wire.invite import CODE_PATTERN, MAX_CODE_CHARS

FIXTURE_PREFIX: Final = "fixture-"
"""How the code of an event's table begins."""

Format: TypeAlias = Literal["mixer", "swiss", "league"]
State: TypeAlias = Literal["signing-up", "playing", "finished"]
Number: TypeAlias = Annotated[int, Meta(ge=0, lt=2**31)]
Score: TypeAlias = Annotated[int, Meta(gt=-(2**31), lt=2**31)]
Names: TypeAlias = Annotated[tuple[Name, ...], Meta(max_length=6)]
CodeOrNone: TypeAlias = Annotated[
    str, Meta(pattern=rf"\A({FIXTURE_PREFIX}{CODE_PATTERN})?\Z", max_length=MAX_CODE_CHARS)
]


# What an organiser can do. Each names its event, and rounds and tables count from 1.


class Create(Message, frozen=True):
    """`at` is a time as the organiser typed it. Each 0 or nil takes the default."""

    event: Name
    format: Format = "mixer"
    rules: Rules | None = None
    rounds: Number = 0
    at: Name = ""
    break_seconds: Number = 60
    round_seconds: Number = 0
    grace_seconds: Number = 0
    every_days: Number = 7


class Start(Message, frozen=True):
    """Starts the event, ends a pause, or cuts a break short."""

    event: Name


class Pause(Message, frozen=True):
    event: Name


class End(Message, frozen=True):
    event: Name


class Enter(Message, frozen=True):
    """Signs up one player, or one team, on their behalf."""

    event: Name
    players: Names
    real_cards: bool = False


class Withdraw(Message, frozen=True):
    event: Name
    player: Name


class Substitute(Message, frozen=True):
    """Gives away the player's seat in their next game, or in that of `round`."""

    event: Name
    player: Name
    substitute: Name
    round: Number = 0


class SetResult(Message, frozen=True):
    """`scores` are by side. The highest wins, unless `winner` names a player of another side."""

    event: Name
    round: Number
    table: Number
    scores: Annotated[tuple[Score, ...], Meta(max_length=6)]
    reason: Sentence = ""
    winner: Name = ""
    real_cards: bool = False


class VoidResult(Message, frozen=True):
    event: Name
    round: Number
    table: Number
    reason: Sentence
    replay: bool = False


class VoidGame(Message, frozen=True):
    """Takes a game off the ladder, by the number that the page shows."""

    game: Number
    reason: Sentence


EventAct: TypeAlias = Start | Pause | End | Enter | Withdraw | Substitute | SetResult | VoidResult
Act: TypeAlias = Create | EventAct | VoidGame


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
    """With `substitute`, the one partner is a player of the team to stand by for."""

    event: Number
    partners: Names = ()
    substitute: bool = False


class DropOut(Message, frozen=True):
    event: Number


class Organise(Message, frozen=True):
    act: Act


class Say(Message, frozen=True):
    """A line for everyone who follows the same event."""

    text: Sentence


# From the hall


class Answer(Message, frozen=True):
    """To a `SignUp`, `DropOut` or `Organise`. With `done`, the change is on disk."""

    done: bool
    message: Sentence


class Summary(Struct, frozen=True):
    """The lobby words `status` and `about`, so that their times are the club's own."""

    id: Number
    name: Name
    format: Format
    state: State
    team_size: Number
    status: Sentence
    about: Sentence


class Events(Message, frozen=True):
    """Those still to be played, and then the latest that have finished."""

    events: tuple[Summary, ...]
    organiser: bool = False


class Placing(Struct, frozen=True, array_like=True):
    rank: Number
    players: Names
    games: Number
    wins: Number
    points: float
    against: float


class Placings(Message, frozen=True):
    event: Number
    rows: tuple[Placing, ...]


class TableNews(Struct, frozen=True, array_like=True):
    round: Number
    table: Number
    sides: Annotated[tuple[Names, ...], Meta(max_length=6)]
    status: Sentence
    over: bool
    watch: CodeOrNone = ""
    """The table's code, while its game can be watched."""


class News(Message, frozen=True):
    """The tables of the round in play, or a league's next ones."""

    event: Summary
    tables: tuple[TableNews, ...]


class Call(Struct, frozen=True):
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


class Place(Message, frozen=True):
    """Where this player stands in the event that they follow."""

    event: Number
    name: Name
    """As the club knows them."""
    signed_up: bool
    status: Sentence
    call: Call | None = None
    counted: tuple[CodeOrNone, ...] = ()
    """Their latest tables whose records the club has. Any other but `call` was called off."""


class Said(Message, frozen=True):
    """A line of the event's chat. With no name it is the club's notice of an organiser's act."""

    event: Number
    name: Name
    text: Sentence
    number: int
    """Tells a line that is sent again from one that is said again."""


Request: TypeAlias = SignUp | DropOut | Organise
ToEvents: TypeAlias = AskEvents | Follow | Request | Say
FromEvents: TypeAlias = Answer | Events | Placings | News | Place | Said
