"""Results and absence at rated tables. The referee is trusted for the clock, never for cards.

A seat that is kept waiting shows its log, which opens a case against the awaited seats. All seats
are summoned to show theirs. New entries are passed on, and if the log moves on the case is closed.
If the time runs out first, all are summoned once more. Only if a waiting seat then shows that the
table still stands there does the referee sign a forfeit, and the game is rated like any other.

Records and rulings pass through one queue, so an answer that came in time always counts.
"""

import asyncio
import math
import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from time import monotonic
from typing import Final, Literal, TypeAlias

from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.table import REFEREE, Entry, Forfeit
from pitchnet.wire.hall import Evidence, Receipt, Summons, Upload
from pitchnet.wording.text import clean_name, clean_text
from pitchnet_lobby.club.database import ClubError
from pitchnet_lobby.club.ladder import games
from pitchnet_lobby.club.ladder.countdown import TICK_SECONDS, Countdown
from pitchnet_lobby.club.ladder.examine import Finding, examine
from pitchnet_lobby.club.ladder.inbox import Inbox, Parcel
from pitchnet_lobby.club.members import Door
from pitchnet_lobby.club.store import Store
from pitchnet_lobby.peer import PING_AFTER_SECONDS, Peer
from pitchnet_lobby.settings import LobbySettings
from pitchnet_lobby.tally import KeyedCounts, log

_QUIET_SECONDS: Final = PING_AFTER_SECONDS + 2
"""A seat that has been silent for longer has missed a ping."""

_Outcome: TypeAlias = tuple[Literal["rated", "repeated", "refused", "pending", "later"], str]
_REPEATED: Final[_Outcome] = ("repeated", "This game is on the ladder.")
_LATER: Final[_Outcome] = ("later", "The lobby cannot take the record just now.")


class UncountedError(PitchError):
    """A sound record that does not count here."""


@dataclass(eq=False)
class _Case:
    finding: Finding
    claim: Parcel
    """Kept, so that the case counts against the claimant's share of memory."""
    countdown: Countdown
    summoned_at: float = 0.0

    @property
    def awaited(self) -> tuple[bytes, ...]:
        return tuple(self.finding.people[seat].key for seat in self.finding.awaited)


