"""The charter of a regular table, and the messages with which its members keep in step.

A regular table is a group that plays together again and again, and keeps a tally. Each member has a
copy of the charter and of the games' records. When members meet, they merge their charters
(`Holdings`) and fetch the records that they lack (`Want` and `Piece`). Friends at any other table
use those two messages as well, after comparing how their past games ended (`Endings`).
"""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Annotated, Final, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.table.log.opening import Player, Terms, comparable_name, display_names
from pitchnet.wire.codec import Bytes32, Decoder, Key, Message, Name, encode
from pitchnet.wording.text import MAX_NAME_CHARS, clean_name

MAX_MEMBERS: Final = 64
"""The most players, counting each person once and leaving out those who were dropped."""
MAX_KEYS: Final = 128
"""The most keys. A dropped or an old key is kept, since it signed some of the table's games."""
MAX_FIRST_GAMES: Final = 64
MAX_LISTED_GAMES: Final = 4000
"""The most records that one `Holdings` message lists."""
MAX_COMPARED_GAMES: Final = 64
"""The most games that one `Endings` message lists."""
GAME_TAG_BYTES: Final = 8
"""The size of a tag, which is the short name by which members list and ask for a record."""
GAME_ID_BYTES: Final = 6
"""A tag begins with this much of its game's id. The rest tells two endings of that game apart."""
PIECE_BYTES: Final = 32 * 1024
"""How much of a record one `Piece` carries."""
_MAX_HOLDINGS_BYTES: Final = 47 * 1024
"""What one payload holds, less the wrapping."""
_LAST_REVISION: Final = 2**40
_TOO_MANY: Final = f"A regular table has at most {MAX_MEMBERS} players. Drop one to make room."

Revision: TypeAlias = Annotated[int, Meta(ge=0, le=_LAST_REVISION)]
"""When something was changed, in seconds since 1970. The later change stands."""


class CharterMember(Struct, frozen=True, omit_defaults=True):
    """One key of one of the table's players."""

    key: Key
    name: Annotated[str, Meta(max_length=MAX_NAME_CHARS)]
    dropped: bool = False
    """Whether the player has been put out of the table."""
    revision: Revision = 0
    """When `dropped` last changed."""
    same_as: Key | None = None
    """The key under which this player came before, from another computer."""
    same_at: Revision = 0
    """When `same_as` last changed."""


