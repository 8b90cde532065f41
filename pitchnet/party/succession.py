"""Who hosts a party: whom a client follows, when it takes over, and who may send it away.

When the host goes, the others take over in the order of the *line*, which is their order of
arrival. A *claim* is the roll of a peer that says it hosts. There can be several after a split in
the network, or if someone lies.
"""

from collections.abc import Callable, Collection
from typing import Final

from pitchnet.party.company import Company
from pitchnet.party.messages import Presence, Role, Roll

TAKE_OVER_SECONDS: Final = 3.0
"""How long the next in line waits for the host. Each later one waits that much longer."""
SEEK_SECONDS: Final = 1.0
"""How long a client only dials for a lost host, before it also lets the others dial it."""
_DOUBT_SECONDS: Final = 1.5
"""How long an unsupported claim must last before it is believed, so that others can answer."""


class Succession:
    """Decides who hosts, and sets the company's `roll` and `hosting` to match."""

    def __init__(
        self, company: Company, clock: Callable[[], float], role: Role, *, has_invite: bool
    ) -> None:
        self._company = company
        self._clock = clock
        self._role = role
        self._has_invite = has_invite
        self._is_new = True
        """Whether this client has neither followed a host nor hosted since it started."""
        self._hostless_since: float | None = clock()
        self._connected_since: float | None = None
        self._claimed_since: dict[bytes, float] = {}
        """When each claim that is in reach was first seen, by its host."""
        self.departed: set[bytes] = set()
        """The members who have said that they are going."""
        self._was_next = True
        """Whether no other guest was before this client in line, when it last had a host."""

    @property
    def has_host(self) -> bool:
        """Whether this client hosts, or follows a host that is in reach."""
        return self._hostless_since is None

    @property
    def leader(self) -> bytes | None:
        """The key that the others should connect to: the host, or else the next in line."""
        roll = self._company.roll
        if roll is None:
            return None
        if self._hostless_since is None:
            return roll.host
        has_waited = self._clock() - self._hostless_since >= SEEK_SECONDS
        return next(iter(self._company.successors), None) if has_waited else None

    def set_connected(self, connected: bool) -> None:
        """Note whether peers could reach this client. It takes over only while they could."""
        if not connected:
            self._connected_since = None
        elif self._connected_since is None:
            self._connected_since = self._clock()

    def receive_presence(self, sender: bytes, presence: Presence) -> None:
        """Keep `departed` up to date with what a peer says."""
        if presence.leaving and self._company.is_member(sender):
            self.departed.add(sender)
        else:
            self.departed.discard(sender)

    def settle(self, present: Collection[bytes]) -> None:
        """Follow whichever host in reach has the right, or else note that there is none."""
        company = self._company
        now = self._clock()
        claims = self._claims()
        self._claimed_since = {
            claim.host: self._claimed_since.get(claim.host, now) for claim in claims
        }
        if company.hosting:
            roll = next(filter(self._should_give_way, claims), None)
        else:
            roll = self._roll_to_follow(present)
        if roll:
            self.begin(roll)
        elif self.has_host and not company.hosting:
            self._hostless_since = self._clock()

    def begin(self, roll: Roll) -> None:
        """Follow this roll's host, or host if it names this client."""
        self._company.roll = roll
        self._company.hosting = roll.host == self._company.me
        if self._company.hosting:
            self._claimed_since.clear()
        self._hostless_since = None
        self._is_new = False
        guests = [key for key in self._company.successors if key != roll.host]
        self._was_next = self._company.me not in guests[1:]

    def _claims(self) -> list[Roll]:
        """Return the roll of each host in reach that this client could accept."""
        company = self._company
        keys = filter(company.has_a_say, sorted(company.presences))
        return [roll for roll in map(company.claim_of, keys) if roll]

    def _has_lasted(self, claim: Roll) -> bool:
        now = self._clock()
        return now - self._claimed_since.get(claim.host, now) >= _DOUBT_SECONDS

    def _should_give_way(self, rival: Roll) -> bool:
        """Return whether this client should stop hosting and follow the rival.

        An unsupported rival must first last a while, because a host that has only just taken over
        has no followers yet, and must not lose by that.
        """
        company = self._company
        is_supported = company.is_backed(rival.host) or company.came_before_me(rival.host)
        return company.gives_way_to(rival) and (is_supported or self._has_lasted(rival))

    def _roll_to_follow(self, present: Collection[bytes]) -> Roll | None:
        """Return our own host's latest roll, or else that of a new host, or None."""
        company = self._company
        if company.roll is None and self._has_invite and not self._claims():
            # On a LAN an old invite leads to a former host, whose roll says where the others are.
            rolls = (presence.roll for presence in company.presences.values() if presence.roll)
            company.roll = next(rolls, None)
        if company.roll and company.roll.host not in company.barred:
            if roll := company.claim_of(company.roll.host):
                return roll
            presence = company.presences.get(company.roll.host)
            if self.has_host and presence and presence.roll and not presence.leaving:
                company.roll = presence.roll  # Our host has given way, and we go where it goes.
        return self._choose_new_host(present)

    def _choose_new_host(self, present: Collection[bytes]) -> Roll | None:
        """Return the roll of the best claim in reach, or None if none can be trusted yet."""
        company = self._company
        next_in_line = company.successors[:1]
        claims = self._claims()
        for roll in claims:
            is_ours = company.roll is not None and roll.host == company.roll.host
            if is_ours or company.is_backed(roll.host):
                return roll
        # One who has just come cannot know the line, but hears everyone out before it chooses.
        has_heard_all = all(
            key in company.presences and company.presences[key].whole for key in present
        )
        may_take_any = self._is_new or company.me not in company.successors
        for roll in claims:
            is_undisputed = has_heard_all or self._has_lasted(roll)
            if [roll.host] == next_in_line or (may_take_any and is_undisputed):
                return roll
        return None

    @property
    def is_due_to_host(self) -> bool:
        """Whether to take over: the host and all who are earlier in line have had time to show."""
        roll = self._company.roll
        if roll is None or self._hostless_since is None or self._connected_since is None:
            return False
        line = self._company.successors
        if self._company.me not in line:
            if not self._company.table_secret or self._role == "watcher":
                return False
            # The host went before it had put this member on the roll.
            line.append(self._company.me)
        waited = self._clock() - max(self._hostless_since, self._connected_since)
        # A host that carried the links leaves each guest alone at first, and so first in line.
        # Only the one who was next while the host was still there may take over at once.
        is_first_successor = roll.host in self.departed and self._was_next
        turns = line.index(self._company.me)
        if not is_first_successor:
            turns += 1
        return waited >= TAKE_OVER_SECONDS * turns

    @property
    def is_left_to_programs(self) -> bool:
        """Whether the host has said that it is going, and no person is left to take over."""
        roll = self._company.roll
        if roll is None or self.has_host or roll.host not in self.departed:
            return False
        line = (roll.person(key) for key in self._company.successors)
        return all(person is None or person.role == "program" for person in line)

    def may_refuse(self, sender: bytes, present: Collection[bytes]) -> bool:
        """Return whether this client must go if that key tells it to.

        Ordinarily only its host may say so. A client that has lost its host may have been removed
        by a later one, so it believes whoever would be next. A host obeys only one to whom it would
        give way.
        """
        company = self._company
        roll = company.roll
        if company.protected:
            return False
        if roll is None:
            # A dropped player is shown no pass, so knows the others only by their keys.
            return company.has_a_say(sender) or sender in company.table_players
        if company.hosting:
            has_game_on = company.is_backed(company.me) and roll.game.stage == "playing"
            return company.came_before_me(sender) and not has_game_on
        if self.has_host or roll.host in present:
            return sender == roll.host
        earliest = next((person.key for person in roll.people if person.key in present), None)
        return sender == earliest
