"""What a seat at a rated table sends the referee: the result, claims of absence, and answers."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING, Final, NamedTuple

from pitchnet.errors import PitchError, WireError
from pitchnet.table import REFEREE, Entry, Log, Table, write_record
from pitchnet.wire.codec import Decoder
from pitchnet.wire.events import FIXTURE_PREFIX
from pitchnet.wire.hall import Evidence, Purpose, Receipt, Summons
from pitchnet.wire.invite import LobbyAddress
from pitchnet.wording.text import clean_text
from pitchnet_client.history.records import is_played_out
from pitchnet_client.net.links import Caller
from pitchnet_client.session.driver import Driver

if TYPE_CHECKING:
    from pitchnet_client.net.hall import HallClient

_CLAIM_AGAIN_SECONDS: Final = 30.0
_RESULT_AGAIN_SECONDS: Final = 4.0
_LOOK_SECONDS: Final = 0.5
_OVERRULED: Final = (
    "The club has this game as a forfeit, though it was played to the end. "
    "Your record proves the result, so show it to the organiser."
)

_decode_entry: Final = Decoder[Entry](Entry)


class Summoned(NamedTuple):
    """Those whom the referee waits for, and when their time runs out by the driver's clock."""

    names: tuple[str, ...]
    until: float
    is_mine: bool


async def attend_referee(
    driver: Driver, ladder: "LadderReporter", lobby: LobbyAddress, caller: Caller
) -> None:
    """Connect a table to its lobby's hall, if it turns out to be rated."""
    from pitchnet_client.net.hall import HallClient

    await driver.until(lambda: driver.rated)
    hall = HallClient(lobby, caller)
    hall.stay()
    try:
        await ladder.run(hall)
    finally:
        await hall.close()


