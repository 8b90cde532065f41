"""Runs one `Table` on the event loop.

A `Table` does no I/O. The `Driver` passes it messages and the player's actions, writes its notes to
the journal, sends its messages over the links, and wakes it when its timers are due.
"""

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
_TURNS_BETWEEN_SLICES: Final = 8
"""Turns of the event loop to let pass between two slices of a deal's work. A keypress takes several
turns to reach the screen."""
_SHORTEST_SLEEP_SECONDS: Final = 0.002

LinkKind = Literal["offline", "lan", "relay", "direct", "reconnecting"]


class Links(Protocol):
    """What a driver needs of the network in order to reach the other clients at its table."""

    present: frozenset[bytes]
    """The keys of the clients that can be reached now."""
    has_hall: bool
    """Whether the table is at a lobby, where there can be a referee."""

    @property
    def relayed(self) -> bool:
        """Whether this client is in the table's room, and so could reach anyone who came."""

    @property
    def direct(self) -> frozenset[bytes]:
        """The keys that can be reached even without the lobby."""

    def send(self, to: Iterable[bytes], payload: bytes) -> None:
        """Send a payload to these keys without waiting. An unreachable key misses it."""

    def seat(self, members: frozenset[bytes], host: bytes | None) -> None:
        """Set the keys of the other seats, and the host's key.

        `members` is empty if this client has no seat itself.
        """


class PeerFaults:
    """Logs what peers do wrong.

    Each kind of fault is logged once for each peer, so that no peer can fill the log file.
    """

    def __init__(self) -> None:
        self._logged: set[tuple[bytes, PeerFault]] = set()

    def report(self, peer: bytes, fault: PeerFault) -> None:
        """Log a warning, unless it is a repeat. An empty `peer` stands for the referee."""
        if (peer, fault) not in self._logged and len(self._logged) < _MAX_LOGGED_FAULTS:
            self._logged.add((peer, fault))
            sender = fingerprint(peer) if peer else "the referee"
            logging.getLogger(__name__).warning("%s sent %s", sender, fault.value)


class LinkStatus(NamedTuple):
    """How this client is connected to the others, and since when by the driver's clock."""

    kind: LinkKind
    since: float


class Notice(NamedTuple):
    """A sentence for the player about something outside the play, such as a doubtful key."""

    text: str
    warning: bool = False
    holds: Callable[[], object] = lambda: True
    """Returns whether the sentence is still true. A screen stops showing it once it is not."""
    ring: bool = False
    """Whether to ring the terminal's bell."""


