"""What a record proves, and what it leaves to someone's word: as sentences, and as JSON."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any, Final

from pitchnet.deal.steps import Challenge
from pitchnet.identity import fingerprint
from pitchnet.rules import rules_title
from pitchnet.table import Ending, Log, Player
from pitchnet.table.log.entries import Ballot
from pitchnet.table.log.log import LogStep
from pitchnet.table.log.opening import display_names
from pitchnet.wording.narration import Narrator, hand_number, move_noun
from pitchnet.wording.text import counted, listed

_KINDS: Final = {"human": "", "program": ", a program", "bot": ", a bot run by that key"}


class RecordVerdict:
    """`log` has been read, and so checked, already."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._state = state = log.state
        self._narrator = Narrator(state.terms.rules, state.names)
        entries = [(log.steps[entry.step], entry) for entry in log.deciding_entries()]
        self._signatures = len(entries)
        self._signers = {step.state.key_of(entry.seat) for step, entry in entries}
        self._audited = sum(past.transcript is not None for past in state.past)

    @property
    def status(self) -> str:
        if self._state.ending is None:
            return "unfinished"
        return "cheated" if self._state.ending.kind == "cheated" else "verified"

    @property
    def ok(self) -> bool:
        return self.status != "cheated"

    @property
    def headline(self) -> str:
        ending = self._state.ending
        if ending is None:
            return "Verified as far as it goes. The game is unfinished."
        if ending.kind == "cheated":
            return f"A cheat was caught {self._place(ending)}. {ending.reason}"
        if ending.seat is None:
            return "Verified. Every signature, shuffle, move and score is in order."
        return "Verified as far as it was played. The game ended early."

    def details(self) -> Iterator[str]:
        opening, terms = self._log.opening, self._state.terms
        opened = datetime.fromtimestamp(opening.opened_at, UTC)
        yield (
            f"Table {self._log.table_id[:8].hex()}, rules {rules_title(terms.rules)}, "
            f"opened {opened:%Y-%m-%d %H:%M} UTC by its host's clock."
        )
        for (seat, player), name in self._players().items():
            unsigned = "" if player.key in self._signers else ", who signed nothing in this record"
            yield f"Seat {seat}: {fingerprint(player.key)} {name}{_KINDS[player.kind]}{unsigned}"
        if terms.referee:
            yield f"Referee: {fingerprint(terms.referee)}"
        if terms.open_hands:
            yield "The table played with open hands."
        yield (
            f"Checked {counted(self._signatures, 'signature')}, and dealt, played and scored "
            f"{counted(self._audited, 'hand')} again from the revealed seeds."
        )
        yield from self._take_backs()
        yield from self._changes_by_vote()
        ending = self._state.ending
        yield from self._ended(ending) if ending else self._unfinished()
        yield self._narrator.scores(self._state.game.scores)

    def facts(self) -> dict[str, Any]:
        state, ending = self._state, self._state.ending
        return {
            "ok": self.ok,
            "status": self.status,
            "message": self.headline,
            "table": self._log.table_id.hex(),
            "players": [
                {
                    "seat": seat,
                    "name": name,
                    "kind": player.kind,
                    "key": player.key.hex(),
                    "fingerprint": fingerprint(player.key),
                    "signed": player.key in self._signers,
                }
                for (seat, player), name in self._players().items()
            ],
            "referee": fingerprint(state.terms.referee) if state.terms.referee else None,
            "signatures": self._signatures,
            "hands": self._audited,
            "void_hands": len(state.past) - self._audited,
            "take_backs": sum(len(past.taken_back) for past in state.past),
            "scores": state.game.scores,
            "winner": ending.winner if ending else None,
            "ending": {"kind": ending.kind, "seat": ending.seat, "step": ending.step}
            if ending
            else None,
            "awaited": self._log.head.awaited,
        }

    def _players(self) -> dict[tuple[int, Player], str]:
        """The name of everyone who held a seat, by seat and then in order of sitting down."""
        states = {step.state.roster: step.state for step in self._log.steps}.values()
        return {
            (seat, state.roster.players[seat]): state.names[seat]
            for seat in range(self._state.terms.rules.players)
            for state in states
        }

    def _number(self, deal_number: int) -> int:
        """Give the number that the players saw for this deal."""
        return hand_number(past.result for past in self._state.past[:deal_number])

    def _place(self, ending: Ending) -> str:
        deal = self._log.steps[ending.step or 0].state.deal
        return f"at step {ending.step}" + (f", in hand {self._number(deal.number)}" if deal else "")

    def _take_backs(self) -> Iterator[str]:
        for past in self._state.past:
            names = display_names(past.roster.players)
            for seat, action in past.taken_back:
                move = move_noun(past.hand.rules, action)
                yield (
                    f"In hand {self._number(past.number)} {names[seat]} took back {move}, "
                    "with the signed consent of every person at the table."
                )

    def _changes_by_vote(self) -> Iterator[str]:
        for step, following in zip(self._log.steps, self._log.steps[1:], strict=False):
            match step.decision and step.decision.statements[0].body:
                case Ballot(motion=motion) if motion and not following.state.ending:
                    void = following.state.past[len(step.state.past) :]
                    number = self._number(len(step.state.past))
                    lost = f"Hand {number} is void, and unchecked. " if void else ""
                    yield (
                        f"{lost}At step {step.number} a vote gave away the seat of "
                        f"{step.state.names[motion.against]}. {_word_of_voters(step)}"
                    )

    def _ended(self, ending: Ending) -> Iterator[str]:
        if ending.kind == "cheated":
            yield "The record holds the proof, under the cheat's own signature."
        elif ending.kind == "timed":
            yield "The club called time, so the game ended after this hand."
        elif ending.kind != "won":
            yield f"{ending.reason.removesuffix('.')} {self._place(ending)}."
        if ending.kind == "voted":
            yield _word_of_voters(self._log.steps[-2])
        elif ending.kind == "forfeited":
            yield "The absence rests on the referee's word: a record cannot prove it."
        if ending.seat is not None:
            yield from self._hand_under_way()
        if ending.winner is None and ending.seat is not None:
            yield f"{self._narrator.side(self._loser(ending))} lost the game, and no side won it."
        else:
            yield self._narrator.winner(ending.winner)

    def _loser(self, ending: Ending) -> int:
        return self._state.terms.rules.side_of(ending.seat or 0)

    def _unfinished(self) -> Iterator[str]:
        head = self._log.head
        yield (
            f"The record stops at step {head.number}, awaiting {_named(head, head.awaited)}. "
            "That rests on the word of whoever saved it: another copy may go further."
        )
        for step in self._log.steps[-2:]:
            for proposal in step.ballots.proposals():
                yield (
                    f"A vote against {step.state.names[proposal.motion.against]} was open, "
                    f"awaiting {_named(step, proposal.undecided)}."
                )
        yield from self._hand_under_way()

    def _hand_under_way(self) -> Iterator[str]:
        deal = self._state.deal
        if deal is None or not deal.moves:
            return
        challengers = [move.seat for move in deal.moves if isinstance(move.body, Challenge)]
        if challengers:
            who = _named(self._log.head, challengers)
            yield f"{who} challenged hand {self._number(deal.number)}."
        unchecked = "" if deal.stage == "audit" else ", and without all its seeds cannot be checked"
        yield f"Hand {self._number(deal.number)} was not scored{unchecked}."


def _word_of_voters(step: LogStep) -> str:
    assert step.decision is not None
    voters = _named(step, (statement.entry.seat for statement in step.decision.statements))
    return f"The absence rests on the word of {voters}: a record cannot prove it."


def _named(step: LogStep, seats: Iterable[int]) -> str:
    return listed([step.state.names[seat] for seat in seats])