class LadderReporter:
    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._attending = False
        self._answer_due = False
        self._answered_on = 0
        self._summoned_after: int | None = None
        """While the referee waits for this seat, the last step that it had signed."""
        self._summons: tuple[Summoned, bytes] | None = None
        """The latest, with the place in the log at which it came."""
        self._sent: dict[Purpose, tuple[object, float]] = {}
        self._reported: bytes | None = None
        self._said = ""
        self._sent_whole: set[Purpose] = set()
        self.sending_first_result = False

    @property
    def reporting(self) -> bool:
        """Whether a rated game's result has yet to reach the ladder."""
        log = self._driver.log
        ended = log is not None and log.state.ending and log.head.after != self._reported
        return self._attending and bool(ended) and self._driver.had_seat

    @property
    def summons(self) -> Summoned | None:
        """The referee's summons, until the table moves on or this seat has answered it."""
        log = self._driver.log
        if self._summons is None or log is None or log.state.ending:
            return None
        summoned, place = self._summons
        is_unanswered = summoned.is_mine and self._summoned_after == self._last_signed(log)
        return summoned if is_unanswered or log.head.after == place else None

    async def run(self, hall: "HallClient") -> None:
        driver, self._attending, hall.on_ruling = self._driver, True, self._hear
        if not driver.plan.setup.code.startswith(FIXTURE_PREFIX):  # House bots belong there.
            driver.spawn(self._warn_of_bots())
        await hall.until(lambda: hall.online or hall.error)
        terms = driver.snapshot.terms
        if (
            hall.online
            and terms
            and terms.referee not in (hall.welcome.referee, hall.welcome.event_referee)
        ):
            # A host who names its own key could sign forfeits. A club can change its key, though.
            if not driver.snapshot.past:
                driver.abandon()
                driver.fail(PitchError("That table names a referee other than this lobby's."))
                return
            self._give_up("This lobby has another referee now, so the game will not be rated.")
            return
        while not hall.error:
            log, seated = driver.log, driver.snapshot.me is not None
            if log and hall.online and seated and (due := self._due(log, hall.visits)):
                await self._upload(hall, due, log)
            with suppress(TimeoutError):
                async with asyncio.timeout(_LOOK_SECONDS):
                    await driver.changed()
        self._give_up(f"The ladder cannot be reached. {hall.error}")

    async def _upload(self, hall: "HallClient", purpose: Purpose, log: Log) -> None:
        """The wait for an answer starts only once the record is through, however slow the line."""
        driver = self._driver
        self.sending_first_result = purpose == "result" and "result" not in self._sent_whole
        if await hall.upload(purpose, log.table_id, write_record(log)):
            self._sent_whole.add(purpose)
        self.sending_first_result = False
        if purpose in self._sent:
            self._sent[purpose] = (self._sent[purpose][0], driver.now())
        driver.announce()

    def _give_up(self, reason: str) -> None:
        self._attending = False
        self._driver.notify(reason, warning=True)

    async def _warn_of_bots(self) -> None:
        def has_bot() -> bool:
            return any(seat and seat.kind != "human" for seat in self._driver.snapshot.seats)

        while True:
            await self._driver.until(has_bot)
            self._driver.notify("A game with a bot is not rated.", warning=True, holds=has_bot)
            await self._driver.until(lambda: not has_bot())

    def _due(self, log: Log, visits: int) -> Purpose | None:
        occasion = (log.head.after, log.head.awaited, visits)
        if self.reporting:
            return self._unless_sent("result", occasion, _RESULT_AGAIN_SECONDS)
        if log.state.ending:
            return None
        if self._summoned_after is not None and self._last_signed(log) > self._summoned_after:
            self._summoned_after, self._answer_due = None, True
        # On each new connection too: the referee may have ruled while this seat was away.
        if self._answer_due or (log.head.number and self._answered_on != visits):
            self._answer_due, self._answered_on = False, visits
            return "answer"
        now, waits = self._driver.now(), self._driver.snapshot.waits
        if log.head.number and any(now >= wait.overdue_at for wait in waits):
            return self._unless_sent("claim", occasion, _CLAIM_AGAIN_SECONDS)
        return None

    def _last_signed(self, log: Log) -> int:
        me = self._driver.snapshot.me
        entries = (entry for step in reversed(log.steps) for entry in step.entries)
        return next((entry.step for entry in entries if entry.seat == me), -1)

    def _unless_sent(self, purpose: Purpose, occasion: object, seconds: float) -> Purpose | None:
        now = self._driver.now()
        earlier, sent_at = self._sent.get(purpose, (None, 0.0))
        if earlier == occasion and now < sent_at + seconds:
            return None
        self._sent[purpose] = (occasion, now)
        return purpose

    def _hear(self, message: Receipt | Summons | Evidence) -> None:
        driver, log = self._driver, self._driver.log
        if log is None or message.table != log.table_id:
            return
        match message:
            case Evidence(entry=data):
                with suppress(WireError):
                    entry = _decode_entry(data)
                    if entry.seat == REFEREE and is_played_out(log):
                        driver.notify(_OVERRULED, warning=True)
                    else:
                        driver.do(lambda table: table.receive_entries([entry]))
            case Summons(awaited=awaited, seconds=seconds):
                self._answer_due = True
                self._note_summons(log, awaited, seconds)
            case Receipt(outcome="repeated") if self._reported == log.head.after:
                pass  # A slow lobby was sent the result twice, and has answered both.
            case Receipt(outcome=outcome, message=sentence):
                if outcome in ("rated", "repeated", "refused") and log.state.ending:
                    self._reported = log.head.after
                if outcome != "later" and sentence != self._said:
                    self._said = sentence
                    driver.notify(clean_text(sentence, 400), warning=outcome == "refused")
        driver.announce()

    def _note_summons(self, log: Log, awaited: tuple[bytes, ...], seconds: int) -> None:
        driver = self._driver
        names = tuple(seat.name for seat in driver.snapshot.seats if seat and seat.key in awaited)
        summoned = Summoned(names, driver.now() + seconds, driver.key in awaited)
        self._summons = (summoned, log.head.after)
        if summoned.is_mine:
            self._summoned_after = self._last_signed(log)
            driver.do(Table.answer_summons)
