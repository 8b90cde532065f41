"""A rated game's dealings with the club's referee, through the lobby's hall.

A seat uploads its log for one of three purposes: as the *result* of a finished game, as a *claim*
that another seat is overdue, or as an *answer* to the referee's summons. The referee replies with
receipts, summonses and signed entries, which are passed on to the table and the player.
"""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING, Final, NamedTuple

from pitchnet.errors import PitchError, WireError
from pitchnet.table import REFEREE, Entry, Log, Table, write_record
from pitchnet.wire.codec import Decoder
from pitchnet.wire.events import FIXTURE_PREFIX
from pitchnet.wire.hall import Evidence, Receipt, Summons, UploadPurpose
from pitchnet.wire.invite import LobbyAddress
from pitchnet.wording.text import clean_text
from pitchnet_client.history.records import is_played_out
from pitchnet_client.net.links import Caller
from pitchnet_client.session.driver import Driver

if TYPE_CHECKING:
    from pitchnet_client.net.hall import HallClient

_CLAIM_AGAIN_SECONDS: Final = 30.0
_RESULT_AGAIN_SECONDS: Final = 4.0
_POLL_SECONDS: Final = 0.5
_OVERRULED: Final = (
    "The club has this game as a forfeit, though it was played to the end. "
    "Your record proves the result, so show it to the organiser."
)

_decode_entry: Final = Decoder[Entry](Entry)


class PendingSummons(NamedTuple):
    """The referee's warning that it will forfeit the seats for which the game is waiting."""

    names: tuple[str, ...]
    """The names of the players who are summoned."""
    until: float
    """When their time runs out, by the driver's clock."""
    is_mine: bool
    """Whether this client's player is among them."""


class _Attempt(NamedTuple):
    """The latest upload for one purpose."""

    occasion: object
    """The state of the log and the connection. If that changes, the upload is due again."""
    sent_at: float


async def attend_referee(
    driver: Driver, ladder: "LadderReporter", lobby: LobbyAddress, caller: Caller
) -> None:
    """Wait until the table is known to be rated, then connect to the hall and run `ladder`."""
    from pitchnet_client.net.hall import HallClient

    await driver.until(lambda: driver.rated)
    hall = HallClient(lobby, caller)
    hall.connect_in_background()
    try:
        await ladder.run(hall)
    finally:
        await hall.close()


