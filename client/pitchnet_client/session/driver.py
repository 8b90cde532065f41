"""Drives one `Table` on the event loop: its journal, its links and its clock."""

import asyncio
import logging
import os
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Final, Literal, NamedTuple, Protocol

from pitchnet.actions import Action
from pitchnet.errors import PitchError
from pitchnet.identity import Identity, fingerprint
from pitchnet.table import Log, Snapshot, Table, Turn
from pitchnet.table.peer.mailbox import PeerFault
from pitchnet.wire.codec import encode
from pitchnet_client.runtime.task_owner import TaskOwner
from pitchnet_client.session.plan import GamePlan
from pitchnet_client.storage.journal import Journal, JournalError

_MAX_NOTICES: Final = 1000
_MAX_LOGGED_FAULTS: Final = 50
_BREATH_TURNS: Final = 8
"""Between the slices of a deal, since a key takes several turns of the loop to reach the screen."""
_SHORTEST_SLEEP_SECONDS: Final = 0.002

LinkKind = Literal["offline", "lan", "relay", "direct", "reconnecting"]


class Links(Protocol):
    """How a game reaches the others at its table."""

    present: frozenset[bytes]
    has_hall: bool
    """Whether the table is at a lobby, where there can be a referee."""

    @property
    def relayed(self) -> bool:
        """Whether anyone who came to the table would be in reach."""

    @property
    def direct(self) -> frozenset[bytes]:
        """The keys that are in reach even without the lobby."""

    def send(self, to: Iterable[bytes], payload: bytes) -> None:
        """Send without waiting. The payload is lost for a key that is out of reach."""

    def seat(self, members: frozenset[bytes], host: bytes | None) -> None:
        """Learn who else has a seat, which is nobody for a client without one, and who hosts."""


class PeerFaults:
    """Logs each fault of a peer once, so that it cannot push everything else out of the log."""

    def __init__(self) -> None:
        self._logged: set[tuple[bytes, PeerFault]] = set()

    def report(self, peer: bytes, fault: PeerFault) -> None:
        if (peer, fault) not in self._logged and len(self._logged) < _MAX_LOGGED_FAULTS:
            self._logged.add((peer, fault))
            who = fingerprint(peer) if peer else "the referee"
            logging.getLogger(__name__).warning("%s sent %s", who, fault.value)


class LinkStatus(NamedTuple):
    kind: LinkKind
    since: float


class Notice(NamedTuple):
    text: str
    warning: bool = False
    holds: Callable[[], object] = lambda: True
    """Whether it is still true. A screen stops showing it once it is not."""
    ring: bool = False


class Driver(TaskOwner):
    """Announces each change to its subscribers, and knows nothing else about them."""

    def __init__(
        self,
        identity: Identity,
        plan: GamePlan,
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
        self.abandoned = False
        self._journal = journal
        self.has_journal = bool(journal and journal.exists)
        """Whether the journal is on disk and being written."""
        self._is_journal_dropped = False
        self._held_notes: list[bytes] = []
        has_hall = links is not None and links.has_hall
        self._table = Table(identity, plan.setup, self.now, os.urandom, notes, has_hall=has_hall)
        self._alarm: asyncio.Handle | None = None
        self._peer_faults = PeerFaults()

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
            self._peer_faults.report(peer, fault)
        try:
            self._write(output.notes, durable=output.durable)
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
        if not self._table.busy or self.snapshot != before:  # Most slices leave nothing to draw.
            self.announce()

    def _write(self, notes: list[bytes], *, durable: bool) -> None:
        """Append to the journal. A creator's is begun with its game, as nothing binds it before."""
        if self._is_journal_dropped and not (self.log and self.log.state.ending):
            raise JournalError("A game that had ended cannot go on without its journal.")
        if self._journal is None or self._is_journal_dropped:
            return
        if self.has_journal:
            if notes or durable:
                self._journal.append(notes, durable=durable)
            return
        self._held_notes += notes
        if self.log or not self.plan.setup.hosting:
            self._journal.create(encode(self.plan), self._held_notes)
            self.has_journal = True

    def drop_journal(self) -> None:
        """Delete the journal of a finished game, whose log is still to be shown to others."""
        if self._journal:
            self._journal.close(discard=True)
        self.has_journal = False
        self._is_journal_dropped = True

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
        self.stop()

    # What the links call

    def receive(self, sender: bytes, payload: bytes) -> None:
        self.do(lambda table: table.receive(sender, payload))

    def links_changed(self, *, resync: bool) -> None:
        def tell(table: Table) -> None:
            assert self.links is not None
            table.set_present(
                self.links.present, online=self.links.relayed or bool(self.links.direct)
            )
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
        kind: LinkKind = "reconnecting"
        if links.relayed:
            kind = "lan" if self.plan.on_lan else "relay"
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

    def stop(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        super().stop()
