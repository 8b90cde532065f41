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
from pitchnet.table.peer.mailbox import Allowance, Mailbox, PeerFault
from pitchnet.table.peer.messages import Entries, Fetch, Have, LogPosition
from pitchnet.table.peer.notes import Logged

ECHO_SECONDS: Final = 1.0
QUIET_SECONDS: Final = 4.0
LONGEST_QUIET_SECONDS: Final = 30.0
_PAGE_BYTES: Final = 40 * 1024
_ENTRY_OVERHEAD_BYTES: Final = 120


class _Reach:
    """The seats that this client can reach, for one roster and one set of peers."""

    def __init__(
        self, opening: Opening, roster: Roster, mailbox: Mailbox, knockers: Mapping[bytes, Player]
    ) -> None:
        self.roster = roster
        self.peers = mailbox.present
        clients = {seat: roster.players[seat] for seat in roster.clients}
        self.orphans = tuple(
            seat for seat, it in clients.items() if not it.runs(knockers.get(it.key, it))
        )
        """The seats whose players are here, but without the journal that alone signs for them."""
        keys = mailbox.present | {mailbox.identity.key}
        self.seats = tuple(
            seat for seat, it in clients.items() if it.key in keys and seat not in self.orphans
        )
        creator = roster.seat_of(opening.players[opening.creator].key)
        self.host = creator if creator in self.seats else min(self.seats, default=None)
        """The creator, or while it is away the lowest seat in reach that has its own client."""
        self.host_key = None if self.host is None else roster.players[self.host].key


