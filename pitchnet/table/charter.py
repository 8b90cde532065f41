"""What the players of a regular table hold in common, and what they say to keep it the same."""

from collections.abc import Iterable
from typing import Annotated, Final, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

from pitchnet.table.opening import Player, Terms, display_names, likeness
from pitchnet.wire.codec import Bytes32, Decoder, Key, Message, Name, encode
from pitchnet.wording.text import MAX_NAME_CHARS, clean_name

MAX_MEMBERS: Final = 64
MAX_FIRST_GAMES: Final = 64
MAX_LISTED_GAMES: Final = 4000
GAME_TAG_BYTES: Final = 8
PIECE_BYTES: Final = 32 * 1024
_LAST_REVISION: Final = 2**40

Revision: TypeAlias = Annotated[int, Meta(ge=0, le=_LAST_REVISION)]
"""When something was changed, in seconds since 1970. The later change stands."""


class Member(Struct, frozen=True):
    key: Key
    name: Annotated[str, Meta(max_length=MAX_NAME_CHARS)]
    dropped: bool = False
    revision: Revision = 0


class Charter(Struct, frozen=True):
    """It has no owner. Any member may change it, and copies come to agree by `merged`."""

    id: Bytes32
    """The opening of each of its games names this."""
    name: Name
    secret: Bytes32
    """By which its members find each other."""
    on_lan: bool
    terms: Terms
    members: Annotated[tuple[Member, ...], Meta(min_length=1, max_length=MAX_MEMBERS)]
    """Its founder comes first."""
    first_games: Annotated[tuple[Bytes32, ...], Meta(max_length=MAX_FIRST_GAMES)] = ()
    """The games of the evening on which it was founded, whose openings could not name it."""
    revision: Revision = 0
    """Of the terms."""

    def __repr__(self) -> str:
        return f"Charter({self.name!r})"

    @property
    def keys(self) -> frozenset[bytes]:
        """Those of the members who have not been dropped."""
        return frozenset(member.key for member in self.members if not member.dropped)

    @property
    def barred(self) -> tuple[bytes, ...]:
        return tuple(member.key for member in self.members if member.dropped)

    @property
    def names(self) -> dict[bytes, str]:
        """Safe to show, and all different. Of two namesakes, the earlier member keeps the name."""
        shown = display_names([Player(it.key, it.key, it.name) for it in self.members])
        return {member.key: name for member, name in zip(self.members, shown, strict=True)}

    def with_terms(self, terms: Terms, now: int) -> "Charter":
        return replace(self, terms=terms, revision=_next(self.revision, now))

    def with_dropped(self, key: bytes, dropped: bool, now: int) -> "Charter":
        return self._with_members(
            replace(it, dropped=dropped, revision=_next(it.revision, now)) if it.key == key else it
            for it in self.members
        )

    def with_players(self, players: Iterable[Player]) -> "Charter":
        """Take in newcomers, and follow a change of name unless it is to another member's."""
        members = {member.key: member for member in self.members}
        for player in players:
            name = clean_name(player.name)
            member = members.setdefault(player.key, Member(player.key, name))
            taken = [likeness(clean_name(other.name)) for other in members.values()]
            if likeness(name) not in taken:
                members[player.key] = replace(member, name=name)
        return self._with_members(members.values())

    def merged(self, other: "Charter") -> "Charter":
        """Take another member's later changes. It can rename nobody, and replace no secret."""
        members = {member.key: member for member in self.members}
        for theirs in other.members:
            ours = members.setdefault(theirs.key, theirs)
            if (theirs.revision, theirs.dropped) > (ours.revision, ours.dropped):
                members[ours.key] = replace(theirs, name=ours.name)
        later = max(self, other, key=lambda charter: (charter.revision, encode(charter.terms)))
        merged = self._with_members(members.values())
        return replace(merged, terms=later.terms, revision=later.revision)

    def _with_members(self, members: Iterable[Member]) -> "Charter":
        return replace(self, members=tuple(members)[:MAX_MEMBERS])


def _next(revision: int, now: int) -> int:
    return min(max(revision + 1, now), _LAST_REVISION)


class Holdings(Message, frozen=True):
    """The sender's copy of the charter, and which records it has."""

    charter: Charter
    games: Annotated[bytes, Meta(max_length=MAX_LISTED_GAMES * GAME_TAG_BYTES)]
    """The start of each game's id, end to end."""
    ask: bool
    """Whether it wants the receiver's in return."""


class Want(Message, frozen=True):
    game: bytes
    offset: Annotated[int, Meta(ge=0)]


class Piece(Message, frozen=True):
    """Part of a record. One that is shorter than `PIECE_BYTES` is the last."""

    game: bytes
    offset: int
    data: Annotated[bytes, Meta(max_length=PIECE_BYTES)]


MemberMessage: TypeAlias = Holdings | Want | Piece
decode_member_message: Final = Decoder[MemberMessage](MemberMessage)