class Driver(TaskOwner):
    """Connects one `Table` to its journal, its links and the clock.

    Every call to the table goes through `call_table`. The driver then announces the change to its
    subscribers, who read `snapshot`. It knows nothing else about them.
    """

    def __init__(
        self,
        identity: Identity,
        plan: GamePlan,
        journal: Journal | None,
        notes: Sequence[bytes],
        links: Links | None,
    ) -> None:
        """Make the table, restoring it from `notes` if the game is being resumed.

        A spectator has no journal, and a practice game has no links.
        """
        super().__init__()
        self.key = identity.key
        self.plan = plan
        self.links = links
        self.snapshot = Snapshot(stage="knocking")
        """The table's state after the latest call to `call_table`."""
        self.link = LinkStatus("reconnecting" if links else "offline", self.now())
        self.notices: list[Notice] = []
        self.abandoned = False
        """Whether the player has left this game for good."""
        self._journal = journal
        self.has_journal = bool(journal and journal.exists)
        """Whether the journal is on disk and being written."""
        self._is_journal_dropped = False
        self._unwritten_notes: list[bytes] = []
        has_hall = links is not None and links.has_hall
        self._table = Table(identity, plan.setup, self.now, os.urandom, notes, has_hall=has_hall)
        self._wake_handle: asyncio.Handle | None = None
        self._peer_faults = PeerFaults()

    now = staticmethod(time.monotonic)

    @property
    def log(self) -> Log | None:
        """The game's log, or None until the game starts."""
        return self._table.log

    @property
    def rated(self) -> bool:
        return bool(self.snapshot.terms and self.snapshot.terms.rated)

    @property
    def had_seat(self) -> bool:
        """Whether this client has had a seat at any time since the game started."""
        log = self.log
        return bool(log and self._journal and self.key in log.state.roster.ever_seated)

    def call_table(self, call: Callable[[Table], object]) -> None:
        """Run `call` on the table, write the results to the journal, and only then send them.

        If the journal cannot be written, or the table has been refused entry, the driver fails with
        that error.
        """
        if self.stopped:
            return
        call(self._table)
        output = self._table.drain()
        before = self.snapshot
        for peer, fault in output.faults:
            self._peer_faults.report(peer, fault)
        try:
            self._write_journal(output.notes, durable=output.durable)
            if self.links:
                for send in output.sends:
                    self.links.send(send.to, send.data)
            self.snapshot = self._table.snapshot()
            if self.snapshot.refusal:
                raise PitchError(self.snapshot.refusal)
        except PitchError as error:
            self.fail(error)
            return
        self._update_links()
        self._schedule_wake()
        if not self._table.busy or self.snapshot != before:  # Most slices leave nothing to draw.
            self.announce()

    def _write_journal(self, notes: list[bytes], *, durable: bool) -> None:
        """Append notes to the journal, creating the file first if need be.

        The creator's journal is not created until the game starts, since the creator is bound to
        nothing before then.
        """
        if self._is_journal_dropped and not (self.log and self.log.state.ending):
            raise JournalError("A game that had ended cannot go on without its journal.")
        if self._journal is None or self._is_journal_dropped:
            return
        if self.has_journal:
            if notes or durable:
                self._journal.append(notes, durable=durable)
            return
        self._unwritten_notes += notes
        if self.log or not self.plan.setup.hosting:
            self._journal.create(encode(self.plan), self._unwritten_notes)
            self.has_journal = True

    def drop_journal(self) -> None:
        """Delete a finished game's journal. The table stays open, to show its log to others."""
        if self._journal:
            self._journal.close(discard=True)
        self.has_journal = False
        self._is_journal_dropped = True

    def refresh(self) -> None:
        """Process whatever the table has pending, and bring `snapshot` up to date."""
        self.call_table(lambda _: None)

    def act(self, turn: Turn, action: Action) -> None:
        """Make a move. Nothing happens if `turn` is already over."""
        self.call_table(lambda table: table.act(turn.token, action))

    def notify(
        self,
        text: str,
        *,
        warning: bool = False,
        holds: Callable[[], object] = lambda: True,
        ring: bool = False,
    ) -> None:
        """Add a `Notice` for the player, and announce it."""
        if len(self.notices) < _MAX_NOTICES:
            self.notices.append(Notice(text, warning, holds, ring))
            self.announce()

    def abandon(self) -> None:
        """Leave the game for good, and stop."""
        self.abandoned = True
        self.stop()

    # What the links call

    def receive(self, sender: bytes, payload: bytes) -> None:
        """Pass a message from another client to the table."""
        self.call_table(lambda table: table.receive(sender, payload))

    def links_changed(self, *, resync: bool) -> None:
        """Tell the table who can be reached. With `resync`, have it repeat what may be lost."""

        def update_table(table: Table) -> None:
            assert self.links is not None
            is_online = self.links.relayed or bool(self.links.direct)
            table.set_present(self.links.present, online=is_online)
            if resync:
                table.resync()

        self.call_table(update_table)

    def _update_links(self) -> None:
        """Tell the links who is seated and who hosts, and bring `link` up to date."""
        links = self.links
        if links is None:
            return
        snapshot = self.snapshot
        keys = [seat.key if seat else None for seat in snapshot.seats]
        host = None if snapshot.host is None else keys[snapshot.host]
        others = frozenset(key for key in keys if key) - {self.key}
        links.seat(frozenset() if snapshot.me is None else others, host)

        # The host talks to every guest who is here, and a guest only to the host.
        peers = others & links.present if host == self.key else {host}
        kind: LinkKind
        if peers and peers <= links.direct:
            kind = "direct"
        elif links.relayed:
            kind = "lan" if self.plan.on_lan else "relay"
        else:
            kind = "reconnecting"
        if kind != self.link.kind:
            self.link = LinkStatus(kind, self.now())

    def _schedule_wake(self) -> None:
        """Arrange the next call to `Table.wake`: soon if it has work left, or at its timer."""
        if self._wake_handle:
            self._wake_handle.cancel()
        if self._table.busy:
            self._wake_after_turns(_TURNS_BETWEEN_SLICES)
        elif self.links:
            delay = max(self._table.wake_at - self.now(), _SHORTEST_SLEEP_SECONDS)
            self._wake_handle = asyncio.get_running_loop().call_later(
                delay, self.call_table, Table.wake
            )

    def _wake_after_turns(self, turns: int) -> None:
        if turns:
            self._wake_handle = asyncio.get_running_loop().call_soon(
                self._wake_after_turns, turns - 1
            )
        else:
            self.call_table(Table.wake)

    def stop(self) -> None:
        """Stop waking the table, and cancel the driver's tasks."""
        if self._wake_handle:
            self._wake_handle.cancel()
        super().stop()
