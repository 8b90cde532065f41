"""The field types that the messages about events share, each with the bounds that it allows."""

from typing import Annotated, Final, Literal, TypeAlias

from msgspec import Meta

from pitchnet.wire.codec import Name
from pitchnet.wire.invite import CODE_PATTERN, MAX_CODE_CHARS

FIXTURE_PREFIX: Final = "fixture-"
"""The start of the room code of every table that an event opens."""

Format: TypeAlias = Literal["mixer", "swiss", "league", "knockout"]
"""How an event draws its rounds. A mixer changes partners, and the others have fixed teams."""
State: TypeAlias = Literal["signing-up", "playing", "finished"]
"""How far an event has got."""
Number: TypeAlias = Annotated[int, Meta(ge=0, lt=2**31)]
"""A count, an id or a position: never negative, and small enough for 32 bits."""
BoundedScore: TypeAlias = Annotated[int, Meta(gt=-(2**31), lt=2**31)]
"""One side's score in a game, which may be negative."""
Moment: TypeAlias = Annotated[float, Meta(ge=0, lt=2**40)]
"""A time, in seconds since 1970."""
Names: TypeAlias = Annotated[tuple[Name, ...], Meta(max_length=6)]
"""The names of one side's or one team's players."""
CodeOrNone: TypeAlias = Annotated[
    str, Meta(pattern=rf"\A({FIXTURE_PREFIX}{CODE_PATTERN})?\Z", max_length=MAX_CODE_CHARS)
]
"""The room code of an event's table, or "" for no table."""
