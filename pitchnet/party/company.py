"""The people whom one client can reach: who of them belongs, and who should host."""

from collections.abc import Collection
from typing import Final

from pitchnet.identity import digest
from pitchnet.party.messages import Presence, Roll, RollEntry

_UNKNOWN_ARRIVAL: Final = 2**60


def pass_for(password: bytes, key: bytes) -> bytes:
    """Make the proof that this key's holder knows an invite or a secret."""
    return digest("party-pass", password, key)


class Company:
    """What the others last said, judged by this client's own copy of the roll."""

    def __init__(self, me: bytes) -> None:
        self.me = me
        self.roll: Roll | None = None
        self.hosting = False
        self.standings: dict[bytes, Presence] = {}
        """The latest of each key that is in reach, whether or not it belongs."""
        self.table_secret = b""
        """That of the regular table, whose members belong as soon as they come."""
        self.table_players: Collection[bytes] = ()
        """The keys of that table's players, as far as this client knows them."""
        self.dropped: Collection[bytes] = ()
        """The keys that were dropped from that table."""
        self.protected: frozenset[bytes] = frozenset()
        """The players of a rated game in play. A host who could send one away would win it."""

    @property
    def barred(self) -> frozenset[bytes]:
        removed = self.roll.removed if self.roll else ()
        return frozenset((*self.dropped, *removed)) - self.protected

    def knows(self, key: bytes, password: bytes) -> bool:
        """Say whether this key has shown that it knows the password."""
        standing = self.standings.get(key)
        return bool(password and standing and pass_for(password, key) in standing.passes)

    def is_member(self, key: bytes) -> bool:
        """Say whether this key was already of the party, perhaps in a part that split off."""
        roll = self.roll
        if key in self.barred:
            return False
        if roll and (roll.person(key) or any(self.knows(key, it) for it in roll.secrets[-1:])):
            return True
        return key in self.protected or self.knows(key, self.table_secret)

    def has_a_say(self, key: bytes) -> bool:
        """Say whether this key's word counts. A newcomer with an invite must take anyone's."""
        return (self.roll is None and not self.table_secret) or self.is_member(key)

    def came_before_me(self, key: bytes) -> bool:
        """Say whether this client's own roll puts that key before it in line."""
        return self.roll is not None and _first_of(self.roll, (self.me, key)) == key

    def is_welcome(self, key: bytes) -> bool:
        """Say whether this key is a member or has the invite."""
        is_invited = self.roll is not None and self.knows(key, self.roll.invite.encode())
        return self.is_member(key) or (is_invited and key not in self.barred)

    @property
    def welcome(self) -> dict[bytes, Presence]:
        return {key: it for key, it in self.standings.items() if self.is_welcome(key)}

    @property
    def here(self) -> dict[bytes, Presence]:
        """The others on the roll who are in reach and staying, in order of arrival."""
        people = self.roll.people if self.roll else ()
        barred = self.barred
        return {
            person.key: standing
            for person in people
            if (standing := self.standings.get(person.key))
            and not (standing.leaving or person.key in barred)
        }

    def claim_of(self, key: bytes) -> Roll | None:
        """Give the roll of this key, if it is in reach and acts as a host."""
        standing = self.standings.get(key)
        if standing is None or standing.leaving or not standing.hosting:
            return None
        return standing.roll if standing.roll and standing.roll.host == key else None

    @property
    def successors(self) -> list[bytes]:
        """Those in reach who could host, this client too, the next in line first."""
        here = self.here
        people = self.roll.people if self.roll else ()
        in_reach = [person for person in people if person.key == self.me or person.key in here]
        return [person.key for person in sorted(in_reach, key=_place_in_line)]

    def is_backed(self, host: bytes) -> bool:
        """Say whether some third person who is in reach follows this host."""
        return any(
            standing.roll is not None and standing.roll.host == host
            for key, standing in self.standings.items()
            if key != host and standing.role != "watcher" and self.has_a_say(key)
        )

    def gives_way_to(self, rival: Roll) -> bool:
        """Say whether this client, a host, should follow a rival host now that they have met.

        Both hosts work this out from the same two rolls, so exactly one of them gives way. A part
        with a game under way stands, or else that of the earlier arrival. Either roll may lie, so
        a game counts only with a third person behind it, and an order only if both rolls give it.
        """
        assert self.roll is not None
        rolls = (self.roll, rival)
        firsts = {_first_of(roll, (self.me, rival.host)) for roll in rolls}

        def rank(roll: Roll) -> tuple[bool, bool, bool, tuple[bool, int, bytes]]:
            is_backed = self.is_backed(roll.host)
            is_playing = is_backed and roll.game.stage == "playing"
            entry = roll.person(roll.host)
            own_word = _place_in_line(entry) if entry else (True, _UNKNOWN_ARRIVAL, roll.host)
            return (not is_playing, firsts != {roll.host}, not is_backed, own_word)

        return min(rolls, key=rank) is rival


def _first_of(roll: Roll, keys: tuple[bytes, bytes]) -> bytes | None:
    """Give whichever of two keys is before the other in line, or None if the roll lacks one."""
    people = [person for key in keys if (person := roll.person(key))]
    return min(people, key=_place_in_line).key if len(people) == 2 else None


def _place_in_line(person: RollEntry) -> tuple[bool, int, bytes]:
    """A program goes after its game, so it hosts only when no person is left."""
    return (person.role == "program", person.arrived, person.key)
