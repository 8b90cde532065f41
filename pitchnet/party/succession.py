"""Who hosts: whom a client follows, when it takes over, and whose word sends it away."""

from collections.abc import Callable, Collection
from typing import Final

from pitchnet.party.company import Company
from pitchnet.party.messages import Presence, Role, Roll

TAKE_OVER_SECONDS: Final = 3.0
"""How long the next in line waits for the host. Each later one waits that much longer."""
SEEK_SECONDS: Final = 1.0
"""How long a client only dials for a lost host, before it also lets the others dial it."""
_DOUBT_SECONDS: Final = 1.5
"""How long a claim that nobody bears out waits for the others in reach to have their say."""


class Succession:
    """Keeps the company's `roll` and `hosting` in line with who is in reach."""

    def __init__(
        self, company: Company, clock: Callable[[], float], role: Role, *, has_invite: bool
    ) -> None:
        self._company = company
        self._clock = clock
        self._role = role
        self._has_invite = has_invite
        self._is_new = True
        """It has neither followed a host nor hosted since it started."""
        self._hostless_since: float | None = clock()
        self._connected_since: float | None = None
        self._claimed_since: dict[bytes, float] = {}
        self.departed: set[bytes] = set()
        """The members who have said that they are going."""
        self._was_next = True
        """No other guest was before this client in line, when it last had a host."""

    @property
    def has_host(self) -> bool:
        return self._hostless_since is None

    @property
    def leader(self) -> bytes | None:
        """The key that the others should connect to: the host, or else the next in line."""
        roll = self._company.roll
        if roll is None:
            return None
        if self._hostless_since is None:
            return roll.host
        has_sought = self._clock() - self._hostless_since >= SEEK_SECONDS
        return next(iter(self._company.successors), None) if has_sought else None

    def set_connected(self, connected: bool) -> None:
        if not connected:
            self._connected_since = None
        elif self._connected_since is None:
            self._connected_since = self._clock()

    def hear(self, sender: bytes, standing: Presence) -> None:
        if standing.leaving and self._company.is_member(sender):
            self.departed.add(sender)
        else:
            self.departed.discard(sender)

    def settle(self, present: Collection[bytes]) -> None:
        """Follow whichever host in reach has the right, or else note that there is none."""
        company = self._company
        now = self._clock()
        claims = self._claims()
        self._claimed_since = {it.host: self._claimed_since.get(it.host, now) for it in claims}
        if company.hosting:
            roll = next(filter(self._is_to_give_way, claims), None)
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
        """Give the roll of each host in reach that this client could accept."""
        company = self._company
        keys = filter(company.has_a_say, sorted(company.standings))
        return [roll for key in keys if (roll := company.claim_of(key))]

    def _has_stood(self, claim: Roll) -> bool:
        now = self._clock()
        return now - self._claimed_since.get(claim.host, now) >= _DOUBT_SECONDS

    def _is_to_give_way(self, rival: Roll) -> bool:
        """A host that has only just taken over has no followers yet, and must not lose by that."""
        company = self._company
        is_borne_out = company.is_backed(rival.host) or company.came_before_me(rival.host)
        return company.gives_way_to(rival) and (is_borne_out or self._has_stood(rival))

    def _roll_to_follow(self, present: Collection[bytes]) -> Roll | None:
        company = self._company
        if company.roll is None and self._has_invite and not self._claims():
            # On a LAN an old invite leads to a former host, whose roll says where the others are.
            company.roll = next((it.roll for it in company.standings.values() if it.roll), None)
        if company.roll and company.roll.host not in company.barred:
            if roll := company.claim_of(company.roll.host):
                return roll
            standing = company.standings.get(company.roll.host)
            if self.has_host and standing and standing.roll and not standing.leaving:
                company.roll = standing.roll  # Our host has given way, and we go where it goes.
        next_in_line = company.successors[:1]
        claims = self._claims()
        for roll in claims:
            is_ours = company.roll is not None and roll.host == company.roll.host
            if is_ours or company.is_backed(roll.host):
                return roll
        # One who has just come cannot know the line, but hears everyone out before it chooses.
        has_heard_all = all(
            key in company.standings and company.standings[key].whole for key in present
        )
        may_take_any = self._is_new or company.me not in company.successors
        for roll in claims:
            is_undisputed = has_heard_all or self._has_stood(roll)
            if [roll.host] == next_in_line or (may_take_any and is_undisputed):
                return roll
        return None

    @property
    def is_due_to_host(self) -> bool:
        """Whether the host, and everyone before this client in line, has had time to show."""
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
        is_heir = roll.host in self.departed and self._was_next
        turns = line.index(self._company.me) + (not is_heir)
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
        """Say whether this client must go if that key tells it to.

        That takes its host's word. One that has lost its host may have been removed by a later
        one, so it believes whoever would be next. A host obeys only one to whom it would give way.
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
        return sender == next((it.key for it in roll.people if it.key in present), None)
