"""A seat's duties at a rated table: the result, claims against an absent seat, and answers."""

import asyncio
from contextlib import suppress
from typing import Final

from pitchnet.errors import WireError
from pitchnet.table import Entry, Log, write_record
from pitchnet.text import clean_text
from pitchnet.wire.codec import Decoder
from pitchnet.wire.hall import Evidence, Purpose, Receipt, Summons
from pitchnet_client.net.hall import Hall
from pitchnet_client.session.session import Session

_CLAIM_AGAIN_SECONDS: Final = 30.0
_RESULT_AGAIN_SECONDS: Final = 4.0
_THINKING_GRACES: Final = 3
_LOOK_SECONDS: Final = 0.5

_decode_entry: Final = Decoder[Entry](Entry)


class Ladder:
    def __init__(self, session: Session, hall: Hall) -> None:
        self._session = session
        self._hall = hall
        self._answer_due = False
        self._summoned_at: tuple[bytes, tuple[int, ...]] | None = None
        """The log's digest and the awaited seats, while the referee waits for this client."""
        self._sent: dict[Purpose, tuple[object, float]] = {}
        self._reported: bytes | None = None
        self._said = ""
        hall.on_ruling = self._hear

    async def run(self) -> None:
        session, hall = self._session, self._hall
        self._unsubscribe = session.subscribe(self._note_result)
        self._note_result()
        await hall.until(lambda: hall.online or hall.error)
        terms = session.snapshot.terms
        if hall.online and terms and hall.welcome.referee != terms.referee:
            self._give_up("This table's referee is not this lobby's, so the game is not rated.")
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
        if self._answer_due or self._summoned_at not in (None, place):
            self._answer_due = False
            if self._summoned_at != place:
                self._summoned_at = None
            return "answer"
        if self._is_kept_waiting(log):
            return self._unless_sent("claim", place, _CLAIM_AGAIN_SECONDS)
        return None

    def _unless_sent(self, purpose: Purpose, place: object, seconds: float) -> Purpose | None:
        occasion, now = (place, self._hall.visits), self._session.now()
        earlier, sent_at = self._sent.get(purpose, (None, 0.0))
        if earlier == occasion and now < sent_at + seconds:
            return None
        self._sent[purpose] = (occasion, now)
        return purpose

    def _is_kept_waiting(self, log: Log) -> bool:
        snapshot, grace = self._session.snapshot, log.state.terms.grace_seconds
        for wait in snapshot.waits if log.head.number else ():
            seat = snapshot.seats[wait.seat]
            thinking = snapshot.deal_stage == "act" and seat and seat.away_since is None
            if self._session.now() >= wait.since + grace * (_THINKING_GRACES if thinking else 1):
                return True
        return False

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
                    self._summoned_at = (log.head.after, log.head.awaited)
                    if session.snapshot.turn:
                        self._say(f"Move within {seconds} seconds, or you forfeit the game.", True)
            case Receipt(outcome=outcome, message=sentence):
                if outcome in ("rated", "repeated", "refused") and log.state.ending:
                    self._reported, session.reporting = log.head.after, False
                if outcome != "later":
                    self._say(clean_text(sentence, 400), outcome == "refused")
        session.announce()

    def _say(self, text: str, warning: bool) -> None:
        if text != self._said:
            self._said = text
            self._session.notify(text, warning=warning)
