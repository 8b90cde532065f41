"""The signed log. Entries may come in any order and from anyone; the log decides each step.

A step is decided by the first of these that its entries hold:

1. two different entries that one seat signed for it, which ends the game against that seat;
2. the referee's forfeit;
3. a motion that carried (see `votes`);
4. one entry from each seat that the game awaits.

One of the first three may come after the step was folded. The log then goes back to that step.

The step after a hand's last seed opens with no authors, and gets them once the hand is audited.
"""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from functools import partial

from msgspec import Struct

from pitchnet.deal.audit import Audit, ProvenFault
from pitchnet.deal.seed import HandSecrets
from pitchnet.deal.steps import PublishedBody
from pitchnet.errors import WireError
from pitchnet.identity import digest
from pitchnet.table.log.entries import REFEREE, Ballot, Body, Entry, Forfeit, Statement, decode_body
from pitchnet.table.log.opening import read_opening
from pitchnet.table.log.state import TableState
from pitchnet.table.log.votes import Ballots

_ORDINARY = -1
"""In place of a ballot's round, in the slot of any other entry."""


class Added(Enum):
    NEW = auto()
    KNOWN = auto()
    UNPLACED = auto()
    """It follows a log other than this one: a longer one, or another table's."""


class _Decision(Struct):
    rank: tuple[int, ...]
    """Of two decisions for one step, the lower stands."""
    statements: Sequence[Statement]
    outcome: Callable[[], TableState]


class LogStep:
    """The table before one step, and every checked entry offered for that step."""

    def __init__(self, number: int, after: bytes, state: TableState) -> None:
        self.number = number
        self.after = after
        self.state = state
        self.slots: dict[tuple[int, int], Statement] = {}
        self.contradictions: dict[int, tuple[Statement, Statement]] = {}
        self.decision: _Decision | None = None
        self.authors = state.authors
        self.awaited = self.authors
        """The authors whose entries are missing."""
        self.has_ballots = False
        self.made_here: dict[PublishedBody, HandSecrets] = {}
        """What this process worked out for this step, and from what. It is never stored."""
        self.audit: Audit | None = None

    @property
    def entries(self) -> list[Entry]:
        seconds = [second for _, second in self.contradictions.values()]
        return [statement.entry for statement in (*self.slots.values(), *seconds)]

    @property
    def ballots(self) -> Ballots:
        return Ballots(self.state.roster, self.slots.values())

    def holds(self, entry: Entry) -> bool:
        if not self.slots:
            return False
        return (entry.seat, entry.body) in [(known.seat, known.body) for known in self.entries]

    def place(self, statement: Statement) -> Statement:
        """Put a statement in its slot if that is free, and give what is then in the slot."""
        seat, body = statement.entry.seat, statement.body
        if isinstance(body, Ballot):
            self.has_ballots = True
            return self.slots.setdefault((seat, body.round), statement)
        self.awaited = tuple([other for other in self.awaited if other != seat])
        return self.slots.setdefault((seat, _ORDINARY), statement)

    def body_of(self, seat: int) -> Body | None:
        """What this seat said here, ballots apart."""
        statement = self.slots.get((seat, _ORDINARY))
        return statement.body if statement else None