class Charter(Struct, frozen=True, dict=True):
    """A regular table's name, secret, terms and members.

    It has no owner. Any member may change a copy, and copies come to agree through `merged`. The
    `with_` methods return a changed copy, and their `now` is in seconds since 1970.
    """

    id: Bytes32
    """A random id, which the opening of each of the table's games gives."""
    name: Name
    secret: Bytes32
    """The secret by which the members find each other."""
    on_lan: bool
    """Whether the table meets on a LAN, and not at a lobby or through relays."""
    terms: Terms
    members: Annotated[tuple[CharterMember, ...], Meta(min_length=1, max_length=MAX_KEYS)]
    """One for each key, with the founder first."""
    first_games: Annotated[tuple[Bytes32, ...], Meta(max_length=MAX_FIRST_GAMES)] = ()
    """The games of the evening on which it was founded, whose openings could not name it."""
    revision: Revision = 0
    """When the terms last changed."""

    def __repr__(self) -> str:
        return f"Charter({self.name!r})"

    @property
    def keys(self) -> frozenset[bytes]:
        """The keys of the members who have not been dropped."""
        return frozenset(member.key for member in self.members if not member.dropped)

    @property
    def barred(self) -> tuple[bytes, ...]:
        """The keys of the members who have been dropped."""
        return tuple(member.key for member in self.members if member.dropped)

    @cached_property
    def labels(self) -> dict[bytes, str]:
        """A different name for each key. Of two namesakes, the earlier member keeps the name."""
        shown = display_names(
            [Player(member.key, member.key, member.name) for member in self.members]
        )
        return {member.key: name for member, name in zip(self.members, shown, strict=True)}

    @cached_property
    def names(self) -> dict[bytes, str]:
        """The name of each key's player, safe to show. Different players have different names."""
        return {key: self.labels[self.first_key_of(key)] for key in self.labels}

    @property
    def people(self) -> dict[bytes, str]:
        """The name of each player who has not been dropped, by their first key."""
        staying = {self.first_key_of(key) for key in self.keys}
        return {key: name for key, name in self.labels.items() if key in staying}

    def first_key_of(self, key: bytes) -> bytes:
        """Return the first key of the player who has this key. A player may have several."""
        return self._first_keys.get(key, key)

    @cached_property
    def _first_keys(self) -> dict[bytes, bytes]:
        older_keys = {member.key: member.same_as for member in self.members}
        return {key: _first_key(key, older_keys) for key in older_keys}

    @property
    def why_full(self) -> str:
        """A sentence that says why nobody else can join, or "" if someone can."""
        if len(self.members) >= MAX_KEYS:
            return f"A regular table remembers at most {MAX_KEYS} keys. Start a new table."
        return _TOO_MANY if len(self.people) >= MAX_MEMBERS else ""

    @cached_property
    def most_listed_games(self) -> int:
        """How many games' tags fit in `Holdings` beside this charter."""
        room = _MAX_HOLDINGS_BYTES - len(encode(self))
        return min(MAX_LISTED_GAMES, room // GAME_TAG_BYTES)

    def with_terms(self, terms: Terms, now: int) -> "Charter":
        """Set the terms of the table's games."""
        return replace(self, terms=terms, revision=_next_revision(self.revision, now))

    def with_dropped(self, key: bytes, dropped: bool, now: int) -> "Charter":
        """Drop a player under all their keys, or take them back if there is room."""
        members = tuple(
            replace(member, dropped=dropped, revision=_next_revision(member.revision, now))
            if self.first_key_of(member.key) == self.first_key_of(key)
            else member
            for member in self.members
        )
        return self._with_members(members)

    def with_linked_key(self, new: bytes, old: bytes, now: int) -> "Charter":
        """Record that `new` is another key of the player `old`. Equal keys undo the link."""
        first = None if new == old else self.first_key_of(old)
        if first == new:
            raise PitchError(f"{self.labels[old]} already counts as {self.labels[new]}.")
        if first and (new in self.keys) != (first in self.people):
            raise PitchError("One of those two has been dropped. Take them back first.")
        members = tuple(
            replace(member, same_as=first, same_at=_next_revision(member.same_at, now))
            if member.key == new
            else member
            for member in self.members
        )
        return self._with_members(members)

    def _with_members(self, members: tuple[CharterMember, ...]) -> "Charter":
        changed = replace(self, members=members)
        if len(changed.people) > max(MAX_MEMBERS, len(self.people)):
            raise PitchError(_TOO_MANY)
        return changed

    def with_players(self, players: Iterable[Player]) -> "Charter":
        """Add newcomers while there is room, and rename a member whose new name is free."""
        charter = self
        for player in players:
            name = clean_name(player.name)
            members = {member.key: member for member in charter.members}
            is_taken = any(
                comparable_name(clean_name(member.name)) == comparable_name(name)
                for member in members.values()
            )
            if player.key not in members and not charter.why_full:
                members[player.key] = CharterMember(player.key, name)
            elif player.key in members and not is_taken:
                members[player.key] = replace(members[player.key], name=name)
            charter = replace(charter, members=tuple(members.values()))
        return charter

    def merged(self, other: "Charter") -> "Charter":
        """Return this charter with the later changes of another member's copy.

        The other copy can rename nobody, and cannot replace the secret. Two copies that each took
        in a last player keep both players, so that they can agree.
        """
        members = {member.key: member for member in self.members}
        for theirs in other.members:
            members[theirs.key] = _merged_member(members.get(theirs.key, theirs), theirs)
        later = max(self, other, key=lambda charter: (charter.revision, encode(charter.terms)))
        kept = tuple(members.values())[:MAX_KEYS]
        return replace(self, members=kept, terms=later.terms, revision=later.revision)


def _first_key(key: bytes, older_keys: Mapping[bytes, bytes | None]) -> bytes:
    """Follow the `same_as` links from a key to the end of their chain."""
    chain = [key]
    while True:
        older = older_keys[chain[-1]]
        if older is None or older not in older_keys:
            return chain[-1]
        if older in chain:
            # Two members may have linked two keys in opposite directions.
            return min(chain[chain.index(older) :])
        chain.append(older)


def _merged_member(ours: CharterMember, theirs: CharterMember) -> CharterMember:
    drop = max(ours, theirs, key=lambda member: (member.revision, member.dropped))
    link = max(ours, theirs, key=lambda member: (member.same_at, member.same_as or b""))
    return CharterMember(
        ours.key, ours.name, drop.dropped, drop.revision, link.same_as, link.same_at
    )


def _next_revision(revision: int, now: int) -> int:
    """Return a revision later than the given one, even if the clock is behind."""
    return min(max(revision + 1, now), _LAST_REVISION)


class Holdings(Message, frozen=True):
    """The sender's copy of the charter, and which records it has."""

    charter: Charter
    games: Annotated[bytes, Meta(max_length=MAX_LISTED_GAMES * GAME_TAG_BYTES)]
    """The tag of each record, end to end."""
    ask: bool
    """Whether the sender wants the receiver's `Holdings` in return."""
    counting: bool = False
    """Whether the sender is still reading its records, so that `games` is not yet complete."""


class Endings(Message, frozen=True):
    """Which ending the sender holds of each of the latest games that it and the receiver played."""

    games: Annotated[bytes, Meta(max_length=MAX_COMPARED_GAMES * GAME_TAG_BYTES)]
    """The tag of each record, end to end."""
    ask: bool
    """Whether the sender wants the receiver's `Endings` in return."""


class Want(Message, frozen=True):
    """Asks for the piece of a record that begins at `offset`."""

    game: bytes
    """The record's tag."""
    offset: Annotated[int, Meta(ge=0)]


class Piece(Message, frozen=True):
    """Part of a record, in answer to `Want`. A piece shorter than `PIECE_BYTES` is the last."""

    game: bytes
    offset: int
    data: Annotated[bytes, Meta(max_length=PIECE_BYTES)]


class NoRoom(Message, frozen=True):
    """Tells a player that the table cannot make them a member. They are sent no charter."""

    table_name: Name


MemberMessage: TypeAlias = Holdings | Endings | Want | Piece | NoRoom
decode_member_message: Final = Decoder[MemberMessage](MemberMessage)