class LadderReporter:
    """Sends one seat's log to the referee whenever that is due, and handles the replies."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._is_running = False
        self._answer_due = False
        self._answered_connection = 0
        """The number of the connection to the hall on which the last answer was sent."""
        self._signed_when_summoned: int | None = None
        """While the referee waits for this seat, the last step that the seat had signed."""
        self._summons: tuple[PendingSummons, bytes] | None = None
        """The latest summons, and the hash of the log when it came."""
        self._attempts: dict[UploadPurpose, _Attempt] = {}
        self._reported_head: bytes | None = None
        """The hash of the finished log for which the referee has sent a final receipt."""
        self._last_receipt_text = ""
        self._completed_uploads: set[UploadPurpose] = set()
        self.sending_first_result = False
        """Whether the result is being uploaded now, and has never yet been sent in full."""

    @property
    def reporting(self) -> bool:
        """Whether a rated game's result has yet to reach the ladder."""
        log = self._driver.log
        if log is None or not log.state.ending or log.head.after == self._reported_head:
            return False
        return self._is_running and self._driver.had_seat

    @property
    def summons(self) -> PendingSummons | None:
        """The summons to show. It lapses once the log has moved on and this seat owes no move."""
        log = self._driver.log
        if self._summons is None or log is None or log.state.ending:
            return None
        pending, head_when_summoned = self._summons
        if pending.is_mine and self._signed_when_summoned == self._last_signed_step(log):
            return pending
        return pending if log.head.after == head_when_summoned else None

    async def run(self, hall: "HallClient") -> None:
        """Upload the log whenever that is due, until cancelled or the hall refuses this client."""
        driver = self._driver
        self._is_running = True
        hall.on_ruling = self._on_ruling
        if not driver.plan.setup.code.startswith(FIXTURE_PREFIX):  # House bots belong there.
            driver.spawn(self._warn_of_bots())
        await hall.until(lambda: hall.online or hall.error)
        if hall.online and self._names_another_referee(hall):
            self._reject_referee()
            return
        while not hall.error:
            log = driver.log
            is_seated = driver.snapshot.me is not None
            if log and hall.online and is_seated:
                purpose = self._next_upload(log, hall.connection_count)
                if purpose:
                    await self._upload(hall, purpose, log)
            with suppress(TimeoutError):
                async with asyncio.timeout(_POLL_SECONDS):
                    await driver.changed()
        self._give_up(f"The ladder cannot be reached. {hall.error}")

    def _names_another_referee(self, hall: "HallClient") -> bool:
        """Check whether the table's terms name a referee that is not this lobby's."""
        terms = self._driver.snapshot.terms
        lobby_referees = (hall.welcome.referee, hall.welcome.event_referee)
        return terms is not None and terms.referee not in lobby_referees

    def _reject_referee(self) -> None:
        """Leave a table that names a strange referee, or play on unrated if a hand is finished.

        A host who names its own key could sign forfeits. But a club may also have changed its key
        since the game began.
        """
        driver = self._driver
        if driver.snapshot.past:
            self._give_up("This lobby has another referee now, so the game will not be rated.")
        else:
            driver.abandon()
            driver.fail(PitchError("That table names a referee other than this lobby's."))

    async def _upload(self, hall: "HallClient", purpose: UploadPurpose, log: Log) -> None:
        """Send the log to the referee as a record."""
        driver = self._driver
        self.sending_first_result = purpose == "result" and "result" not in self._completed_uploads
        if await hall.upload(purpose, log.table_id, write_record(log)):
            self._completed_uploads.add(purpose)
        self.sending_first_result = False
        # The wait for a receipt starts only once the record is through, however slow the line.
        if purpose in self._attempts:
            self._attempts[purpose] = self._attempts[purpose]._replace(sent_at=driver.now())
        driver.announce()

    def _give_up(self, reason: str) -> None:
        self._is_running = False
        self._driver.notify(reason, warning=True)

    async def _warn_of_bots(self) -> None:
        def has_bot() -> bool:
            return any(seat and seat.kind != "human" for seat in self._driver.snapshot.seats)

        while True:
            await self._driver.until(has_bot)
            self._driver.notify("A game with a bot is not rated.", warning=True, holds=has_bot)
            await self._driver.until(lambda: not has_bot())

    def _next_upload(self, log: Log, connection_number: int) -> UploadPurpose | None:
        """Return the purpose for which the log should be sent now, if any, and count it as sent."""
        occasion = (log.head.after, log.head.awaited, connection_number)
        if self.reporting:
            return self._unless_sent("result", occasion, _RESULT_AGAIN_SECONDS)
        if log.state.ending:
            return None

        signed_before = self._signed_when_summoned
        if signed_before is not None and self._last_signed_step(log) > signed_before:
            self._signed_when_summoned = None
            self._answer_due = True
        has_steps = log.head.number > 0
        # Answer on each new connection too: the referee may have ruled while this seat was away.
        is_new_connection = self._answered_connection != connection_number
        if self._answer_due or (has_steps and is_new_connection):
            self._answer_due = False
            self._answered_connection = connection_number
            return "answer"

        now = self._driver.now()
        if has_steps and any(now >= wait.overdue_at for wait in self._driver.snapshot.waits):
            return self._unless_sent("claim", occasion, _CLAIM_AGAIN_SECONDS)
        return None

    def _last_signed_step(self, log: Log) -> int:
        """Return the number of the last step that this seat signed, or -1 if there is none."""
        me = self._driver.snapshot.me
        entries = (entry for step in reversed(log.steps) for entry in step.entries)
        return next((entry.step for entry in entries if entry.seat == me), -1)

    def _unless_sent(
        self, purpose: UploadPurpose, occasion: object, seconds: float
    ) -> UploadPurpose | None:
        """Return `purpose`, unless it was sent for the same occasion in the last `seconds`."""
        now = self._driver.now()
        last = self._attempts.get(purpose)
        if last and last.occasion == occasion and now < last.sent_at + seconds:
            return None
        self._attempts[purpose] = _Attempt(occasion, now)
        return purpose

    def _on_ruling(self, message: Receipt | Summons | Evidence) -> None:
        """Handle a message from the referee, if it is about this table."""
        driver = self._driver
        log = driver.log
        if log is None or message.table != log.table_id:
            return
        match message:
            case Evidence(entry=data):
                with suppress(WireError):
                    entry = _decode_entry(data)
                    if entry.seat == REFEREE and is_played_out(log):
                        driver.notify(_OVERRULED, warning=True)
                    else:
                        driver.call_table(lambda table: table.receive_entries([entry]))
            case Summons(awaited=awaited, seconds=seconds):
                self._answer_due = True
                self._note_summons(log, awaited, seconds)
            case Receipt(outcome="repeated") if self._reported_head == log.head.after:
                pass  # A slow lobby was sent the result twice, and has answered both.
            case Receipt(outcome=outcome, message=sentence):
                if outcome in ("rated", "repeated", "refused") and log.state.ending:
                    self._reported_head = log.head.after
                if outcome != "later" and sentence != self._last_receipt_text:
                    self._last_receipt_text = sentence
                    driver.notify(clean_text(sentence, 400), warning=outcome == "refused")
        driver.announce()

    def _note_summons(self, log: Log, awaited: tuple[bytes, ...], seconds: int) -> None:
        driver = self._driver
        names = tuple(seat.name for seat in driver.snapshot.seats if seat and seat.key in awaited)
        pending = PendingSummons(names, driver.now() + seconds, driver.key in awaited)
        self._summons = (pending, log.head.after)
        if pending.is_mine:
            self._signed_when_summoned = self._last_signed_step(log)
            driver.call_table(Table.answer_summons)
