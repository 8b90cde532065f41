"""A game's log, which takes signed entries in any order and from anyone, and decides each step.

A step is decided by the first of these that its entries hold:

1. two different entries that one seat signed for it, which ends the game against that seat;
2. the referee's forfeit;
3. a motion that carried (see `votes`);
4. one entry from each seat that the game awaits.

One of the first three may come after the step was decided. The log then goes back to that step.

The step after a hand's last seed opens with no authors, and gets them once the hand is audited.
"""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from functools import partial

from msgspec import Struct

from pitchnet.deal.audit import Audit, ProvenFault
from pitchnet.deal.bodies import PublishedBody
from pitchnet.deal.seed import HandSecrets
from pitchnet.errors import WireError
from pitchnet.identity import digest
from pitchnet.table.log.entries import REFEREE, Ballot, Body, Entry, Forfeit, Statement, decode_body
from pitchnet.table.log.opening import read_opening
from pitchnet.table.log.state import TableState
from pitchnet.table.log.votes import Ballots

_ORDINARY = -1
"""Stands for the round in the slot of any entry that is not a ballot."""


class Added(Enum):
    """What became of an entry that was offered to a log."""

    NEW = auto()
    KNOWN = auto()
    """The log already had the entry, or ignores it."""
    UNPLACED = auto()
    """The entry follows a log other than this one: a longer one, or another table's."""


class _Decision(Struct):
    """The entries that decide a step, and a function that gives the state after it."""

    rank: tuple[int, ...]
    """Begins with the number of the rule in this file's docstring. The lower rank wins."""
    statements: Sequence[Statement]
    outcome: Callable[[], TableState]


class LogStep:
    """One step of the log: the state before it, and every checked entry offered for it."""

    def __init__(self, number: int, after: bytes, state: TableState) -> None:
        self.number = number
        self.after = after
        """The digest of the log before this step."""
        self.state = state
        self.slots: dict[tuple[int, int], Statement] = {}
        """The first entry of each seat, by the seat and the round of voting."""
        self.contradictions: dict[int, tuple[Statement, Statement]] = {}
        """By seat, two different entries that the seat signed for one slot."""
        self.decision: _Decision | None = None
        """None while the step is open."""
        self.authors = state.authors
        """The seats that must write at this step."""
        self.awaited = self.authors
        """The authors whose entries are missing."""
        self.has_ballots = False
        self.made_here: dict[PublishedBody, HandSecrets] = {}
        """The decks and shares that this process made here, with their secrets, for the audit.

        They are never stored.
        """
        self.audit: Audit | None = None
        """The audit that must finish before this step has any authors."""

    @property
    def entries(self) -> list[Entry]:
        """Every entry held for this step."""
        conflicting = [second for _, second in self.contradictions.values()]
        return [statement.entry for statement in (*self.slots.values(), *conflicting)]

    @property
    def ballots(self) -> Ballots:
        return Ballots(self.state.roster, self.slots.values())

    def holds(self, entry: Entry) -> bool:
        """Return whether the step already has this body from this seat."""
        if not self.slots:
            return False
        return (entry.seat, entry.body) in [(known.seat, known.body) for known in self.entries]

    def place(self, statement: Statement) -> Statement:
        """Put a statement in its slot if that is free, and return what is then in the slot."""
        seat = statement.entry.seat
        body = statement.body
        if isinstance(body, Ballot):
            self.has_ballots = True
            return self.slots.setdefault((seat, body.round), statement)
        self.awaited = tuple([other for other in self.awaited if other != seat])
        return self.slots.setdefault((seat, _ORDINARY), statement)

    def body_of(self, seat: int) -> Body | None:
        """Return what this seat said at this step, other than a ballot."""
        statement = self.slots.get((seat, _ORDINARY))
        return statement.body if statement else None


