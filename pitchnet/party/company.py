"""The people whom one client can reach: who of them belongs, and who should host."""

from collections.abc import Collection
from typing import Final

from pitchnet.identity import digest
from pitchnet.party.messages import Person, Roll, Standing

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
        self.standings: dict[bytes, Standing] = {}
        """The latest of each key that is in reach, whether or not it belongs."""
        self.table_secret = b""
        """That of the regular table, whose members belong as soon as they come."""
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

    def is_welcome(self, key: bytes) -> bool:
        """Say whether this key is a member or has the invite."""
        is_invited = self.roll is not None and self.knows(key, self.roll.invite.encode())
        return self.is_member(key) or (is_invited and key not in self.barred)

    @property
    def welcome(self) -> dict[bytes, Standing]:
        return {key: it for key, it in self.standings.items() if self.is_welcome(key)}

    @property
    def here(self) -> dict[bytes, Standing]:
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
            if key != host and standing.role != "watcher" and self.is_member(key)
        )

    def gives_way_to(self, rival: Roll) -> bool:
        """Say whether this client, a host, should follow a rival host now that they have met.

        A part with a game under way stands, or else the earlier arrival's. One key's word is not
        enough for the first, nor for the second unless our own roll bears it out.
        """
        assert self.roll is not None
        rolls = (self.roll, rival)
        have_met = bool(self.roll.person(rival.host) and rival.person(self.me))

        def rank(roll: Roll) -> tuple[bool, bool, bool, int, bytes]:
            is_backed = self.is_backed(roll.host)
            is_playing = is_backed and roll.game.stage == "playing"
            entries = (self.roll.person(roll.host) if self.roll else None, roll.person(roll.host))
            arrivals = [entry.arrived for entry in entries if entry]
            is_program = any(entry and entry.role == "program" for entry in entries)
            arrived = max(arrivals, default=_UNKNOWN_ARRIVAL)
            return (not is_playing, not (have_met or is_backed), is_program, arrived, roll.host)

        return min(rolls, key=rank) is rival


def _place_in_line(person: Person) -> tuple[bool, int, bytes]:
    """A program goes after its game, so it hosts only when no person is left."""
    return (person.role == "program", person.arrived, person.key)
