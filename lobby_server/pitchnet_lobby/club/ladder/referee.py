"""The club's referee: verifies and rates uploaded games, and forfeits a seat that stops playing.

The referee is trusted for the clock, never for cards. Clients upload a record as a `result`, as a
`claim` that a seat keeps the table waiting, or as an `answer` to a summons.

A claim opens a case against the awaited seats, and all seats are summoned to upload their logs. New
entries are passed on, and if the log moves on, the case is closed. If the time runs out first, all
are summoned once more. Only if a waiting seat then shows that the table still stands at the same
step does the referee sign a forfeit, and the game is rated like any other.

Records and forfeits pass through one queue, so an answer that came in time always counts.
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
from pitchnet_lobby.club.ladder.uploads import UploadBuffer, UploadedRecord
from pitchnet_lobby.club.ladder.verifier import VerifiedRecord, verify_in_subprocess
from pitchnet_lobby.club.members import AccessPolicy
from pitchnet_lobby.club.store import Store
from pitchnet_lobby.monitoring import LobbyStats, log
from pitchnet_lobby.peer import PING_AFTER_SECONDS, Peer
from pitchnet_lobby.settings import LobbySettings

_QUIET_SECONDS: Final = PING_AFTER_SECONDS + 2
"""A seat that has been silent for longer has missed a ping."""

_Outcome: TypeAlias = tuple[Literal["rated", "repeated", "refused", "pending", "later"], str]
"""A receipt's outcome, and its sentence for the player."""
_REPEATED: Final[_Outcome] = ("repeated", "This game is on the ladder.")
_LATER: Final[_Outcome] = ("later", "The lobby cannot take the record just now.")


class UncountedError(PitchError):
    """A valid record that does not count at this club. Its message tells the players why."""


@dataclass(eq=False)
class _Case:
    """An open claim that some seats keep a table waiting."""

    verified: VerifiedRecord
    """The table's log, as far as the referee knows it."""
    claim: UploadedRecord
    """Kept, so that the case counts against the claimant's share of memory."""
    countdown: Countdown
    summoned_at: float = 0.0
    """When all seats were last summoned."""

    @property
    def awaited(self) -> tuple[bytes, ...]:
        """The keys of the seats that the table waits for."""
        return tuple(self.verified.people[seat].key for seat in self.verified.awaited)

    def summons(self) -> Summons:
        """Return the message that asks a seat for its log, with the time that is left."""
        seconds_left = max(0, math.ceil(self.countdown.left))
        return Summons(self.verified.table, self.awaited, seconds_left)


