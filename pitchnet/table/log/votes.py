"""The ballots of one step.

A vote races with the late entry that it is about, and no seat is trusted to settle that race:

- A voter signs at most one ballot in each round of a step.
- A motion carries when all its voters signed it in one round. It then beats the late entry.
- A proposal is dead once one of its voters signed anything else in its round.
- A voter whose own proposal is not dead neither folds the step nor backs another.
- A voter who has folded the step answers every open proposal with a vote to wait.

So no voter ever builds on a step that a vote later takes back.
"""

from collections.abc import Iterable

from msgspec import Struct

from pitchnet.table.log.entries import Ballot, Motion, Statement
from pitchnet.table.log.roster import Roster


class Proposal(Struct, frozen=True):
    round: int
    motion: Motion
    backers: tuple[int, ...]
    undecided: tuple[int, ...]

    @property
    def carried(self) -> bool:
        return not self.undecided


class Ballots:
    def __init__(self, roster: Roster, statements: Iterable[Statement]) -> None:
        self._roster = roster
        self._rounds: dict[int, dict[int, Motion | None]] = {}
        for statement in statements:
            if isinstance(ballot := statement.body, Ballot):
                self._rounds.setdefault(ballot.round, {})[statement.entry.seat] = ballot.motion

    def next_round(self, against: int) -> int:
        """The first round that no voter has used. The accused cannot use up the rounds."""
        used = {number for number, cast in self._rounds.items() if cast.keys() - {against}}
        return next(number for number in range(len(used) + 1) if number not in used)

    def proposals(self) -> list[Proposal]:
        """Those that have carried or still could, earliest first."""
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
        return any(voter in proposal.backers for proposal in self.proposals())

    def answers(self, voter: int, wish: Motion | None) -> list[Ballot]:
        """What a voter signs to back `wish`, or to wait, and to turn down all else."""
        asked = [proposal for proposal in self.proposals() if voter in proposal.undecided]
        ballots = {proposal.round: Ballot(proposal.round, None) for proposal in asked}
        if wish:
            fresh = self.next_round(wish.against)
            number = next((p.round for p in asked if p.motion == wish), fresh)
            ballots[number] = Ballot(number, wish)
        return list(ballots.values())
