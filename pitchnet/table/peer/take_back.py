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
from pitchnet.deal.steps import TakeBack
from pitchnet.errors import IllegalActionError
from pitchnet.identity import is_signed
from pitchnet.table.log.log import Log
from pitchnet.table.peer.log_sync import LogSync
from pitchnet.table.peer.mailbox import Mailbox
from pitchnet.table.peer.messages import TakeBackAnswer

HOLD_SECONDS: Final = 30.0
"""How long bots and forced moves wait for the answers, lest they play the hand to its end."""


class TakeBackRequest(Struct, frozen=True):
    """A player's wish to take back a move, and how the others have answered so far."""

    seat: int
    action: Action
    step: int
    subject: bytes
    undecided: tuple[int, ...]
    refusers: tuple[int, ...]
    absent: tuple[int, ...]
    """The seats that are away, and without which it cannot be granted."""

    @property
    def is_open(self) -> bool:
        return not (self.refusers or self.absent)


class TakeBacks:
    """Keeps each person's latest answer to each asker. None is journaled: peers repeat them."""

    def __init__(self, mailbox: Mailbox, log: Log, sync: LogSync) -> None:
        self._mailbox = mailbox
        self._log = log
        self._sync = sync
        self._answers: dict[tuple[int, bytes], TakeBackAnswer] = {}
        """By the asker's seat and the answerer's key."""
        self._hold_ends: dict[bytes, float] = {}
        """By the subject of each open request."""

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
        undecided, refusers = [], []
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
        """Return who is away, of these people and of the client that must write the entry."""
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

    def keep_time(self) -> None:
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
        """Ask for this seat's move at this step, which the caller has found to be allowed."""
        self._say(seat, step, self._log.state.take_back_subject(step), agrees=True)

    def answer(self, seat: int, *, agrees: bool) -> None:
        """Answer the first request that awaits this seat. With none, a no withdraws its own."""
        requests = [request for request in self.requests() if request.is_open]
        due = [request for request in requests if seat in request.undecided]
        if not agrees:
            due += [request for request in requests if request.seat == seat]
        if not due:
            raise IllegalActionError("Nobody is asking you to allow a take-back.")
        self._say(due[0].seat, due[0].step, due[0].subject, agrees=agrees)

    def _say(self, asker: int, step: int, subject: bytes, *, agrees: bool) -> None:
        identity = self._mailbox.identity
        consent = identity.sign("take-back", subject) if agrees else None
        answer = self._answers[asker, identity.key] = TakeBackAnswer(asker, step, subject, consent)
        self._mailbox.write(self._sync.audience, answer)

    def repeat(self) -> None:
        """Send this client's answers again, since a frame may have been lost."""
        for request in self.requests():
            answer = self._answers.get((request.seat, self._mailbox.identity.key))
            if answer and answer.subject == request.subject:
                self._mailbox.write(self._sync.audience, answer)

    def hear(self, author: bytes, answer: TakeBackAnswer) -> bool:
        """Keep a seated person's answer, even one that is ahead of the log. False if it is bad."""
        roster = self._log.state.roster
        if roster.seat_of(author) not in roster.humans:
            return False
        if answer.consent and not is_signed(author, answer.consent, "take-back", answer.subject):
            return False
        earlier = self._answers.get((answer.asker, author))
        if earlier is None or earlier.consent or earlier.subject != answer.subject:
            self._answers[answer.asker, author] = answer  # A refusal is final.
        return True
