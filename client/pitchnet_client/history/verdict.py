"""The report of `pitchnet verify`, as sentences and as JSON.

It says what a record proves, and what still rests on someone's word, such as a player's absence.
"""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import pairwise
from typing import Any, Final

from pitchnet.deal.bodies import Challenge
from pitchnet.identity import fingerprint
from pitchnet.rules import rules_title
from pitchnet.table import Ending, Log, Player
from pitchnet.table.log.entries import Ballot
from pitchnet.table.log.log import LogStep
from pitchnet.table.log.opening import display_names
from pitchnet.wording.narration import Narrator, hand_number, move_noun
from pitchnet.wording.text import counted, listed

_KIND_SUFFIXES: Final = {"human": "", "program": ", a program", "bot": ", a bot run by that key"}


class RecordVerdict:
    """The report on one record, whose log must already have been read and so checked."""

    def __init__(self, log: Log) -> None:
        self._log = log
        state = log.state
        self._state = state
        self._narrator = Narrator(state.terms.rules, state.names)
        entries = [(log.steps[entry.step], entry) for entry in log.deciding_entries()]
        self._signature_count = len(entries)
        self._signers = {step.state.key_of(entry.seat) for step, entry in entries}
        self._audited_hands = sum(past.transcript is not None for past in state.past)

    @property
    def status(self) -> str:
        """One of "verified", "unfinished" and "cheated"."""
        if self._state.ending is None:
            return "unfinished"
        return "cheated" if self._state.ending.kind == "cheated" else "verified"

    @property
    def ok(self) -> bool:
        """Whether no cheat was caught. An unfinished game is ok."""
        return self.status != "cheated"

    @property
    def headline(self) -> str:
        """The verdict in a sentence or two."""
        ending = self._state.ending
        if ending is None:
            return "Verified as far as it goes. The game is unfinished."
        if ending.kind == "cheated":
            return f"A cheat was caught {self._where_ended(ending)}. {ending.reason}"
        if ending.seat is None:
            return "Verified. Every signature, shuffle, move and score is in order."
        return "Verified as far as it was played. The game ended early."

    def details(self) -> Iterator[str]:
        """Yield the lines of the full report: the players, what was checked, and the ending."""
        terms = self._state.terms
        opened = datetime.fromtimestamp(self._log.opening.opened_at, UTC)
        yield (
            f"Table {self._log.table_id[:8].hex()}, rules {rules_title(terms.rules)}, "
            f"opened {opened:%Y-%m-%d %H:%M} UTC by its host's clock."
        )
        for (seat, player), name in self._players().items():
            unsigned = "" if player.key in self._signers else ", who signed nothing in this record"
            kind = _KIND_SUFFIXES[player.kind]
            yield f"Seat {seat}: {fingerprint(player.key)} {name}{kind}{unsigned}"
        if terms.referee:
            yield f"Referee: {fingerprint(terms.referee)}"
        if terms.open_hands:
            yield "The table played with open hands."
        yield (
            f"Checked {counted(self._signature_count, 'signature')}, and dealt, played and scored "
            f"{counted(self._audited_hands, 'hand')} again from the revealed seeds."
        )
        yield from self._take_back_lines()
        yield from self._seat_vote_lines()
        ending = self._state.ending
        yield from self._ending_lines(ending) if ending else self._unfinished_lines()
        yield self._narrator.scores(self._state.game.scores)

    def facts(self) -> dict[str, Any]:
        """Return the report as a dict that can be written as JSON."""
        state = self._state
        ending = state.ending
        ending_facts = None
        if ending:
            ending_facts = {"kind": ending.kind, "seat": ending.seat, "step": ending.step}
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
            "signatures": self._signature_count,
            "hands": self._audited_hands,
            "void_hands": len(state.past) - self._audited_hands,
            "take_backs": sum(len(past.taken_back) for past in state.past),
            "scores": state.game.scores,
            "winner": ending.winner if ending else None,
            "ending": ending_facts,
            "awaited": self._log.head.awaited,
        }

    def _players(self) -> dict[tuple[int, Player], str]:
        """Return the name of everyone who held a seat, by seat and then in order of arrival."""
        states = {step.state.roster: step.state for step in self._log.steps}.values()
        return {
            (seat, state.roster.players[seat]): state.names[seat]
            for seat in range(self._state.terms.rules.players)
            for state in states
        }

    def _hand_number(self, deal_number: int) -> int:
        """Return the number that the players saw for this deal."""
        return hand_number(past.result for past in self._state.past[:deal_number])

    def _where_ended(self, ending: Ending) -> str:
        deal = self._log.steps[ending.step or 0].state.deal
        if deal:
            return f"at step {ending.step}, in hand {self._hand_number(deal.number)}"
        return f"at step {ending.step}"

    def _take_back_lines(self) -> Iterator[str]:
        for past in self._state.past:
            names = display_names(past.roster.players)
            for seat, action in past.taken_back:
                move = move_noun(past.hand.rules, action)
                yield (
                    f"In hand {self._hand_number(past.number)} {names[seat]} took back {move}, "
                    "with the signed consent of every person at the table."
                )

    def _seat_vote_lines(self) -> Iterator[str]:
        """Yield a line for each vote that gave a seat away without ending the game."""
        for step, following in pairwise(self._log.steps):
            body = step.decision.statements[0].body if step.decision else None
            if not isinstance(body, Ballot) or not body.motion or following.state.ending:
                continue
            deals_before = len(step.state.past)
            void = ""
            if len(following.state.past) > deals_before:
                void = f"Hand {self._hand_number(deals_before)} is void, and unchecked. "
            yield (
                f"{void}At step {step.number} a vote gave away the seat of "
                f"{step.state.names[body.motion.against]}. {_word_of_voters(step)}"
            )

    def _ending_lines(self, ending: Ending) -> Iterator[str]:
        if ending.kind == "cheated":
            yield "The record holds the proof, under the cheat's own signature."
        elif ending.kind == "timed":
            yield "The club called time, so the game ended after this hand."
        elif ending.kind != "won":
            yield f"{ending.reason.removesuffix('.')} {self._where_ended(ending)}."
        if ending.kind == "voted":
            yield _word_of_voters(self._log.steps[-2])
        elif ending.kind == "forfeited":
            yield "The absence rests on the referee's word: a record cannot prove it."
        if ending.seat is not None:
            yield from self._unscored_hand_lines()
        if ending.winner is None and ending.seat is not None:
            yield f"{self._narrator.side(self._loser(ending))} lost the game, and no side won it."
        else:
            yield self._narrator.winner(ending.winner)

    def _loser(self, ending: Ending) -> int:
        return self._state.terms.rules.side_of(ending.seat or 0)

    def _unfinished_lines(self) -> Iterator[str]:
        head = self._log.head
        yield (
            f"The record stops at step {head.number}, awaiting {_names_of(head, head.awaited)}. "
            "That rests on the word of whoever saved it: another copy may go further."
        )
        for step in self._log.steps[-2:]:
            for proposal in step.ballots.proposals():
                yield (
                    f"A vote against {step.state.names[proposal.motion.against]} was open, "
                    f"awaiting {_names_of(step, proposal.undecided)}."
                )
        yield from self._unscored_hand_lines()

    def _unscored_hand_lines(self) -> Iterator[str]:
        deal = self._state.deal
        if deal is None or not deal.moves:
            return
        number = self._hand_number(deal.number)
        challengers = [move.seat for move in deal.moves if isinstance(move.body, Challenge)]
        if challengers:
            who = _names_of(self._log.head, challengers)
            yield f"{who} challenged hand {number}."
        unchecked = "" if deal.stage == "audit" else ", and without all its seeds cannot be checked"
        yield f"Hand {number} was not scored{unchecked}."


def _word_of_voters(step: LogStep) -> str:
    """Return a sentence that names those on whose word a seat was voted absent."""
    assert step.decision is not None
    voters = _names_of(step, (statement.entry.seat for statement in step.decision.statements))
    return f"The absence rests on the word of {voters}: a record cannot prove it."


def _names_of(step: LogStep, seats: Iterable[int]) -> str:
    return listed([step.state.names[seat] for seat in seats])
