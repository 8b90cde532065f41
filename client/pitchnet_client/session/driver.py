"""Drives one `Table` on the event loop: its journal, its links and its clock."""

import asyncio
import logging
import os
import time
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, Final, Literal, NamedTuple

from pitchnet.actions import Action
from pitchnet.errors import PitchError
from pitchnet.identity import Identity, fingerprint
from pitchnet.table import Log, Snapshot, Table, Turn
from pitchnet.table.mailbox import Fault
from pitchnet_client.net.links import Links
from pitchnet_client.runtime.observable import Observable
from pitchnet_client.session.plan import Plan
from pitchnet_client.storage.journal import Journal

_MAX_NOTICES: Final = 1000
_MAX_LOGGED_FAULTS: Final = 50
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
    ring: bool = False


class Driver(Observable):
    """Announces each change to its subscribers, and knows nothing else about them."""

    def __init__(
        self,
        identity: Identity,
        plan: Plan,
        journal: Journal | None,
        notes: Sequence[bytes],
        links: Links | None,
    ) -> None:
        """A spectator has no journal, and a practice game no links."""
        super().__init__()
        self.key = identity.key
        self.plan = plan
        self.links = links
        self.snapshot = Snapshot(stage="knocking")
        self.link = LinkStatus("reconnecting" if links else "offline", self.now())
        self.notices: list[Notice] = []
        self.error: PitchError | None = None
        self.stopped = False
        self.abandoned = False
        self.on_private: Callable[[bytes, bytes], object] = lambda sender, data: None
        self._journal = journal
        self._table = Table(identity, plan.setup, self.now, os.urandom, notes)
        self._tasks: set[asyncio.Task[None]] = set()
        self._alarm: asyncio.Handle | None = None
        self._peer_faults: set[tuple[bytes, Fault]] = set()
        self._fault: BaseException | None = None

    now = staticmethod(time.monotonic)

    @property
    def log(self) -> Log | None:
        return self._table.log

    @property
    def rated(self) -> bool:
        return bool(self.snapshot.terms and self.snapshot.terms.rated)

    @property
    def had_seat(self) -> bool:
        log = self.log
        return bool(log and self._journal and self.key in log.state.roster.ever_seated)

    def do(self, call: Callable[[Table], object]) -> None:
        """Call the table, write what follows to the journal, and only then send it."""
        if self.stopped:
            return
        call(self._table)
        output, before = self._table.drain(), self.snapshot
        for peer, fault in output.faults:
            self.report(peer, fault)
        try:
            if self._journal and (output.notes or output.durable):
                self._journal.append(output.notes, durable=output.durable)
            if self.links:
                for send in output.sends:
                    self.links.send(send.to, send.data)
            self.snapshot = self._table.snapshot()
            if self.snapshot.refusal:
                raise PitchError(self.snapshot.refusal)
        except PitchError as error:
            self.fail(error)
            return
        self._follow_links()
        self._set_alarm()
        for sender, data in output.private:
            self.on_private(sender, data)
        if not self._table.busy or self.snapshot != before:  # Most slices leave nothing to draw.
            self.announce()

    def report(self, peer: bytes, fault: Fault) -> None:
        """Log a fault once, so that a peer cannot push everything else out of the log."""
        if (peer, fault) not in self._peer_faults and len(self._peer_faults) < _MAX_LOGGED_FAULTS:
            self._peer_faults.add((peer, fault))
            who = fingerprint(peer) if peer else "the referee"
            logging.getLogger(__name__).warning("%s sent %s", who, fault.value)

    def refresh(self) -> None:
        self.do(lambda _: None)

    def act(self, turn: Turn, action: Action) -> None:
        self.do(lambda table: table.act(turn.token, action))

    def notify(
        self,
        text: str,
        *,
        warning: bool = False,
        holds: Callable[[], object] = lambda: True,
        ring: bool = False,
    ) -> None:
        if len(self.notices) < _MAX_NOTICES:
            self.notices.append(Notice(text, warning, holds, ring))
            self.announce()

    def abandon(self) -> None:
        """Leave for good."""
        self.abandoned = True
        self._stop()

    def fail(self, error: PitchError) -> None:
        self.error = self.error or error
        self._stop()

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run something until the driver stops. If it fails, so does the driver."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)
        if self.stopped:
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
            assert self.links is not None
            table.set_present(self.links.present, online=self.links.online)
            if resync:
                table.resync()

        self.do(tell)

    def _follow_links(self) -> None:
        if (links := self.links) is None:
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
        elif self.links:
            delay = max(self._table.wake_at - self.now(), _SHORTEST_SLEEP_SECONDS)
            self._alarm = asyncio.get_running_loop().call_later(delay, self.do, Table.wake)

    def _breathe(self, turns: int) -> None:
        if turns:
            self._alarm = asyncio.get_running_loop().call_soon(self._breathe, turns - 1)
        else:
            self.do(Table.wake)

    def _stop(self) -> None:
        if not self.stopped:
            self.stopped = True
            if self._alarm:
                self._alarm.cancel()
            for task in self._tasks:
                task.cancel()
        self.announce()

    async def close(self) -> None:
        """Stop, and raise any fault of our own that a task met. The journal stays open."""
        self._callbacks.clear()
        self._stop()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        if self.links:
            await self.links.close()
        if fault := self._fault:
            self._fault = None
            raise fault
