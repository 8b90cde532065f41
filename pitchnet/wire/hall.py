"""The messages between a client and a lobby's hall.

They cover who is online, the open tables, quick match, the club's ladder, and the refereeing of
rated games. `ToHall` lists those that a client sends, and `FromHall` those that the hall sends. The
messages about a club's events are in `events.py`. docs/lobby-protocol.md describes them all.
"""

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
"""A room's code, such as `maple-otter-42`."""
Count: TypeAlias = Annotated[int, Meta(ge=0)]
UploadPurpose: TypeAlias = Literal["result", "claim", "answer"]
"""Why a game's record is uploaded.

A `result` is a finished game to be rated. A `claim` asks the referee to forfeit an absent seat. An
`answer` is the reply to a `Summons`.
"""


class Welcome(Message, frozen=True):
    """The hall's reply to a `Hello` that it accepts."""

    club: Sentence = ""
    """The club's name."""
    motd: Sentence = ""
    """The message of the day."""
    rules: Rules | None = None
    """The lobby's house rules, if it has any."""
    referee: Key | None = None
    """The key that referees rated tables. It is None where the lobby keeps no ladder."""
    event_referee: Key | None = None
    """The key that referees events, which need no ladder. None if the lobby cannot hold them."""
    member: Name = ""
    """For a member, the name by which the club knows them."""


class Advert(Struct, frozen=True):
    """A table in the hall's listing, as its host describes it. The lobby does not check it."""

    code: Code
    rules: Rules
    players: Annotated[tuple[Name, ...], Meta(max_length=6)]
    free_seats: Annotated[int, Meta(ge=0, le=6)]
    started: bool = False
    rated: bool = False
    watchable: bool = False


class Advertise(Message, frozen=True):
    """A request to list a table until this connection closes.

    It replaces the connection's earlier advert. With None it only withdraws that.
    """

    table: Advert | None


class Browse(Message, frozen=True):
    """A request for a `Listing` now, and for another whenever the listing changes."""


class Pool(Struct, frozen=True):
    """A queue for a quick match: its terms, and how many players are `waiting` in it."""

    rules: Rules
    rated: bool
    waiting: Count


class Listing(Message, frozen=True):
    """What is going on in the hall: its open tables, who is online, and the quick-match queues.

    The lists are cut short to fit one frame, and tables with free seats come first. The two counts
    are the full totals.
    """

    tables: tuple[Advert, ...]
    online: tuple[Person, ...]
    pools: tuple[Pool, ...]
    table_count: Count
    online_count: Count


class Seek(Message, frozen=True):
    """A request to join the queue for a quick match.

    With no `rules` it is for the lobby's house rules, or else the default preset.
    """

    rules: Rules | None = None
    rated: bool = False


class Unseek(Message, frozen=True):
    """A request to leave the quick-match queue. Closing the connection does the same."""


class Waiting(Message, frozen=True):
    """The hall's update to a queued player, sent whenever the size of their pool changes."""

    pool: Pool


class Matched(Message, frozen=True):
    """The hall's notice that a quick match is full, with the code of its room.

    All the players enter that room with the intent `return`. The first of them waited longest, and
    hosts.
    """

    code: Code
    rules: Rules
    players: Annotated[tuple[Person, ...], Meta(min_length=2, max_length=6)]
    rated: bool = False


class AskLadder(Message, frozen=True):
    """A request for the `Ladder`."""


class LadderStanding(Struct, frozen=True):
    """One player's row on the ladder. `points` and `against` are points scored and conceded."""

    name: Name
    rating: int
    games: Count
    wins: Count
    points: int = 0
    against: int = 0


def with_ranks(standings: Sequence[LadderStanding]) -> list[tuple[int, LadderStanding]]:
    """Number standings that are sorted best first. Equal ratings share a rank."""
    rank_by_rating: dict[int, int] = {}
    rows = []
    for place, standing in enumerate(standings, start=1):
        rank = rank_by_rating.setdefault(standing.rating, place)
        rows.append((rank, standing))
    return rows


class RatedGame(Struct, frozen=True):
    """The summary of one finished game on the ladder."""

    time: Count
    """When the game was rated, in seconds since 1970."""
    sides: tuple[tuple[Name, ...], ...]
    """The names of each side's players."""
    scores: tuple[int, ...]
    winners: tuple[Count, ...]
    """The numbers of the winning sides."""
    ending: Name
    """How the game ended: `won`, `resigned`, `forfeited`, `cheated` or `timed`."""
    number: Count = 0
    """The game's number on the club's page."""
    target: Count = 0
    """The score that the game was played to, or 0."""

    @property
    def how_won(self) -> str:
        """A phrase such as `by forfeit` to follow "won", or "" if the scores explain the win."""
        winning = [score for side, score in enumerate(self.scores) if side in self.winners]
        losing = [score for side, score in enumerate(self.scores) if side not in self.winners]
        won_without_the_lead = winning and losing and max(winning) <= max(losing)
        if self.ending == "won" and won_without_the_lead:
            went_out = 0 < self.target <= max(winning)
            return "as the bidder went out" if went_out else "on the last bid"
        words = {
            "forfeited": "by forfeit",
            "cheated": "for cheating",
            "resigned": "by resignation",
            "timed": "when time was called",
        }
        return words.get(self.ending, "")


class Ladder(Message, frozen=True):
    """This season's standings, best first, and its latest games. Empty if the lobby has
    no ladder.
    """

    season: Name = ""
    standings: tuple[LadderStanding, ...] = ()
    recent: tuple[RatedGame, ...] = ()


class Upload(Message, frozen=True):
    """One piece of a game's record, sent to the referee. `table` is the table's id.

    The pieces of a record are sent in order, with no other record's between them. `last` marks the
    final one.
    """

    purpose: UploadPurpose
    table: Bytes32
    data: Payload
    last: bool


class Receipt(Message, frozen=True):
    """The hall's reply to an uploaded record."""

    table: Bytes32
    outcome: Literal["rated", "repeated", "refused", "pending", "later"]
    """What became of the record.

    `rated`: the game is on the ladder, and on disk. `repeated`: it was there already. `refused`: it
    does not count. `pending`: the referee is judging the claim. `later`: the hall is busy, so send
    it again.
    """
    message: Sentence


class Summons(Message, frozen=True):
    """The referee's request for a seat's log, because a seat is claimed to be absent.

    The client uploads its log as an `answer`, now and whenever the log grows.
    """

    table: Bytes32
    awaited: tuple[Key, ...]
    """The keys of the seats for whose entries the game is waiting."""
    seconds: Count
    """How long remains until the referee forfeits an awaited seat."""


class Evidence(Message, frozen=True):
    """A signed log entry from the referee: one that it passes on, or its own forfeit of a seat.

    The client adds it to its log like an entry from a peer.
    """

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