class Log:
    """The steps of one game so far. `add` takes an entry, and `state` is the game as it stands."""

    def __init__(self, opening: bytes, voter: bytes | None = None) -> None:
        """Start a log from an encoded opening, or raise a `PitchError` if that is not valid.

        `voter` is the key of the player who keeps this log, if any. While that player's ballot is
        open, ordinary entries do not decide its step (see `votes`).
        """
        self.opening_bytes = opening
        self.opening = read_opening(opening)
        self.table_id = digest("table", opening)
        self._voter = voter
        self.steps = [LogStep(0, self.table_id, TableState.start(self.table_id, self.opening))]
        """The decided steps, and then the one that is open."""
        self.head = self.steps[0]
        """The open step."""
        self.voted_on: set[int] = set()
        """The steps with ballots that have had a new entry. The voter removes those it has seen."""
        self.nominees: set[bytes] = set()
        """The key of each newcomer that a ballot has named, even in a step since taken back."""

    @property
    def state(self) -> TableState:
        """The game as it stands before the open step."""
        return self.head.state

    def follows(self, step: int, after: bytes) -> bool:
        """Return whether this log has reached `step`, with the digest `after` before it."""
        return step < len(self.steps) and self.steps[step].after == after

    def deciding_entries(self) -> Iterator[Entry]:
        """Yield the entries that decided each step, and then all those of the open step.

        The deciding entries are the same at every seat, whatever else each has received.
        """
        for step in self.steps:
            if step.decision:
                yield from (statement.entry for statement in step.decision.statements)
            else:
                yield from step.entries

    def add(self, entry: Entry) -> Added:
        """Check an entry and work out all that follows from it, or raise a `PitchError`."""
        added = self.take(entry)
        self._finish_audit()
        return added

    def take(self, entry: Entry, *, own: bool = False) -> Added:
        """Add an entry as `add` does, but leave any audit that it starts to `advance_audit`.

        With `own`, this client has just signed the entry, and its signature is not checked.
        """
        if not self.follows(entry.step, entry.after):
            return Added.UNPLACED
        if self.head.audit and entry.step == self.head.number:
            self._finish_audit()
        step = self.steps[entry.step]
        if step.holds(entry):
            return Added.KNOWN
        key = step.state.key_of(entry.seat)
        if key is None or not (own or entry.is_signed_by(key, self.table_id)):
            raise WireError("The entry's signature is not that of its seat.")
        body = decode_body(entry.body)
        step.state.check(entry.seat, body)
        statement = Statement(entry, body)
        first = step.place(statement)
        if step.has_ballots:
            self.voted_on.add(entry.step)
        if first is not statement:
            if not self._can_be_blamed(step, entry.seat):
                return Added.KNOWN
            step.contradictions[entry.seat] = (first, statement)
        elif isinstance(body, Ballot) and body.motion and body.motion.newcomer:
            self.nominees.add(body.motion.newcomer.key)
        self._decide(step)
        return Added.NEW

    def advance_audit(self) -> None:
        """Do a slice of the audit that the open step waits for, if it waits for one."""
        head = self.head
        if head.audit is None:
            return
        if finding := head.audit.advance():
            self._open(head.number, head.after, head.state.audited(finding))

    def _finish_audit(self) -> None:
        while self.head.audit:
            self.advance_audit()

    def _open(self, number: int, after: bytes, state: TableState) -> None:
        """Make this the open step, in place of any step with this number or a later one."""
        self.head = LogStep(number, after, state)
        self.steps[number:] = [self.head]
        if deal := state.unaudited:
            made_here: dict[PublishedBody, HandSecrets] = {}
            for step in self.steps[deal.moves[0].step :]:
                made_here |= step.made_here
                step.made_here.clear()  # A long game would otherwise keep every hand's secrets.
            self.head.audit = Audit(deal, made_here)

    def take_back(self, step: int) -> None:
        """Forget what was done at this step and after it. Only a practice game may do so."""
        old = self.steps[step]
        self._open(step, old.after, old.state)

    def _can_be_blamed(self, step: LogStep, seat: int) -> bool:
        """Return whether a second, different entry from this seat ends the game against it.

        A player who has left cannot end the others' game once they have all committed to a deal
        without it. Until then it can be blamed, for it may have told only some of them that it was
        leaving. A player alone with its bots may undo, and has nobody to cheat.
        """
        roster = step.state.roster
        if seat == REFEREE or seat in step.contradictions or len(roster.ever_seated) == 1:
            return False
        key = roster.players[seat].key
        states = (later.state for later in self.steps[step.number + 1 :])
        return not any(
            state.deal and state.deal.commits and state.roster.seat_of(key) is None
            for state in states
        )

    def _decide(self, step: LogStep) -> None:
        """Decide a step if its entries allow that, or decide it anew if a better rule applies."""
        decision = self._best_decision(step)
        if decision is None or (step.decision and step.decision.rank <= decision.rank):
            return
        step.decision = decision
        parts: list[bytes | int] = []
        for statement in decision.statements:
            parts += (statement.entry.seat, statement.entry.body)
        if step.contradictions:
            parts = [min(step.contradictions)]  # Seats may hold different proofs against it.
        after = digest("step", step.after, *parts)
        self._open(step.number + 1, after, decision.outcome())

    def _best_decision(self, step: LogStep) -> _Decision | None:
        state = step.state
        number = step.number
        if step.contradictions:
            seat = min(step.contradictions)
            fault = ProvenFault(seat, number, "signed two different entries for one step")
            return _Decision((1, seat), step.contradictions[seat], partial(state.forked, fault))
        ruling = step.slots.get((REFEREE, _ORDINARY))
        if ruling and isinstance(ruling.body, Forfeit):
            offence = "did not answer the referee, and forfeited the game"
            loss = partial(state.lost_by, ruling.body.seat, number, "forfeited", offence)
            return _Decision((2,), [ruling], loss)
        carried = self._carried_vote(step) if step.has_ballots else None
        if carried:
            return carried
        if step.awaited or (step.has_ballots and self._is_bound(step)):
            return None
        statements = [step.slots[seat, _ORDINARY] for seat in step.authors]
        return _Decision((4,), statements, partial(state.after, statements))

    def _carried_vote(self, step: LogStep) -> _Decision | None:
        carried = [
            proposal
            for proposal in step.ballots.proposals()
            if proposal.carried and not self._has_played_on(step, proposal.backers)
        ]
        if not carried:
            return None
        vote = min(carried, key=lambda proposal: proposal.motion.against)
        return _Decision(
            (3, vote.motion.against, vote.round),
            [step.slots[voter, vote.round] for voter in vote.backers],
            partial(step.state.after_motion, vote.motion, step.number),
        )

    def _is_bound(self, step: LogStep) -> bool:
        """Return whether an open ballot of this log's own voter holds the step back."""
        voter = step.state.roster.seat_of(self._voter) if self._voter else None
        return step.ballots.binds(voter)

    def _has_played_on(self, step: LogStep, voters: tuple[int, ...]) -> bool:
        """Return whether any of these voters has signed a later step, which cancels their vote."""
        keys = {step.state.key_of(voter) for voter in voters}
        return any(
            later.state.key_of(seat) in keys
            for later in self.steps[step.number + 1 :]
            for seat, _ in later.slots
        )
