"""Which of the peers in reach belong to a party, and in what order they would host it.

A peer belongs if it is on the roll, which is the host's list of people, or if it proves that it
knows one of the party's passwords. The *line* is the order in which people take over as host.
"""

from collections.abc import Collection
from typing import Final

from pitchnet.identity import digest
from pitchnet.party.messages import Presence, Roll, RollEntry

_UNKNOWN_ARRIVAL: Final = 2**60


def pass_for(password: bytes, key: bytes) -> bytes:
    """Return the proof that this key's holder knows a password: an invite or a secret."""
    return digest("party-pass", password, key)


class Company:
    """The latest `Presence` of each peer, judged by this client's own copy of the roll."""

    def __init__(self, me: bytes) -> None:
        self.me = me
        """This client's key."""
        self.roll: Roll | None = None
        """This client's copy of the roll. None until it has been let in."""
        self.hosting = False
        """Whether this client is the host."""
        self.presences: dict[bytes, Presence] = {}
        """The latest presence of each key that is in reach, whether or not it belongs."""
        self.table_secret = b""
        """The secret of the regular table that is meeting. Its members belong when they come."""
        self.table_players: Collection[bytes] = ()
        """The keys of that regular table's players, as far as this client knows them."""
        self.dropped: Collection[bytes] = ()
        """The keys that were dropped from that regular table."""
        self.protected: frozenset[bytes] = frozenset()
        """The players of a rated game in play. A host who could remove one would win the game."""

    @property
    def barred(self) -> frozenset[bytes]:
        """The keys that are kept out, because they were removed or dropped."""
        removed = self.roll.removed if self.roll else ()
        return frozenset((*self.dropped, *removed)) - self.protected

    def knows(self, key: bytes, password: bytes) -> bool:
        """Return whether this key has shown that it knows the password."""
        presence = self.presences.get(key)
        return bool(password and presence and pass_for(password, key) in presence.passes)

    def is_member(self, key: bytes) -> bool:
        """Return whether this key is of the party, perhaps in a part that split off."""
        roll = self.roll
        if key in self.barred:
            return False
        if roll and roll.person(key):
            return True
        if roll and roll.secrets and self.knows(key, roll.secrets[-1]):
            return True
        return key in self.protected or self.knows(key, self.table_secret)

    def has_a_say(self, key: bytes) -> bool:
        """Return whether to believe this key. A newcomer with only an invite believes anyone."""
        return (self.roll is None and not self.table_secret) or self.is_member(key)

    def came_before_me(self, key: bytes) -> bool:
        """Return whether this client's own roll puts that key before it in line."""
        return self.roll is not None and _first_of(self.roll, (self.me, key)) == key

    def is_welcome(self, key: bytes) -> bool:
        """Return whether this key is a member or has the invite."""
        is_invited = self.roll is not None and self.knows(key, self.roll.invite.encode())
        return self.is_member(key) or (is_invited and key not in self.barred)

    @property
    def welcome(self) -> dict[bytes, Presence]:
        """The presence of each peer that `is_welcome`."""
        return {key: presence for key, presence in self.presences.items() if self.is_welcome(key)}

    @property
    def here(self) -> dict[bytes, Presence]:
        """The presence of each other person on the roll who is in reach and staying, by arrival."""
        people = self.roll.people if self.roll else ()
        barred = self.barred
        here = {}
        for person in people:
            presence = self.presences.get(person.key)
            if presence and not presence.leaving and person.key not in barred:
                here[person.key] = presence
        return here

    def claim_of(self, key: bytes) -> Roll | None:
        """Return this key's roll, if it is in reach and acts as a host."""
        presence = self.presences.get(key)
        if presence is None or presence.leaving or not presence.hosting:
            return None
        return presence.roll if presence.roll and presence.roll.host == key else None

    @property
    def successors(self) -> list[bytes]:
        """The keys in reach that could host, including our own, with the next in line first."""
        here = self.here
        people = self.roll.people if self.roll else ()
        in_reach = [person for person in people if person.key == self.me or person.key in here]
        return [person.key for person in sorted(in_reach, key=_place_in_line)]

    def is_backed(self, host: bytes) -> bool:
        """Return whether some third person who is in reach follows this host."""
        return any(
            presence.roll is not None and presence.roll.host == host
            for key, presence in self.presences.items()
            if key != host and presence.role != "watcher" and self.has_a_say(key)
        )

    def gives_way_to(self, rival: Roll) -> bool:
        """Return whether this client, a host, should follow a rival host now that they have met.

        Both hosts work this out from the same two rolls, so exactly one of them gives way. The host
        with a game under way stays, or else the earlier arrival. Either roll may lie, so a game
        counts only with a third person behind it, and an order only if both rolls give it.
        """
        assert self.roll is not None
        rolls = (self.roll, rival)
        firsts = {_first_of(roll, (self.me, rival.host)) for roll in rolls}

        def rank(roll: Roll) -> tuple[bool, bool, bool, tuple[bool, int, bytes]]:
            is_backed = self.is_backed(roll.host)
            is_playing = is_backed and roll.game.stage == "playing"
            entry = roll.person(roll.host)
            claimed_place = _place_in_line(entry) if entry else (True, _UNKNOWN_ARRIVAL, roll.host)
            is_first_on_both = firsts == {roll.host}
            return (not is_playing, not is_first_on_both, not is_backed, claimed_place)

        return min(rolls, key=rank) is rival


def _first_of(roll: Roll, keys: tuple[bytes, bytes]) -> bytes | None:
    """Return whichever of two keys is earlier in line, or None if the roll lacks one."""
    people = [person for person in map(roll.person, keys) if person]
    return min(people, key=_place_in_line).key if len(people) == 2 else None


def _place_in_line(person: RollEntry) -> tuple[bool, int, bytes]:
    """Return a sort key for the line. A program leaves after its game, so programs come last."""
    return (person.role == "program", person.arrived, person.key)
