"""How a client comes to a table: what the player chose, and what a journal keeps of that."""

from collections.abc import Callable
from typing import Final, Literal

from msgspec import Struct

from pitchnet.table import Setup
from pitchnet.wire.codec import Decoder, Key
from pitchnet.wire.invite import LobbyAddress, Place, Relays, parse_relays
from pitchnet_client.bots import DEFAULT_LEVEL
from pitchnet_client.history.results import GameResult


class Options(Struct, frozen=True):
    name: str
    level: str = DEFAULT_LEVEL
    """Of the bots that this client runs, and of its own automatic moves."""
    pace: float = 0.8
    """The seconds that a bot's move takes."""
    kind: Literal["human", "program"] = "human"
    member_code: str = ""
    relay_only: bool = False
    discovery: bool = True
    bind: str | None = None
    port: int | None = None
    """Of the embedded lobby or, at another lobby, for direct links."""
    transit: str = ""
    """The player's usual transit relays."""
    explain: Callable[[str], bool] = lambda sentence: False
    """Says a sentence before there is a table. It gives False if the table must show it too."""

    def complete(self, relays: Relays) -> Relays:
        """Fill in the usual relays where none are named."""
        return relays if relays.urls else parse_relays(self.transit)


class Plan(Struct, frozen=True, kw_only=True):
    key: Key
    setup: Setup
    level: str | None
    """None where a program played. A file never names a command to run."""
    lobby: LobbyAddress | None = None
    """None for practice, and at relays."""
    relays: Relays | None = None
    embedded: bool = False
    """The lobby runs in this client."""
    public: bool = False
    """This client lists the table in the hall."""
    direct: bool = False
    discovery: bool = False
    bind: str | None = None
    port: int = 0
    """For direct links."""
    regular: bytes = b""
    """The id of the regular table that this client came to."""
    earlier: tuple[GameResult, ...] = ()
    """The games of which this is the rematch."""

    @property
    def place(self) -> Place:
        """Where the table is, or None for practice."""
        return self.relays or self.lobby


decode_plan: Final = Decoder[Plan](Plan)