class Referee:
    """Takes the records of rated tables, and rules on seats that keep a table waiting."""

    def __init__(
        self,
        settings: LobbySettings,
        store: Store,
        door: Door,
        tally: KeyedCounts,
        in_hall: Callable[[bytes], list[Peer]],
        count: Callable[[sqlite3.Connection, Finding], str],
    ) -> None:
        """`count` stores a finished game, and gives a sentence for its players if it was new."""
        self._seconds = settings.forfeit_seconds
        self._count = count
        self._store, self._door, self._tally, self._in_hall = store, door, tally, in_hall
        self._inbox = Inbox(settings.max_record_bytes)
        self._cases: dict[bytes, _Case] = {}
        self._queue: asyncio.Queue[Parcel | _Case] = asyncio.Queue()

    def entered(self, peer: Peer) -> None:
        for case in self._cases.values():
            if any(person.key == peer.key for person in case.finding.people):
                self._summon(case, peer)

    def left(self, peer: Peer) -> None:
        self._inbox.abandon(peer)

    def upload(self, peer: Peer, piece: Upload) -> None:
        parcel = self._inbox.add(peer, piece)
        if parcel and parcel.data is None:
            self._put_off(parcel)
        elif parcel:
            self._queue.put_nowait(parcel)

    async def work(self) -> None:
        while True:
            job = await self._queue.get()
            try:
                await (self._take(job) if isinstance(job, Parcel) else self._rule(job))
            except Exception as error:
                expected = isinstance(error, ClubError | OSError)
                log.error("The ladder could not do its work: %s", error, exc_info=not expected)
                if isinstance(job, Parcel):
                    self._put_off(job)
                else:
                    job.countdown.restart()
                    self._summon(job)
            if isinstance(job, Parcel):
                case = self._cases.get(job.table)
                if case is None or case.claim is not job:
                    self._inbox.release(job)

    def _put_off(self, parcel: Parcel) -> None:
        """Nobody forfeits for an answer that the referee had no room or no means to hear."""
        self._reply([parcel.peer], parcel.table, _LATER)
        case = self._cases.get(parcel.table)
        if case and parcel.peer.key in case.awaited:
            case.countdown.restart()

    async def _take(self, parcel: Parcel) -> None:
        peer, table, case = parcel.peer, parcel.table, self._cases.get(parcel.table)
        rated = games.stored_record(self._store.reader, table)
        if parcel.purpose == "answer" and not (case or rated):
            return
        if rated and parcel.purpose == "result":
            self._reply([peer], table, _REPEATED)
            return
        record, known = bytes(parcel.data or b""), case.finding.record if case else rated
        try:
            if case and record == known:
                finding = replace(case.finding, gained=(), lacking=())
            else:
                finding = await examine(record, known, None)
            self._check(finding, parcel)
        except PitchError as error:
            self._reply([peer], table, ("refused", clean_text(str(error), 400)))
            return
        self._pass_on([peer], table, finding.lacking)
        if rated:
            self._reply([peer], table, _REPEATED)
        elif finding.result:
            await self._finish(finding, peer)
        else:
            self._follow(finding, parcel)

    def _check(self, finding: Finding, parcel: Parcel) -> None:
        if finding.table != parcel.table:
            raise PitchError("The record is of another table.")
        if finding.referee != self._store.referee().key:
            raise PitchError("That table was not opened as a rated table of this club.")
        if all(person.key != parcel.peer.key for person in finding.people):
            raise PitchError("Only a player of that game can send its record.")
        if not finding.accepted_by_all:
            raise PitchError("The game never began: not every seat has signed its opening.")

    def _follow(self, finding: Finding, parcel: Parcel) -> None:
        """Take in a log that is not finished."""
        table, case = finding.table, self._cases.get(finding.table)
        self._pass_on(self._seats_of(finding), table, finding.gained)
        if case and case.finding.after == finding.after:
            case.finding = finding
            is_fresh = parcel.begun >= case.summoned_at and parcel.peer.key not in case.awaited
            if is_fresh and case.countdown.is_up(monotonic()):
                self._queue.put_nowait(case)
        else:
            self._close(table)
            if parcel.purpose == "claim":
                case = _Case(finding, parcel, Countdown(self._seconds, monotonic()))
                self._cases[table] = case
                self._summon(case)
                asyncio.get_running_loop().call_later(TICK_SECONDS, self._tick, case)
        if parcel.purpose == "claim":
            self._reply([parcel.peer], table, ("pending", "The referee has called the table."))
        elif parcel.purpose == "result":
            self._reply([parcel.peer], table, ("refused", "That game is not finished."))

    def _tick(self, case: _Case) -> None:
        """The waiting seats show whether the lobby can hear. With none, the claim has lapsed."""
        if self._cases.get(case.finding.table) is not case:
            return
        waiting = [peer for peer in self._seats_of(case.finding) if peer.key not in case.awaited]
        if not waiting:
            self._close(case.finding.table)
            return
        hearing = any(peer.silent_seconds <= _QUIET_SECONDS for peer in waiting)
        if case.countdown.tick(monotonic(), hearing=hearing):
            self._summon(case)
        asyncio.get_running_loop().call_later(TICK_SECONDS, self._tick, case)

    def _summon(self, case: _Case, newcomer: Peer | None = None) -> None:
        left = max(0, math.ceil(case.countdown.left))
        if newcomer is None:
            case.summoned_at = monotonic()
        for peer in [newcomer] if newcomer else self._seats_of(case.finding):
            peer.tell(Summons(case.finding.table, case.awaited, left))

    def _close(self, table: bytes) -> None:
        if case := self._cases.pop(table, None):
            self._inbox.release(case.claim)

    async def _rule(self, case: _Case) -> None:
        known = case.finding
        if self._cases.get(known.table) is not case:
            return
        place = (known.table, known.step, REFEREE, known.after)
        ruling = Entry.signed(self._store.referee(), *place, Forfeit(known.awaited[0]))
        try:
            finding = await examine(known.record, None, ruling)
        except PitchError:  # A restored backup has brought another referee's key.
            self._close(known.table)
        else:
            if case.countdown.is_up(monotonic()):  # The lobby may have stalled meanwhile.
                await self._finish(finding, None)

    async def _finish(self, finding: Finding, sender: Peer | None) -> None:
        """Rate first: a forfeit that the seats had seen and the disk had not could be undone."""
        outcome = await self._rate(finding)
        seats = self._seats_of(finding)
        self._pass_on(seats, finding.table, finding.gained)
        told = set(seats if finding.table in self._cases else ())
        self._close(finding.table)
        self._reply(told | {sender} if sender else told, finding.table, outcome)

    async def _rate(self, finding: Finding) -> _Outcome:
        if finding.flaw:
            return "refused", finding.flaw
        for person in finding.people:
            if bar := self._door.bar(self._store.reader, person.key):
                return "refused", f"The game is not rated, since {clean_name(person.name)} {bar}."
        try:
            counted = await self._store.write(lambda db: self._count(db, finding))
        except UncountedError as error:
            return "refused", str(error)
        if not counted:
            return _REPEATED
        assert finding.result is not None
        log.info("Rated table %s (%s)", finding.table[:8].hex(), finding.result.ending)
        return "rated", counted

    def _seats_of(self, finding: Finding) -> list[Peer]:
        keys = {person.key for person in finding.people}
        return [peer for key in keys for peer in self._in_hall(key)]

    def _pass_on(self, peers: list[Peer], table: bytes, entries: Iterable[bytes]) -> None:
        for entry in entries:
            for peer in peers:
                peer.tell(Evidence(table, entry))

    def _reply(self, peers: Iterable[Peer], table: bytes, outcome: _Outcome) -> None:
        self._tally.uploads[outcome[0]] += 1
        for peer in peers:
            peer.tell(Receipt(table, *outcome))
