"""Asking to take back a move, and gathering the consents that the log needs for it.

Each person sends the others a `TakeBackAnswer`, and the asker's own consent is the request.
Whichever seat is on turn writes the `TakeBack` entry once it holds every consent, so it races
with nothing.
"""

from collections.abc import Iterable
from math import inf
from typing import Final

from msgspec import Struct

from pitchnet.actions import Action
from pitchnet.deal.bodies import TakeBack
from pitchnet.errors import IllegalActionError
from pitchnet.identity import is_signed
from pitchnet.table.log.log import Log
from pitchnet.table.peer.log_sync import LogSync
from pitchnet.table.peer.mailbox import Mailbox
from pitchnet.table.peer.messages import TakeBackAnswer

HOLD_SECONDS: Final = 30.0
"""How long bots and forced moves wait for the answers, so that they do not finish the hand."""


class TakeBackRequest(Struct, frozen=True):
    """A player's request to take back a move, and how the others have answered so far."""

    seat: int
    """The asker's seat."""
    action: Action
    step: int
    subject: bytes
    """The digest that each person signs to consent."""
    undecided: tuple[int, ...]
    """The seats of the people who have not answered."""
    refusers: tuple[int, ...]
    absent: tuple[int, ...]
    """The seats that are away, and without which it cannot be granted."""

    @property
    def is_open(self) -> bool:
        """Whether nobody has refused, and nobody who is needed is away."""
        return not (self.refusers or self.absent)


class TakeBacks:
    """Asks for take-backs and answers them, and keeps each person's latest answer to each asker.

    Answers are not journaled, because peers repeat them.
    """

    def __init__(self, mailbox: Mailbox, log: Log, sync: LogSync) -> None:
        self._mailbox = mailbox
        self._log = log
        self._sync = sync
        self._answers: dict[tuple[int, bytes], TakeBackAnswer] = {}
        """By the asker's seat and the answerer's key."""
        self._hold_ends: dict[bytes, float] = {}
        """By the subject of each open request, until when it holds up automatic moves."""

    def requests(self) -> tuple[TakeBackRequest, ...]:
        """Return the requests that have not lapsed, whether open, refused or held up."""
        if not self._answers:
            return ()
        found = map(self._request_of, self._log.state.roster.humans)
        return tuple(request for request in found if request)

    def _request_of(self, asker: int) -> TakeBackRequest | None:
        state = self._log.state
        asked = self._answer_of(asker, asker)
        if asked is None or state.deal is None or state.take_back_objection(asked.step):
            return None
        seat, action = state.deal.action_at(asked.step)
        if seat != asker or asked.subject != state.take_back_subject(asked.step):
            return None
        undecided = []
        refusers = []
        for person in state.roster.humans:
            answer = self._answer_of(asker, person)
            if answer is None or answer.subject != asked.subject:
                undecided.append(person)
            elif answer.consent is None:
                refusers.append(person)
        return TakeBackRequest(
            asker,
            action,
            asked.step,
            asked.subject,
            tuple(undecided),
            tuple(refusers),
            self.absent(undecided),
        )

    def absent(self, undecided: Iterable[int]) -> tuple[int, ...]:
        """Return the seats that are away, among these and the one that must write the entry."""
        state = self._log.state
        needed = {*undecided, *map(state.roster.runner_of, state.authors)}
        return tuple(sorted(needed.difference(self._sync.present_seats())))

    def _answer_of(self, asker: int, person: int) -> TakeBackAnswer | None:
        return self._answers.get((asker, self._log.state.roster.players[person].key))

    def agreed(self) -> TakeBack | None:
        """Return the entry to write, if everyone has agreed to some request."""
        for request in self.requests():
            if request.is_open and not request.undecided:
                people = self._log.state.roster.humans
                answers = [self._answer_of(request.seat, person) for person in people]
                consents = [answer.consent for answer in answers if answer and answer.consent]
                return TakeBack(request.step, tuple(consents))
        return None

    def update_holds(self) -> None:
        """Start the hold for each new request, and end it for those that are settled."""
        if self._answers:
            end = self._mailbox.clock() + HOLD_SECONDS
            subjects = [request.subject for request in self.requests() if request.is_open]
            self._hold_ends = {subject: self._hold_ends.get(subject, end) for subject in subjects}

    @property
    def hold_ends_at(self) -> float:
        """When automatic moves may go on again. It is infinite if nothing holds them."""
        now = self._mailbox.clock()
        return max((end for end in self._hold_ends.values() if end > now), default=inf)

    def ask(self, seat: int, step: int) -> None:
        """Ask to take back this seat's move at this step. The caller has checked that it may."""
        self._send_answer(seat, step, self._log.state.take_back_subject(step), agrees=True)

    def answer(self, seat: int, *, agrees: bool) -> None:
        """Answer the first request that awaits this seat. With none, a no withdraws its own."""
        requests = [request for request in self.requests() if request.is_open]
        due = [request for request in requests if seat in request.undecided]
        if not agrees:
            due += [request for request in requests if request.seat == seat]
        if not due:
            raise IllegalActionError("Nobody is asking you to allow a take-back.")
        self._send_answer(due[0].seat, due[0].step, due[0].subject, agrees=agrees)

    def _send_answer(self, asker: int, step: int, subject: bytes, *, agrees: bool) -> None:
        identity = self._mailbox.identity
        consent = identity.sign("take-back", subject) if agrees else None
        answer = TakeBackAnswer(asker, step, subject, consent)
        self._answers[asker, identity.key] = answer
        self._mailbox.send_letter(self._sync.audience, answer)

    def repeat(self) -> None:
        """Send this client's answers again, since a frame may have been lost."""
        for request in self.requests():
            answer = self._answers.get((request.seat, self._mailbox.identity.key))
            if answer and answer.subject == request.subject:
                self._mailbox.send_letter(self._sync.audience, answer)

    def receive(self, author: bytes, answer: TakeBackAnswer) -> bool:
        """Keep a seated person's answer, even one ahead of our log. Return whether it is valid."""
        roster = self._log.state.roster
        if roster.seat_of(author) not in roster.humans:
            return False
        if answer.consent and not is_signed(author, answer.consent, "take-back", answer.subject):
            return False
        earlier = self._answers.get((answer.asker, author))
        has_refused = earlier and earlier.subject == answer.subject and not earlier.consent
        if not has_refused:  # A refusal is final.
            self._answers[answer.asker, author] = answer
        return True
