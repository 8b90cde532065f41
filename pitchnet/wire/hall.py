"""The hall's messages: who is here, open tables, quick match, and the club's ladder."""

from collections.abc import Sequence
from typing import Annotated, Final, Literal, TypeAlias

from msgspec import Meta, Struct

from pitchnet.rules import Rules
from pitchnet.wire.codec import Bytes32, Decoder, Key, Message, Name
from pitchnet.wire.events import FromEvents, ToEvents
from pitchnet.wire.greeting import Person, Refused, Sentence
from pitchnet.wire.invite import CODE_PATTERN, MAX_CODE_CHARS
from pitchnet.wire.room import Payload

HALL_PATH: Final = "/lobby"

Code: TypeAlias = Annotated[str, Meta(pattern=rf"\A{CODE_PATTERN}\Z", max_length=MAX_CODE_CHARS)]
Count: TypeAlias = Annotated[int, Meta(ge=0)]
Purpose: TypeAlias = Literal["result", "claim", "answer"]


class Welcome(Message, frozen=True):
    """The answer to a hello. `referee` is set where the lobby keeps a ladder."""

    club: Sentence = ""
    motd: Sentence = ""
    rules: Rules | None = None
    referee: Key | None = None
    event_referee: Key | None = None
    """Set where the lobby can hold events, which need no ladder."""
    member: Name = ""
    """For a member, the name by which the club knows them."""


class Advert(Struct, frozen=True):
    """A table as its host describes it."""

    code: Code
    rules: Rules
    players: Annotated[tuple[Name, ...], Meta(max_length=6)]
    free_seats: Annotated[int, Meta(ge=0, le=6)]
    started: bool = False
    rated: bool = False
    watchable: bool = False


class Advertise(Message, frozen=True):
    """Lists a table in place of this connection's last, until it closes. `None` withdraws."""

    table: Advert | None


class Browse(Message, frozen=True):
    """Asks for a `Listing` now, and for another whenever it changes."""


class Pool(Struct, frozen=True):
    """Players who wait for a quick match."""

    rules: Rules
    rated: bool
    waiting: Count


class Listing(Message, frozen=True):
    """The lists are cut to fit a frame, tables with free seats first. The counts are whole."""

    tables: tuple[Advert, ...]
    online: tuple[Person, ...]
    pools: tuple[Pool, ...]
    table_count: Count
    online_count: Count


class Seek(Message, frozen=True):
    """Asks for a quick match. No `rules` means the house rules, or else the default preset."""

    rules: Rules | None = None
    rated: bool = False


class Unseek(Message, frozen=True):
    """Stops waiting, as closing the connection does."""


class Waiting(Message, frozen=True):
    """Sent to a seeker whenever the number in its pool changes."""

    pool: Pool


class Matched(Message, frozen=True):
    """All enter the room with intent `return`. The first player waited longest, and hosts."""

    code: Code
    rules: Rules
    players: Annotated[tuple[Person, ...], Meta(min_length=2, max_length=6)]
    rated: bool = False


class AskLadder(Message, frozen=True):
    """Asks for a `Ladder`."""


class LadderStanding(Struct, frozen=True):
    name: Name
    rating: int
    games: Count
    wins: Count
    points: int = 0
    against: int = 0


def ranked(standings: Sequence[LadderStanding]) -> list[tuple[int, LadderStanding]]:
    """Each standing, best first, with its rank. Equal ratings share one."""
    ranks: dict[int, int] = {}
    return [(ranks.setdefault(it.rating, place), it) for place, it in enumerate(standings, 1)]


class RatedGame(Struct, frozen=True):
    """`sides` holds each side's names. `ending` is `won`, `resigned`, `forfeited` or `cheated`."""

    time: Count
    sides: tuple[tuple[Name, ...], ...]
    scores: tuple[int, ...]
    winners: tuple[Count, ...]
    ending: Name
    number: Count = 0
    target: Count = 0
    """The score that the game was played to, or 0."""

    @property
    def how_won(self) -> str:
        """Words to follow the result, where the scores alone do not explain it."""
        won = [score for side, score in enumerate(self.scores) if side in self.winners]
        lost = [score for side, score in enumerate(self.scores) if side not in self.winners]
        if self.ending == "won" and won and lost and max(won) <= max(lost):
            went_out = 0 < self.target <= max(won)
            return "as the bidder went out" if went_out else "on the last bid"
        words = {
            "forfeited": "by forfeit",
            "cheated": "for cheating",
            "resigned": "by resignation",
            "timed": "when time was called",
        }
        return words.get(self.ending, "")


class Ladder(Message, frozen=True):
    """This season's standings, best first, and its latest games. Empty where none is kept."""

    season: Name = ""
    standings: tuple[LadderStanding, ...] = ()
    recent: tuple[RatedGame, ...] = ()


class Upload(Message, frozen=True):
    """A piece of a record. One record's pieces are sent in order, with no other's between."""

    purpose: Purpose
    table: Bytes32
    data: Payload
    last: bool


class Receipt(Message, frozen=True):
    """What became of an upload. `rated` is sent only once the result is on disk."""

    table: Bytes32
    outcome: Literal["rated", "repeated", "refused", "pending", "later"]
    message: Sentence


class Summons(Message, frozen=True):
    """The referee wants this seat's log, as an `answer`, now and whenever it grows."""

    table: Bytes32
    awaited: tuple[Key, ...]
    seconds: Count


class Evidence(Message, frozen=True):
    """A signed entry that the referee passes on, or its own forfeit: fold it like any other."""

    table: Bytes32
    entry: Payload


ToHall: TypeAlias = Advertise | Browse | Seek | Unseek | AskLadder | Upload | ToEvents
FromHall: TypeAlias = (
    Welcome
    | Listing
    | Waiting
    | Matched
    | Ladder
    | Receipt
    | Summons
    | Evidence
    | Refused
    | FromEvents
)

decode_to_hall: Final = Decoder[ToHall](ToHall)
decode_from_hall: Final = Decoder[FromHall](FromHall)
