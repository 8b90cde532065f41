"""How a client comes to a table. A journal stores this beside its notes."""

from typing import Literal

from msgspec import Struct

from pitchnet.rules import Rules
from pitchnet.table.log.opening import Terms


class Hosting(Struct, frozen=True):
    terms: Terms
    opened_at: int
    """Seconds since 1970."""
    bot_seats: tuple[int, ...] = ()
    reserved: tuple[bytes | None, ...] = ()
    """By seat, the only key that may take it. The host sits where its own key is, or at 0."""
    auto_start: bool = False
    """Start as soon as the table is full."""
    regular: bytes = b""
    """The id of the regular table that this is a game of."""


class Setup(Struct, frozen=True):
    code: str
    name: str
    kind: Literal["human", "program"] = "human"
    hosting: Hosting | None = None
    watching: bool = False
    expected_host: bytes | None = None
    expected_rules: Rules | None = None
    or_watch: bool = False
    """Stay and follow the game if there is no seat, and take one when it is given."""