class Log:
    def __init__(self, opening: bytes, voter: bytes | None = None) -> None:
        """`voter` is the key, if any, whose own ballots hold this log back."""
        self.opening_bytes = opening
        self.opening = read_opening(opening)
        self.table_id = digest("table", opening)
        self._voter = voter
        self.steps = [LogStep(0, self.table_id, TableState.start(self.table_id, self.opening))]
        """The decided steps, and then the one that is open."""
        self.head = self.steps[0]
        self.voted_on: set[int] = set()
        """The steps with ballots that have had an entry since the voter last looked."""
        self.nominees: set[bytes] = set()
        """The key of each newcomer that a ballot has named, even in a step since taken back."""

    @property
    def state(self) -> TableState:
        return self.head.state

    def follows(self, step: int, after: bytes) -> bool:
        return step < len(self.steps) and self.steps[step].after == after

    def deciding_entries(self) -> Iterator[Entry]:
        """Only what decided each step, which is the same at every seat, and then the open step."""
        for step in self.steps:
            if step.decision:
                yield from (statement.entry for statement in step.decision.statements)
            else:
                yield from step.entries

    def add(self, entry: Entry) -> Added:
        """Take an entry and fold all that follows from it, or raise a `PitchError`."""
        added = self.take(entry)
        self._finish_audit()
        return added

    def take(self, entry: Entry, *, own: bool = False) -> Added:
        """Like `add`, but leaves an audit to `advance_audit`. `own` trusts a new signature."""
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
        if first is statement and isinstance(body, Ballot) and body.motion and body.motion.newcomer:
            self.nominees.add(body.motion.newcomer.key)
        if first is not statement:
            if not self._can_be_blamed(step, entry.seat):
                return Added.KNOWN
            step.contradictions[entry.seat] = (first, statement)
        self._decide(step)
        return Added.NEW

    def advance_audit(self) -> None:
        """Do a slice of the audit that the open step waits for, if it waits for one."""
        head = self.head
        if head.audit and (found := head.audit.advance()):
            self._open(head.number, head.after, head.state.audited(found))

    def _finish_audit(self) -> None:
        while self.head.audit:
            self.advance_audit()

    def _open(self, number: int, after: bytes, state: TableState) -> None:
        """Make this the open step, in place of any that were there or later."""
        self.head = LogStep(number, after, state)
        self.steps[number:] = [self.head]
        if deal := state.unaudited:
            made_here: dict[PublishedBody, HandSecrets] = {}
            for step in self.steps[deal.moves[0].step :]:
                made_here |= step.made_here
                step.made_here.clear()  # A long game would otherwise keep every hand's secrets.
            self.head.audit = Audit(deal, made_here)

    def take_back(self, step: int) -> None:
        """Forget this step and all after it. Only a practice table may."""
        old = self.steps[step]
        self._open(step, old.after, old.state)

    def _can_be_blamed(self, step: LogStep, seat: int) -> bool:
        """Once the others have all committed to a deal without it, a player cannot end their game.

        Until then it can be blamed, for it may have told only some of them that it was leaving.
        A player alone with its bots may undo, and has nobody to cheat.
        """
        roster = step.state.roster
        if seat == REFEREE or seat in step.contradictions or len(roster.ever_seated) == 1:
            return False
        key = roster.players[seat].key
        states = (later.state for later in self.steps[step.number + 1 :])
        return not any(s.deal and s.deal.commits and s.roster.seat_of(key) is None for s in states)

    def _decide(self, step: LogStep) -> None:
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
        state, number = step.state, step.number
        if step.contradictions:
            seat = min(step.contradictions)
            fault = ProvenFault(seat, number, "signed two different entries for one step")
            return _Decision((1, seat), step.contradictions[seat], partial(state.forked, fault))
        ruling = step.slots.get((REFEREE, _ORDINARY))
        if ruling and isinstance(ruling.body, Forfeit):
            deed = "did not answer the referee, and forfeited the game"
            loss = partial(state.lost_by, ruling.body.seat, number, "forfeited", deed)
            return _Decision((2,), [ruling], loss)
        if step.has_ballots and (carried := self._carried_vote(step)):
            return carried
        if step.awaited or (step.has_ballots and self._is_bound(step)):
            return None
        statements = [step.slots[seat, _ORDINARY] for seat in step.authors]
        return _Decision((4,), statements, partial(state.after, statements))

    def _carried_vote(self, step: LogStep) -> _Decision | None:
        proposals = step.ballots.proposals()
        carried = [p for p in proposals if p.carried and not self._played_on(step, p.backers)]
        if not carried:
            return None
        vote = min(carried, key=lambda proposal: proposal.motion.against)
        return _Decision(
            (3, vote.motion.against, vote.round),
            [step.slots[voter, vote.round] for voter in vote.backers],
            partial(step.state.after_motion, vote.motion, step.number),
        )

    def _is_bound(self, step: LogStep) -> bool:
        voter = step.state.roster.seat_of(self._voter) if self._voter else None
        return step.ballots.binds(voter)

    def _played_on(self, step: LogStep, voters: tuple[int, ...]) -> bool:
        """Voters who have signed a later step cannot go back and vote on this one."""
        keys = {step.state.key_of(voter) for voter in voters}
        return any(
            later.state.key_of(seat) in keys
            for later in self.steps[step.number + 1 :]
            for seat, _ in later.slots
        )
