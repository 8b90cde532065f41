"""The settings with which a client comes to a table. A journal stores them beside its notes."""

from typing import Literal

from msgspec import Struct

from pitchnet.rules import Rules
from pitchnet.table.log.opening import Terms


class Hosting(Struct, frozen=True):
    """The creator's settings for a table that it opens."""

    terms: Terms
    opened_at: int
    """When the table was opened, in seconds since 1970."""
    bot_seats: tuple[int, ...] = ()
    """The seats that bots hold at first."""
    reserved: tuple[bytes | None, ...] = ()
    """By seat, the only key that may take it. The creator sits where its own key is, or at 0."""
    auto_start: bool = False
    """Whether to start as soon as the table is full."""
    regular: bytes = b""
    """The id of the regular table that this is a game of."""


class Setup(Struct, frozen=True):
    """Which table a client comes to, as whom, and what it wants there."""

    code: str
    """The table's invite code."""
    name: str
    """The player's name."""
    kind: Literal["human", "program"] = "human"
    hosting: Hosting | None = None
    """Set if this client opens the table, and None if it is a guest."""
    watching: bool = False
    """Whether the client comes only to watch."""
    expected_host: bytes | None = None
    """If set, a table that any other key created is ignored."""
    expected_rules: Rules | None = None
    """If set, the client leaves a table that has other rules."""
    or_watch: bool = False
    """Whether to stay and follow the game if there is no seat, and take one when it is given."""
