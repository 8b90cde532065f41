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
from pitchnet.table import Log, Snapshot, Table, Turn
from pitchnet.wire.invite import Invite
from pitchnet_client.history.records import save_record
from pitchnet_client.runtime.observable import Observable
from pitchnet_client.session.farewell import Farewell
from pitchnet_client.session.mover import Mover
from pitchnet_client.session.plan import Options, Plan
from pitchnet_client.storage.journal import Journal, JournalError

if TYPE_CHECKING:
    from pitchnet_client.net.links import Links

_MAX_NOTICES: Final = 1000
_BREATH_TURNS: Final = 8
"""Between the slices of a deal, since a key takes several turns of the loop to reach the screen."""
_SHORTEST_SLEEP_SECONDS: Final = 0.002

LinkKind = Literal["offline", "relay", "direct", "reconnecting"]


class LinkStatus(NamedTuple):
    kind: LinkKind
    since: float


class Notice(NamedTuple):
    text: str
    warning: bool = False
    holds: Callable[[], object] = lambda: True
    """Whether it is still true. A screen stops showing it once it is not."""


class Session(Observable):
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
        self._alarm: asyncio.Handle | None = None
        self._fault: BaseException | None = None
        self._stopped = False
        self._resumed = bool(notes)
        self._farewell = Farewell(self, links)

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
        output, before = self._table.drain(), self.snapshot
        try:
            if self._journal and (output.notes or output.durable):
                self._journal.append(output.notes, durable=output.durable)
            if self._links:
                for send in output.sends:
                    self._links.send(send.to, send.data)
            self.snapshot = self._table.snapshot()
            self._farewell.follow()
            if self.snapshot.refusal:
                raise PitchError(self.snapshot.refusal)
        except PitchError as error:
            self.fail(error)
            return
        self._follow_links()
        self._set_alarm()
        self._mover.follow()
        if not self._table.busy or self.snapshot != before:  # Most slices leave nothing to draw.
            self.announce()

    def refresh(self) -> None:
        self.do(lambda _: None)

    def act(self, turn: Turn, action: Action) -> None:
        self.do(lambda table: table.act(turn.token, action))

    def notify(
        self, text: str, *, warning: bool = False, holds: Callable[[], object] = lambda: True
    ) -> None:
        if len(self.notices) < _MAX_NOTICES:
            self.notices.append(Notice(text, warning, holds))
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

    def _set_alarm(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        if self._table.busy:
            self._breathe(_BREATH_TURNS)
        elif self._links:
            delay = max(self._table.wake_at - self.now(), _SHORTEST_SLEEP_SECONDS)
            self._alarm = asyncio.get_running_loop().call_later(delay, self.do, Table.wake)

    def _breathe(self, turns: int) -> None:
        if turns:
            self._alarm = asyncio.get_running_loop().call_soon(self._breathe, turns - 1)
        else:
            self.do(Table.wake)

    # Leaving

    @property
    def owes_others(self) -> bool:
        """Whether the game is over, and leaving now might keep that from a seat or the ladder."""
        return not self._stopped and self._farewell.is_owed

    async def linger(self) -> None:
        """Stay, for a bounded time, until the other seats and the ladder have the game's end."""
        await self._farewell.linger()

    @property
    def resumable(self) -> bool:
        """Whether the journal is worth keeping, were the session to close now."""
        snapshot = self.snapshot
        if self._journal is None or self.abandoned:
            return False
        if self.had_seat:
            return not self._farewell.is_done
        # The game may have started, or a vote have carried, with a seat for this journal alone.
        if isinstance(self.error, JournalError) or snapshot.proposals:
            return True
        if snapshot.stage == "waiting" and snapshot.me is not None:
            return all(snapshot.seats) or self.link.kind == "reconnecting"
        return snapshot.stage == "knocking" and self._resumed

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
        if self.plan.setup.hosting and self.snapshot.stage == "waiting" and not self.resumable:
            self.do(lambda table: table.waiting_room.close())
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