class Referee:
    """Takes the records of rated tables, and rules on seats that keep a table waiting."""

    def __init__(
        self,
        settings: LobbySettings,
        store: Store,
        access: AccessPolicy,
        stats: LobbyStats,
        hall_connections: Callable[[bytes], list[Peer]],
        count_game: Callable[[sqlite3.Connection, VerifiedRecord], str],
    ) -> None:
        """Set up the referee, whose `run` must then be started as a task.

        `hall_connections` lists a key's connections to the hall. `count_game` stores a finished
        game, and returns a sentence for its players, or "" if the game was already stored. It may
        raise `UncountedError`.
        """
        self._forfeit_seconds = settings.forfeit_seconds
        self._store = store
        self._access = access
        self._stats = stats
        self._hall_connections = hall_connections
        self._count_game = count_game
        self._uploads = UploadBuffer(settings.max_record_bytes)
        self._cases: dict[bytes, _Case] = {}
        """The open cases, by table id."""
        self._queue: asyncio.Queue[UploadedRecord | _Case] = asyncio.Queue()
        """Records to verify, and cases whose time is up."""

    def entered_hall(self, peer: Peer) -> None:
        """Summon a peer that has just connected, for each open case at its tables."""
        for case in self._cases.values():
            if any(person.key == peer.key for person in case.verified.people):
                peer.send(case.summons())

    def left_hall(self, peer: Peer) -> None:
        """Discard whatever a peer that has gone was uploading."""
        self._uploads.abandon(peer)

    def receive_upload(self, peer: Peer, piece: Upload) -> None:
        """Take one piece of a record, and queue the record once it is whole."""
        upload = self._uploads.add(peer, piece)
        if upload and upload.data is None:
            self._ask_to_retry(upload)
        elif upload:
            self._queue.put_nowait(upload)

    async def run(self) -> None:
        """Work through the queue of records and due forfeits, one at a time, until cancelled."""
        while True:
            job = await self._queue.get()
            try:
                if isinstance(job, UploadedRecord):
                    await self._handle_record(job)
                else:
                    await self._forfeit(job)
            except Exception as error:
                expected = isinstance(error, ClubError | OSError)
                log.error("The ladder could not do its work: %s", error, exc_info=not expected)
                if isinstance(job, UploadedRecord):
                    self._ask_to_retry(job)
                else:
                    job.countdown.restart()
                    self._summon(job)
            if isinstance(job, UploadedRecord):
                case = self._cases.get(job.table)
                if case is None or case.claim is not job:
                    self._uploads.release(job)

    def _ask_to_retry(self, upload: UploadedRecord) -> None:
        """Tell a peer to send its record again later.

        If it is an awaited seat, its time starts again: nobody forfeits because the referee had no
        room or no means to read an answer.
        """
        self._send_receipt([upload.peer], upload.table, _LATER)
        case = self._cases.get(upload.table)
        if case and upload.peer.key in case.awaited:
            case.countdown.restart()

    async def _handle_record(self, upload: UploadedRecord) -> None:
        """Verify an uploaded record, and then rate its game or update its table's case."""
        peer = upload.peer
        table = upload.table
        case = self._cases.get(table)
        stored = games.record_of_table(self._store.reader, table)
        if upload.purpose == "answer" and not (case or stored):
            return
        if stored and upload.purpose == "result":
            self._send_receipt([peer], table, _REPEATED)
            return
        record = bytes(upload.data or b"")
        known = case.verified.record if case else stored
        try:
            if case and record == known:
                verified = replace(case.verified, new_entries=(), missing_entries=())
            else:
                verified = await verify_in_subprocess(record, known)
            self._check_may_submit(verified, upload)
        except PitchError as error:
            self._send_receipt([peer], table, ("refused", clean_text(str(error), 400)))
            return
        self._send_entries([peer], table, verified.missing_entries)
        if stored:
            self._send_receipt([peer], table, _REPEATED)
        elif verified.result:
            await self._finish(verified, peer)
        else:
            self._handle_unfinished(verified, upload)

    def _check_may_submit(self, verified: VerifiedRecord, upload: UploadedRecord) -> None:
        """Raise `PitchError` unless a player sent this record of one of the club's games."""
        if verified.table != upload.table:
            raise PitchError("The record is of another table.")
        if verified.referee != self._store.referee().key:
            raise PitchError("That table was not opened as a rated table of this club.")
        if all(person.key != upload.peer.key for person in verified.people):
            raise PitchError("Only a player of that game can send its record.")
        if not verified.accepted_by_all:
            raise PitchError("The game never began: not every seat has signed its opening.")

    def _handle_unfinished(self, verified: VerifiedRecord, upload: UploadedRecord) -> None:
        """Open, close or decide a table's case, given a log of its unfinished game."""
        table = verified.table
        case = self._cases.get(table)
        self._send_entries(self._connected_players(verified), table, verified.new_entries)
        if case and case.verified.log_hash == verified.log_hash:
            case.verified = verified
            # Only a waiting seat's log from after the last summons shows that nothing has moved.
            is_fresh = upload.started_at >= case.summoned_at and upload.peer.key not in case.awaited
            if is_fresh and case.countdown.is_up(monotonic()):
                self._queue.put_nowait(case)
        else:
            self._close_case(table)
            if upload.purpose == "claim":
                self._open_case(verified, upload)
        if upload.purpose == "claim":
            self._send_receipt(
                [upload.peer], table, ("pending", "The referee has called the table.")
            )
        elif upload.purpose == "result":
            self._send_receipt([upload.peer], table, ("refused", "That game is not finished."))

    def _open_case(self, verified: VerifiedRecord, claim: UploadedRecord) -> None:
        case = _Case(verified, claim, Countdown(self._forfeit_seconds, monotonic()))
        self._cases[verified.table] = case
        self._summon(case)
        asyncio.get_running_loop().call_later(TICK_SECONDS, self._tick, case)

    def _tick(self, case: _Case) -> None:
        """Run a case's countdown. The claim lapses once no waiting seat is left in the hall.

        The waiting seats' connections also show whether the lobby can hear the table at all.
        """
        if self._cases.get(case.verified.table) is not case:
            return
        players = self._connected_players(case.verified)
        waiting = [peer for peer in players if peer.key not in case.awaited]
        if not waiting:
            self._close_case(case.verified.table)
            return
        hearing = any(peer.silent_seconds <= _QUIET_SECONDS for peer in waiting)
        if case.countdown.tick(monotonic(), hearing=hearing):
            self._summon(case)
        asyncio.get_running_loop().call_later(TICK_SECONDS, self._tick, case)

    def _summon(self, case: _Case) -> None:
        case.summoned_at = monotonic()
        for peer in self._connected_players(case.verified):
            peer.send(case.summons())

    def _close_case(self, table: bytes) -> None:
        if case := self._cases.pop(table, None):
            self._uploads.release(case.claim)

    async def _forfeit(self, case: _Case) -> None:
        """Sign a forfeit against the first awaited seat, and finish the game with it."""
        known = case.verified
        if self._cases.get(known.table) is not case:
            return
        forfeit = Forfeit(known.awaited[0])
        ruling = Entry.signed(
            self._store.referee(), known.table, known.step, REFEREE, known.log_hash, forfeit
        )
        try:
            verified = await verify_in_subprocess(known.record, ruling=ruling)
        except PitchError:  # A restored backup has brought another referee's key.
            self._close_case(known.table)
        else:
            if case.countdown.is_up(monotonic()):  # The lobby may have stalled meanwhile.
                await self._finish(verified, None)

    async def _finish(self, verified: VerifiedRecord, sender: Peer | None) -> None:
        """Rate a finished game, and then tell its sender, or all its players if it had a case.

        Rating comes first, because a forfeit that the seats had seen and the disk had not could be
        undone.
        """
        outcome = await self._rate(verified)
        players = self._connected_players(verified)
        self._send_entries(players, verified.table, verified.new_entries)
        recipients = set(players) if verified.table in self._cases else set()
        if sender:
            recipients.add(sender)
        self._close_case(verified.table)
        self._send_receipt(recipients, verified.table, outcome)

    async def _rate(self, verified: VerifiedRecord) -> _Outcome:
        if verified.unrated_reason:
            return "refused", verified.unrated_reason
        for person in verified.people:
            if exclusion := self._access.exclusion(self._store.reader, person.key):
                name = clean_name(person.name)
                return "refused", f"The game is not rated, since {name} {exclusion}."
        try:
            sentence = await self._store.write(lambda db: self._count_game(db, verified))
        except UncountedError as error:
            return "refused", str(error)
        if not sentence:
            return _REPEATED
        assert verified.result is not None
        log.info("Rated table %s (%s)", verified.table[:8].hex(), verified.result.ending)
        return "rated", sentence

    def _connected_players(self, verified: VerifiedRecord) -> list[Peer]:
        keys = {person.key for person in verified.people}
        return [peer for key in keys for peer in self._hall_connections(key)]

    def _send_entries(self, peers: list[Peer], table: bytes, entries: Iterable[bytes]) -> None:
        for entry in entries:
            for peer in peers:
                peer.send(Evidence(table, entry))

    def _send_receipt(self, peers: Iterable[Peer], table: bytes, outcome: _Outcome) -> None:
        self._stats.uploads[outcome[0]] += 1
        for peer in peers:
            peer.send(Receipt(table, *outcome))
