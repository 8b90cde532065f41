"""Keeps the logs of a table's clients the same.

A seat sends its entry to the host, which checks it and sends it on to all, the author too. If it
does not come back, the author sends it to everyone. Whenever a peer appears or the table goes
quiet, clients tell each other what they have, and each fetches what it lacks.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import inf
from typing import Final

from pitchnet.errors import PitchError, WireError
from pitchnet.table.log.entries import Entry
from pitchnet.table.log.log import Added, Log, LogStep
from pitchnet.table.log.opening import Opening, Player
from pitchnet.table.log.roster import Roster
from pitchnet.table.peer.mailbox import Mailbox, PeerFault
from pitchnet.table.peer.messages import Entries, Fetch, Have, LogPosition
from pitchnet.table.peer.notes import EntryNote
from pitchnet.table.peer.rate_limit import RateLimiter

ECHO_SECONDS: Final = 1.0
"""How long an author waits for the host to send its entry back."""
QUIET_SECONDS: Final = 4.0
"""How long no step may be decided before logs are compared. The wait doubles each time."""
LONGEST_QUIET_SECONDS: Final = 30.0
_PAGE_BYTES: Final = 40 * 1024
"""Roughly the most bytes of entries that go in one payload."""
_ENTRY_OVERHEAD_BYTES: Final = 120


class Reach:
    """The seats that this client can reach, for one roster and one set of peers."""

    def __init__(
        self, opening: Opening, roster: Roster, mailbox: Mailbox, knockers: Mapping[bytes, Player]
    ) -> None:
        self.roster = roster
        self.peers = mailbox.present
        """The keys that were present when this was worked out."""
        clients = {seat: roster.players[seat] for seat in roster.clients}
        self.orphans = tuple(
            seat
            for seat, player in clients.items()
            if player.key in knockers and not player.runs(knockers[player.key])
        )
        """The seats whose players are here, but without the journal that alone signs for them."""
        keys = mailbox.present | {mailbox.identity.key}
        self.seats = tuple(
            seat
            for seat, player in clients.items()
            if player.key in keys and seat not in self.orphans
        )
        """The seats that have a client and are in reach, including our own."""
        creator = roster.seat_of(opening.players[opening.creator].key)
        self.host = creator if creator in self.seats else min(self.seats, default=None)
        """The creator, or while it is away the lowest seat in reach that has its own client."""
        self.host_key = None if self.host is None else roster.players[self.host].key


class LogSync:
    """Sends this client's entries, takes the others', and repairs whatever was lost."""

    def __init__(self, mailbox: Mailbox, log: Log) -> None:
        self._mailbox = mailbox
        self._log = log
        self.admitted: set[bytes] = set()
        """Spectators and newcomers, who get the log though they never had a seat."""
        self._last_digests: dict[bytes, bytes] = {}
        """By key, the digest with which each player last said that its log ends."""
        self._seen_by_host: tuple[bytes, tuple[int, ...]] = (b"", ())
        """The host's key, and the seats that it last said it can reach."""
        self._knockers: dict[bytes, Player] = {}
        """By key, the player as whom each peer that is present last knocked."""
        self._reach = self._find_reach()
        self._outgoing: list[Entry] = []
        self._unechoed: list[Entry] = []
        """Our entries that the host has not yet sent back."""
        self._fetch_limit = RateLimiter(burst=200, per_second=20)
        self._question_limit = RateLimiter(burst=8, per_second=4)
        self._quiet_seconds = QUIET_SECONDS
        self._compare_at = mailbox.clock() + ECHO_SECONDS
        self._echo_due = inf

    @property
    def wake_at(self) -> float:
        """When, by the clock, to call `wake`."""
        return min(self._compare_at, self._echo_due)

    @property
    def audience(self) -> frozenset[bytes]:
        """Everyone who gets the log.

        That includes a newcomer named in a vote, who may think itself seated and so never ask.
        """
        return self._log.state.roster.ever_seated | self._log.nominees | self.admitted

    @property
    def reach(self) -> Reach:
        """The seats that this client can reach by itself, and which of them hosts."""
        roster = self._log.head.state.roster
        if self._reach.roster is not roster or self._reach.peers is not self._mailbox.present:
            self._reach = self._find_reach()
        return self._reach

    def _find_reach(self) -> Reach:
        here = self._mailbox.present | {self._mailbox.identity.key}
        self._knockers = {key: player for key, player in self._knockers.items() if key in here}
        return Reach(self._log.opening, self._log.state.roster, self._mailbox, self._knockers)

    def meet(self, player: Player) -> None:
        """Note the player as whom a key has come.

        If that key holds a seat under another commitment, it has lost its journal, and the seat
        counts as out of reach.
        """
        if self._knockers.get(player.key) != player:
            self._knockers[player.key] = player
            self._reach = self._find_reach()

    @property
    def hosting(self) -> bool:
        """Whether this client is the one that passes entries on."""
        return self.reach.host_key == self._mailbox.identity.key

    def present_seats(self) -> set[int]:
        """Return the seats with clients that we can reach, directly or through the host."""
        host_key, seats = self._seen_by_host
        through_host = seats if host_key == self.reach.host_key else ()
        return {*self.reach.seats, *through_host}.difference(self.reach.orphans)

    def update_presence(self, was_present: frozenset[bytes]) -> None:
        """Forget the spectators who have gone, and compare logs with whoever has come."""
        present = self._mailbox.present
        self.admitted &= present
        self.send_have(present - was_present)
        if self.hosting and present != was_present:
            # The others rely on the host to say which seats are in reach.
            self.send_have(self.audience & was_present, ask=False)

    def unsettled_seats(self) -> tuple[int, ...]:
        """Return the other clients' seats that have yet to say that their logs end as ours does."""
        roster = self._log.state.roster
        own_digest = self._log.head.after
        digests = {**self._last_digests, self._mailbox.identity.key: own_digest}
        return tuple(
            seat for seat in roster.clients if digests.get(roster.players[seat].key) != own_digest
        )

    def publish(self, entry: Entry) -> None:
        """Log and journal an entry that this client has just signed, and queue it for `flush`."""
        head = self._log.head
        self._log.take(entry, own=True)
        if self._log.head is not head:
            self._restart_quiet_timer()
        self._mailbox.note(EntryNote(entry))
        self._outgoing.append(entry)

    def take(self, entries: Iterable[Entry], sender: bytes = b"") -> bool:
        """Log those entries that are new and valid. Return False if any did not follow our log."""
        placed = True
        head = self._log.head
        for entry in entries:
            try:
                added = self._log.take(entry)
            except WireError:
                self._mailbox.report(sender, PeerFault.FORGED_ENTRY)
                break  # No honest client passes on a forgery, and each one is slow to check.
            except PitchError:
                self._mailbox.report(sender, PeerFault.ILLEGAL_ENTRY)
                continue
            if added is Added.NEW:
                self._mailbox.note(EntryNote(entry), durable=False)
                if self.hosting:
                    self._outgoing.append(entry)
            elif entry in self._unechoed:
                self._unechoed.remove(entry)
            if added is Added.UNPLACED:
                placed = False
        # Only a step forward puts off comparing logs. Otherwise a host could, with idle ballots.
        if self._log.head is not head:
            self._restart_quiet_timer()
        if not self._unechoed:
            self._echo_due = inf
        return placed

    def flush(self) -> None:
        """Send the queued entries: to the host, or to everyone if we host or nobody does."""
        entries = self._outgoing
        self._outgoing = []
        if not entries:
            return
        host_key = self.reach.host_key
        if host_key in (self._mailbox.identity.key, None):
            self._send_entries(self.audience, entries)
        else:
            self._send_entries([host_key], entries)
            self._unechoed += entries
            self._echo_due = min(self._echo_due, self._mailbox.clock() + ECHO_SECONDS)
        self._compare_within(QUIET_SECONDS)
        self._quiet_seconds = QUIET_SECONDS

    def _restart_quiet_timer(self) -> None:
        self._quiet_seconds = QUIET_SECONDS
        self._compare_at = self._mailbox.clock() + QUIET_SECONDS

    def _compare_within(self, seconds: float) -> None:
        self._compare_at = min(self._compare_at, self._mailbox.clock() + seconds)

    def wake(self) -> None:
        """Send everyone the entries that the host has not echoed, and compare logs with them."""
        self._send_entries(self.audience, self._unechoed)
        self._unechoed = []
        self._echo_due = inf
        self.send_have(self.audience)
        self._quiet_seconds = min(2 * self._quiet_seconds, LONGEST_QUIET_SECONDS)
        self._compare_at = self._mailbox.clock() + self._quiet_seconds

    def send_have(self, to: Iterable[bytes], *, ask: bool = True) -> None:
        """Tell these keys how far our log goes. With `ask`, they answer in kind."""
        head = self._log.head
        distances = [0, *(2**power for power in range(head.number.bit_length()))]
        numbers = dict.fromkeys([*(head.number - distance for distance in distances), 0])
        marks = tuple(LogPosition(number, self._log.steps[number].after) for number in numbers)
        tags = tuple(entry.tag for entry in head.entries)
        self._mailbox.send_letter(to, Have(marks, tags, self.reach.seats, ask))

    def receive_entries(self, sender: bytes, message: Entries) -> None:
        """Take entries from a peer, and ask for more if there are more or some did not fit."""
        placed = self.take(message.entries, sender)
        if message.more is not None:
            # Even from a stranger, who may have been seated in the steps that are still to come.
            if self._fetch_limit.allows(sender, self._mailbox.clock()):
                self._mailbox.send_letter([sender], Fetch(message.more))
        elif not (placed or message.fetched) and sender in self.audience:
            self._compare_within(ECHO_SECONDS)
            if self._question_limit.allows(sender, self._mailbox.clock()):
                self.send_have([sender])

    def receive_have(self, sender: bytes, have: Have) -> None:
        """Compare a peer's log with ours, and fetch whatever we lack."""
        shared = [mark for mark in have.marks if self._log.follows(mark.step, mark.after)]
        if not shared or not self._fetch_limit.allows(sender, self._mailbox.clock()):
            return
        if sender in self._log.state.roster.ever_seated:
            self._last_digests[sender] = have.marks[0].after
        if sender == self.reach.host_key:
            self._seen_by_host = (sender, have.present)
        step = self._log.steps[shared[0].step]
        has_senders_open_step = shared[0] == have.marks[0]
        known_tags = {entry.tag for entry in step.entries}
        if not (has_senders_open_step and known_tags.issuperset(have.tags)):
            self._mailbox.send_letter([sender], Fetch(step.number))
        if has_senders_open_step:
            self._seek_answers(sender, step)
        if have.ask:
            self.send_have([sender], ask=False)

    def _seek_answers(self, sender: bytes, step: LogStep) -> None:
        """Ask the voters to answer a ballot that holds the sender at a step which is over.

        The sender may reach only this client, and logs that end alike never compare the ballots of
        earlier steps.
        """
        if step.decision is None:
            return
        roster = step.state.roster
        voters = {
            roster.players[voter].key
            for proposal in step.ballots.proposals()
            if roster.seat_of(sender) in proposal.backers
            for voter in proposal.undecided
        }
        if voters and self._question_limit.allows(sender, self._mailbox.clock()):
            self._send_entries(voters, step.entries)
            self._mailbox.send_letter(voters, Fetch(step.number))

    def receive_fetch(self, sender: bytes, fetch: Fetch) -> None:
        """Send about a page of entries from the step that was asked for, if the peer may read."""
        # One of the party may have a seat in a log that a split has parted from this one.
        may_read = sender in self.audience or sender in self._mailbox.party
        if not may_read or not self._fetch_limit.allows(sender, self._mailbox.clock()):
            return
        entries: list[Entry] = []
        size = 0
        more = None
        for step in self._log.steps[fetch.step :]:
            size += sum(map(_size, step.entries))
            if entries and size > _PAGE_BYTES:
                more = step.number
                break
            entries += step.entries
        pages = list(_pages(entries))
        for page in pages:
            is_last = page is pages[-1]
            self._mailbox.send(
                [sender], Entries(page, fetched=True, more=more if is_last else None)
            )

    def _send_entries(self, to: Iterable[bytes], entries: Sequence[Entry]) -> None:
        for page in _pages(entries):
            self._mailbox.send(to, Entries(page))


def _size(entry: Entry) -> int:
    return len(entry.body) + _ENTRY_OVERHEAD_BYTES


def _pages(entries: Sequence[Entry]) -> Iterator[tuple[Entry, ...]]:
    """Split entries into groups that each fit in one payload."""
    page: list[Entry] = []
    size = 0
    for entry in entries:
        if size + _size(entry) > _PAGE_BYTES:
            yield tuple(page)
            page = []
            size = 0
        page.append(entry)
        size += _size(entry)
    if page:
        yield tuple(page)