class LogSync:
    def __init__(self, mailbox: Mailbox, log: Log) -> None:
        self._mailbox = mailbox
        self._log = log
        self.admitted: set[bytes] = set()
        """Spectators and newcomers, who get the log though they never had a seat."""
        self.heads: dict[bytes, bytes] = {}
        """The digest that each member last said its log ends with."""
        self._seen_by_host: tuple[bytes, tuple[int, ...]] = (b"", ())
        self._knockers: dict[bytes, Player] = {}
        """As whom each key that is present last came to the table."""
        self._reach = self._find_reach()
        self._outgoing: list[Entry] = []
        self._unechoed: list[Entry] = []
        self._fetches = Allowance(burst=200, per_second=20)
        self._questions = Allowance(burst=8, per_second=4)
        self._quiet_seconds = QUIET_SECONDS
        self._compare_at = mailbox.clock() + ECHO_SECONDS
        self._echo_due = inf

    @property
    def wake_at(self) -> float:
        return min(self._compare_at, self._echo_due)

    @property
    def audience(self) -> frozenset[bytes]:
        """Everyone who gets the log.

        That includes a newcomer named in a vote, who may think itself seated and so never ask.
        """
        return self._log.state.roster.ever_seated | self._log.nominees | self.admitted

    @property
    def reach(self) -> _Reach:
        roster = self._log.head.state.roster
        if self._reach.roster is not roster or self._reach.peers is not self._mailbox.present:
            self._reach = self._find_reach()
        return self._reach

    def _find_reach(self) -> _Reach:
        here = self._mailbox.present | {self._mailbox.identity.key}
        self._knockers = {key: player for key, player in self._knockers.items() if key in here}
        return _Reach(self._log.opening, self._log.state.roster, self._mailbox, self._knockers)

    def meet(self, player: Player) -> None:
        """Note as whom a key has come. A seat that it holds as anyone else is out of reach."""
        if self._knockers.get(player.key) != player:
            self._knockers[player.key] = player
            self._reach = self._find_reach()

    @property
    def hosting(self) -> bool:
        return self.reach.host_key == self._mailbox.identity.key

    def present_seats(self) -> set[int]:
        """The seats with clients that this one can reach, by itself or through the host."""
        teller, seats = self._seen_by_host
        through_host = seats if teller == self.reach.host_key else ()
        return {*self.reach.seats, *through_host}.difference(self.reach.orphans)

    def publish(self, entry: Entry) -> None:
        """Log, journal and send an entry that this client has just signed."""
        head = self._log.head
        self._log.take(entry, own=True)
        if self._log.head is not head:
            self._moved()
        self._mailbox.note(Logged(entry))
        self._outgoing.append(entry)

    def take(self, entries: Iterable[Entry], sender: bytes = b"") -> bool:
        """Log whichever of these are new and valid. False if some follow a log not known here."""
        placed, head = True, self._log.head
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
                self._mailbox.note(Logged(entry), durable=False)
                if self.hosting:
                    self._outgoing.append(entry)
            elif entry in self._unechoed:
                self._unechoed.remove(entry)
            placed &= added is not Added.UNPLACED
        # Only a step forward puts off the comparing of logs, or a host could, with idle ballots.
        if self._log.head is not head:
            self._moved()
        if not self._unechoed:
            self._echo_due = inf
        return placed

    def flush(self) -> None:
        entries, self._outgoing = self._outgoing, []
        if not entries:
            return
        host_key = self.reach.host_key
        if host_key in (self._mailbox.identity.key, None):
            self._send(self.audience, entries)
        else:
            self._send([host_key], entries)
            self._unechoed += entries
            self._echo_due = min(self._echo_due, self._mailbox.clock() + ECHO_SECONDS)
        self._wake_within(QUIET_SECONDS)
        self._quiet_seconds = QUIET_SECONDS

    def _moved(self) -> None:
        self._quiet_seconds = QUIET_SECONDS
        self._compare_at = self._mailbox.clock() + QUIET_SECONDS

    def _wake_within(self, seconds: float) -> None:
        self._compare_at = min(self._compare_at, self._mailbox.clock() + seconds)

    def wake(self) -> None:
        """The table has gone quiet: go round the host, and compare logs with everyone."""
        self._send(self.audience, self._unechoed)
        self._unechoed, self._echo_due = [], inf
        self.tell(self.audience)
        self._quiet_seconds = min(2 * self._quiet_seconds, LONGEST_QUIET_SECONDS)
        self._compare_at = self._mailbox.clock() + self._quiet_seconds

    def tell(self, to: Iterable[bytes], *, ask: bool = True) -> None:
        head = self._log.head
        distances = [0, *(2**power for power in range(head.number.bit_length()))]
        numbers = dict.fromkeys([*(head.number - distance for distance in distances), 0])
        marks = tuple(LogPosition(number, self._log.steps[number].after) for number in numbers)
        tags = tuple(entry.tag for entry in head.entries)
        self._mailbox.write(to, Have(marks, tags, self.reach.seats, ask))

    def hear_entries(self, sender: bytes, message: Entries) -> None:
        placed = self.take(message.entries, sender)
        if message.more is not None:
            # Even from a stranger, who may have been seated in the steps that are still to come.
            if self._fetches.allows(sender, self._mailbox.clock()):
                self._mailbox.write([sender], Fetch(message.more))
        elif not (placed or message.fetched) and sender in self.audience:
            self._wake_within(ECHO_SECONDS)
            if self._questions.allows(sender, self._mailbox.clock()):
                self.tell([sender])

    def hear_have(self, sender: bytes, have: Have) -> None:
        shared = [mark for mark in have.marks if self._log.follows(mark.step, mark.after)]
        if not shared or not self._fetches.allows(sender, self._mailbox.clock()):
            return
        if sender in self._log.state.roster.ever_seated:
            self.heads[sender] = have.marks[0].after
        if sender == self.reach.host_key:
            self._seen_by_host = (sender, have.present)
        known_tags = {entry.tag for entry in self._log.steps[shared[0].step].entries}
        if shared[0] != have.marks[0] or not known_tags.issuperset(have.tags):
            self._mailbox.write([sender], Fetch(shared[0].step))
        if shared[0] == have.marks[0]:
            self._seek_answers(sender, self._log.steps[shared[0].step])
        if have.ask:
            self.tell([sender], ask=False)

    def _seek_answers(self, sender: bytes, step: LogStep) -> None:
        """The sender's ballot holds it at a step that is over, and it may reach only this client.

        Logs that end alike never compare the ballots of earlier steps, so go and ask the voters.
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
        if voters and self._questions.allows(sender, self._mailbox.clock()):
            self._send(voters, step.entries)
            self._mailbox.write(voters, Fetch(step.number))

    def hear_fetch(self, sender: bytes, fetch: Fetch) -> None:
        # One of the party may have a seat in a log that a split has parted from this one.
        may_read = sender in self.audience or sender in self._mailbox.party
        if not may_read or not self._fetches.allows(sender, self._mailbox.clock()):
            return
        entries: list[Entry] = []
        size, more = 0, None
        for step in self._log.steps[fetch.step :]:
            size += sum(map(_size, step.entries))
            if entries and size > _PAGE_BYTES:
                more = step.number
                break
            entries += step.entries
        pages = list(_pages(entries))
        for page in pages:
            self._mailbox.send([sender], Entries(page, True, more if page is pages[-1] else None))

    def _send(self, to: Iterable[bytes], entries: Sequence[Entry]) -> None:
        for page in _pages(entries):
            self._mailbox.send(to, Entries(page))


def _size(entry: Entry) -> int:
    return len(entry.body) + _ENTRY_OVERHEAD_BYTES


def _pages(entries: Sequence[Entry]) -> Iterator[tuple[Entry, ...]]:
    page: list[Entry] = []
    size = 0
    for entry in entries:
        if size + _size(entry) > _PAGE_BYTES:
            yield tuple(page)
            page, size = [], 0
        page.append(entry)
        size += _size(entry)
    if page:
        yield tuple(page)
