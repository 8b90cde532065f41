"""Drives one `Table` on the event loop: its journal, its links, its clock and its bots."""

import asyncio
import os
import time
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, Literal, NamedTuple

from pitchnet.actions import Action
from pitchnet.errors import PitchError
from pitchnet.identity import Identity
from pitchnet.invite import Invite
from pitchnet.table import Log, Snapshot, Table, Turn
from pitchnet_client.journal import Journal
from pitchnet_client.records import save_record
from pitchnet_client.session.mover import Mover
from pitchnet_client.session.plan import Options, Plan
from pitchnet_client.watched import Watched

if TYPE_CHECKING:
    from pitchnet_client.net.links import Links

LINGER_SECONDS: Final = 20.0
"""How long after the game's end a client stays for a seat that may lack the last entries."""
_RETURN_LINGER_SECONDS: Final = 3.0
_MAX_NOTICES: Final = 1000

LinkKind = Literal["offline", "relay", "direct", "reconnecting"]


class LinkStatus(NamedTuple):
    kind: LinkKind
    since: float


class Notice(NamedTuple):
    text: str
    warning: bool = False


class Session(Watched):
    def __init__(
        self,
        identity: Identity,
        plan: Plan,
        options: Options,
        journal: Journal | None,
        notes: Sequence[bytes] = (),
        links: "Links | None" = None,
        invite: Invite | None = None,
    ) -> None:
        """A spectator has no journal, and a practice game no links."""
        super().__init__()
        self.key = identity.key
        self.plan = plan
        self.invite = invite
        self.snapshot = Snapshot(stage="knocking")
        self.link = LinkStatus("reconnecting" if links else "offline", self.now())
        self.notices: list[Notice] = []
        self.error: PitchError | None = None
        self.record_path: Path | None = None
        self.pace = options.pace
        self.abandoned = False
        self.reporting = False
        """A rated game's result has yet to reach the ladder."""
        self.rematch: Callable[[], Awaitable[Session]] | None = None
        self._autoplay = options.kind == "program"
        self._held = False
        self._journal = journal
        self._links = links
        self._table = Table(identity, plan.setup, self.now, os.urandom, notes)
        self._mover = Mover(self, options.level)
        self._tasks: set[asyncio.Task[None]] = set()
        self._alarm: asyncio.TimerHandle | None = None
        self._fault: BaseException | None = None
        self._stopped = False
        self._saved_end: bytes | None = None
        self._left_to_host = False
        self._was_over = bool(self.log and self.log.state.ending)
        self._linger_until = 0.0
        self._lingered = False

    now = staticmethod(time.monotonic)

    @property
    def log(self) -> Log | None:
        return self._table.log

    @property
    def hints_allowed(self) -> bool:
        return not (self.snapshot.terms and self.snapshot.terms.rated)

    @property
    def turn_deadline(self) -> float | None:
        """When the turn timer will move for the player."""
        return self._mover.deadline

    @property
    def autoplay(self) -> bool:
        return self._autoplay

    @autoplay.setter
    def autoplay(self, on: bool) -> None:
        if on != self._autoplay:
            self._autoplay = on
            self.refresh()

    @property
    def held(self) -> bool:
        """Whether automatic moves wait, as they should while a trick or a summary is shown."""
        return self._held

    @held.setter
    def held(self, on: bool) -> None:
        released, self._held = self._held and not on, on
        if released:
            asyncio.get_running_loop().call_soon(self.announce)

    @property
    def had_seat(self) -> bool:
        log = self.log
        return bool(log and self._journal and self.key in log.state.roster.ever_seated)

    def do(self, call: Callable[[Table], object]) -> None:
        """Call the table, write what follows to the journal, and only then send it."""
        if self._stopped:
            return
        call(self._table)
        output = self._table.drain()
        try:
            if self._journal and (output.notes or output.durable):
                self._journal.append(output.notes, durable=output.durable)
            if self._links:
                for send in output.sends:
                    self._links.send(send.to, send.data)
            self.snapshot = self._table.snapshot()
            self._note_ending()
            if self.snapshot.refusal:
                raise PitchError(self.snapshot.refusal)
        except PitchError as error:
            self.fail(error)
            return
        self._follow_links()
        self._mover.follow()
        self.announce()

    def refresh(self) -> None:
        self.do(lambda _: None)

    def act(self, turn: Turn, action: Action) -> None:
        self.do(lambda table: table.act(turn.token, action))

    def notify(self, text: str, *, warning: bool = False) -> None:
        if len(self.notices) < _MAX_NOTICES:
            self.notices.append(Notice(text, warning))
            self.announce()

    def abandon(self) -> None:
        """Leave for good, and keep the game so far as a record."""
        if self.log and self.had_seat:
            self.record_path = save_record(self.log, self.key)
        self.abandoned = True
        self._stop()

    def fail(self, error: PitchError) -> None:
        self.error = self.error or error
        self._stop()

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run something until the session stops. If it fails, so does the session."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)
        if self._stopped:
            task.cancel()
        return task

    def _reap(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            if not isinstance(error, PitchError):
                self._fault, error = error, PitchError("pitchnet met a fault of its own.")
            self.fail(error)

    # What the links call

    def receive(self, sender: bytes, payload: bytes) -> None:
        self.do(lambda table: table.receive(sender, payload))

    def links_changed(self, *, resync: bool) -> None:
        def tell(table: Table) -> None:
            assert self._links is not None
            table.set_present(self._links.present, online=self._links.online)
            if resync:
                table.resync()

        self.do(tell)

    def _follow_links(self) -> None:
        if (links := self._links) is None:
            return
        snapshot = self.snapshot
        keys = [seat.key if seat else None for seat in snapshot.seats]
        host = None if snapshot.host is None else keys[snapshot.host]
        others = frozenset(key for key in keys if key) - {self.key}
        links.seat(frozenset() if snapshot.me is None else others, host)
        needed = others & links.present if host == self.key else {host}
        kind: LinkKind = "relay" if links.relayed else "reconnecting"
        if needed and needed <= links.direct:
            kind = "direct"
        if kind != self.link.kind:
            self.link = LinkStatus(kind, self.now())
        if self._alarm:
            self._alarm.cancel()
        delay = self._table.wake_at - self.now()
        self._alarm = asyncio.get_running_loop().call_later(delay, self.do, Table.wake)

    # The end

    def _note_ending(self) -> None:
        log, snapshot = self.log, self.snapshot
        if log is None or snapshot.ending is None:
            return
        if log.head.after != self._saved_end:
            if self.had_seat:
                self.record_path = save_record(log, self.key)
            self._saved_end, self._left_to_host = log.head.after, False
            self._linger_until = self.now() + LINGER_SECONDS
        if self._links and not self._links.relayed:
            # With the lobby down a guest hears only the host, which stays for the rest.
            self._left_to_host |= snapshot.host not in (None, snapshot.me, *snapshot.unsettled)

    @property
    def _end_is_known(self) -> bool:
        """To every other seat, except one that lost the game by staying away."""
        snapshot, ending = self.snapshot, self.snapshot.ending
        absentee = ending.seat if ending and ending.kind in ("voted", "forfeited") else None
        return snapshot.me is None or self._left_to_host or set(snapshot.unsettled) <= {absentee}

    @property
    def owes_others(self) -> bool:
        """Whether the game is over, and leaving now might keep that from a seat or the ladder."""
        if self._stopped or self._lingered or not self.snapshot.ending:
            return False
        return self.reporting or not self._end_is_known

    async def linger(self) -> None:
        """Stay, for a bounded time, until the other seats and the ladder have the game's end."""
        if self._was_over and (links := self._links):
            # The others have most likely finished and gone. Any who wait are in the room.
            await self.until(lambda: links.present or not self.owes_others, _RETURN_LINGER_SECONDS)
            self._lingered |= not (links.present or self.reporting)
        await self.until(lambda: not self.owes_others, self._linger_until - self.now())
        self._lingered = self.snapshot.ending is not None

    @property
    def resumable(self) -> bool:
        """Whether the journal is worth keeping, were the session to close now."""
        snapshot = self.snapshot
        if self._journal is None or self.abandoned:
            return False
        if not self.had_seat:
            # A full table may have been started, and a vote may be seating a newcomer.
            expected = snapshot.stage == "waiting" and snapshot.me is not None
            return (expected and all(snapshot.seats)) or bool(snapshot.proposals)
        if self.log is None or self.log.head.after != self._saved_end or self.reporting:
            return True
        # A seat that missed the end gets one more chance, when this player resumes.
        return not (self._end_is_known or (self._was_over and self._lingered))

    def _stop(self) -> None:
        if not self._stopped:
            self._stopped = True
            if self._alarm:
                self._alarm.cancel()
            for task in self._tasks:
                task.cancel()
        self.announce()

    async def close(self) -> None:
        self._callbacks.clear()
        self._stop()
        try:
            await asyncio.gather(*self._tasks, return_exceptions=True)
            if self._links:
                await self._links.close()
        finally:
            self._mover.close()
            if self._journal:
                self._journal.close(discard=not self.resumable)
        if fault := self._fault:
            self._fault = None
            raise fault
