"""A seat's duties at a rated table: the result, claims against an absent seat, and answers."""

import asyncio
from contextlib import suppress
from typing import Final

from pitchnet.errors import PitchError, WireError
from pitchnet.table import Entry, Log, write_record
from pitchnet.wire.codec import Decoder
from pitchnet.wire.hall import Evidence, Purpose, Receipt, Summons
from pitchnet.wording.text import clean_text
from pitchnet_client.net.hall import Hall
from pitchnet_client.session.session import Session

_CLAIM_AGAIN_SECONDS: Final = 30.0
_RESULT_AGAIN_SECONDS: Final = 4.0
_LOOK_SECONDS: Final = 0.5

_decode_entry: Final = Decoder[Entry](Entry)


class Ladder:
    def __init__(self, session: Session, hall: Hall) -> None:
        self._session = session
        self._hall = hall
        self._answer_due = False
        self._answered_on = 0
        self._summoned_after: int | None = None
        """While the referee waits for this seat, the last step that it had signed."""
        self._sent: dict[Purpose, tuple[object, float]] = {}
        self._reported: bytes | None = None
        self._said = ""
        hall.on_ruling = self._hear
        self._unsubscribe = session.subscribe(self._note_result)
        self._note_result()

    async def run(self) -> None:
        session, hall = self._session, self._hall
        await hall.until(lambda: hall.online or hall.error)
        terms = session.snapshot.terms
        if hall.online and terms and hall.welcome.referee != terms.referee:
            # A host who names its own key could sign forfeits. A club can change its key, though.
            if not session.snapshot.past:
                session.abandon()
                raise PitchError("That table names a referee other than this lobby's.")
            self._give_up("This lobby has another referee now, so the game will not be rated.")
            return
        while not hall.error:
            log = session.log
            if log and hall.online and session.snapshot.me is not None and (due := self._due(log)):
                await hall.upload(due, log.table_id, write_record(log))
            with suppress(TimeoutError):
                async with asyncio.timeout(_LOOK_SECONDS):
                    await session.changed()
        self._give_up(f"The ladder cannot be reached. {hall.error}")

    def _give_up(self, reason: str) -> None:
        self._unsubscribe()
        self._session.reporting = False
        self._session.notify(reason, warning=True)

    def _note_result(self) -> None:
        session, log = self._session, self._session.log
        ended = log is not None and log.state.ending and log.head.after != self._reported
        session.reporting = bool(ended) and session.had_seat

    def _due(self, log: Log) -> Purpose | None:
        place = (log.head.after, log.head.awaited)
        if self._session.reporting:
            return self._unless_sent("result", place, _RESULT_AGAIN_SECONDS)
        if log.state.ending:
            return None
        if self._summoned_after is not None and self._last_signed(log) > self._summoned_after:
            self._summoned_after, self._answer_due = None, True
        # On each new connection too: the referee may have ruled while this seat was away.
        if self._answer_due or (log.head.number and self._answered_on != self._hall.visits):
            self._answer_due, self._answered_on = False, self._hall.visits
            return "answer"
        now, waits = self._session.now(), self._session.snapshot.waits
        if log.head.number and any(now >= wait.overdue_at for wait in waits):
            return self._unless_sent("claim", place, _CLAIM_AGAIN_SECONDS)
        return None

    def _last_signed(self, log: Log) -> int:
        me = self._session.snapshot.me
        entries = (entry for step in reversed(log.steps) for entry in step.entries)
        return next((entry.step for entry in entries if entry.seat == me), -1)

    def _unless_sent(self, purpose: Purpose, place: object, seconds: float) -> Purpose | None:
        occasion, now = (place, self._hall.visits), self._session.now()
        earlier, sent_at = self._sent.get(purpose, (None, 0.0))
        if earlier == occasion and now < sent_at + seconds:
            return None
        self._sent[purpose] = (occasion, now)
        return purpose

    def _hear(self, message: Receipt | Summons | Evidence) -> None:
        session, log = self._session, self._session.log
        if log is None or message.table != log.table_id:
            return
        match message:
            case Evidence(entry=data):
                with suppress(WireError):
                    entry = _decode_entry(data)
                    session.do(lambda table: table.receive_entries([entry]))
            case Summons(awaited=awaited, seconds=seconds):
                self._answer_due = True
                if session.key in awaited:
                    self._obey_summons(log, seconds)
            case Receipt(outcome=outcome, message=sentence):
                if outcome in ("rated", "repeated", "refused") and log.state.ending:
                    self._reported, session.reporting = log.head.after, False
                if outcome != "later":
                    self._say(clean_text(sentence, 400), outcome == "refused")
        session.announce()

    def _obey_summons(self, log: Log, seconds: int) -> None:
        session, signed = self._session, self._last_signed(log)

        def unmoved() -> bool:
            now = session.log
            return now is not None and not now.state.ending and self._last_signed(now) == signed

        if signed != self._summoned_after:
            self._summoned_after = signed
            warning = f"Move within {seconds} seconds, or you forfeit the game."
            session.notify(warning, warning=True, holds=unmoved)

    def _say(self, text: str, warning: bool) -> None:
        if text != self._said:
            self._said = text
            self._session.notify(text, warning=warning)
