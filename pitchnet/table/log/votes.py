"""Counting the ballots of one step, in a vote against a seat that keeps the table waiting.

A vote races with the late entry that it is about, and no seat is trusted to settle that race:

- A voter signs at most one ballot in each round of a step.
- A motion carries when all its voters signed it in one round. It then beats the late entry.
- A proposal is dead once one of its voters signed anything else in its round.
- A voter whose own proposal is not dead neither decides the step nor backs another.
- A voter who has decided the step answers every open proposal with a vote to wait.

So no voter ever builds on a step that a vote later takes back.
"""

from collections.abc import Iterable

from msgspec import Struct

from pitchnet.table.log.entries import Ballot, Motion, Statement
from pitchnet.table.log.roster import Roster


class Proposal(Struct, frozen=True):
    """A motion in one round, with the voters who have backed it and those yet to answer."""

    round: int
    motion: Motion
    backers: tuple[int, ...]
    undecided: tuple[int, ...]

    @property
    def carried(self) -> bool:
        """Whether every voter has backed the motion."""
        return not self.undecided


class Ballots:
    """The ballots that have been cast at one step."""

    def __init__(self, roster: Roster, statements: Iterable[Statement]) -> None:
        self._roster = roster
        self._rounds: dict[int, dict[int, Motion | None]] = {}
        """By round and then by seat, the motion that the seat backed. None is a vote to wait."""
        for statement in statements:
            ballot = statement.body
            if isinstance(ballot, Ballot):
                self._rounds.setdefault(ballot.round, {})[statement.entry.seat] = ballot.motion

    def next_round(self, against: int) -> int:
        """Return the first round that no voter has used. The accused cannot use up the rounds."""
        used = {number for number, cast in self._rounds.items() if cast.keys() - {against}}
        return next(number for number in range(len(used) + 1) if number not in used)

    def proposals(self) -> list[Proposal]:
        """Return the proposals that have carried or still could, earliest first."""
        found = []
        for number, cast in sorted(self._rounds.items()):
            motions = dict.fromkeys(motion for _, motion in sorted(cast.items()) if motion)
            for motion in motions:
                voters = self._roster.voters(motion.against)
                if all(cast.get(voter, motion) == motion for voter in voters):
                    backers = tuple(voter for voter in voters if voter in cast)
                    undecided = tuple(voter for voter in voters if voter not in cast)
                    found.append(Proposal(number, motion, backers, undecided))
        return found

    def binds(self, voter: int | None) -> bool:
        """Return whether this voter has backed a proposal that is not dead."""
        return any(voter in proposal.backers for proposal in self.proposals())

    def answers(self, voter: int, motion: Motion | None) -> list[Ballot]:
        """Return the ballots with which a voter backs `motion` and turns down all other proposals.

        With no motion, every ballot is a vote to wait.
        """
        unanswered = [proposal for proposal in self.proposals() if voter in proposal.undecided]
        ballots = {proposal.round: Ballot(proposal.round, None) for proposal in unanswered}
        if motion:
            open_rounds = [proposal.round for proposal in unanswered if proposal.motion == motion]
            number = open_rounds[0] if open_rounds else self.next_round(motion.against)
            ballots[number] = Ballot(number, motion)
        return list(ballots.values())
