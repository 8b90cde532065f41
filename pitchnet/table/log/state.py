"""The state of a game between two steps of its log.

It says which seats write next, checks what they write, and works out the state that follows. `Log`
keeps one for each step.
"""

from collections.abc import Sequence
from typing import Final, Literal

from msgspec import Struct
from msgspec.structs import replace

from pitchnet.actions import Action
from pitchnet.deal.audit import ProvenFault
from pitchnet.deal.bodies import DealBody, PublishedBody, TakeBack
from pitchnet.deal.public import Deal
from pitchnet.engine import Game, Hand, HandResult, Transcript
from pitchnet.errors import IllegalActionError
from pitchnet.identity import digest, is_signed
from pitchnet.table.log.entries import (
    REFEREE,
    Ballot,
    Body,
    Forfeit,
    HandOver,
    Motion,
    Nonce,
    Resign,
    Statement,
    TimeUp,
)
from pitchnet.table.log.opening import (
    Opening,
    Terms,
    display_names,
    nonce_commitment,
    time_limit_of,
)
from pitchnet.table.log.roster import Roster

EndingKind = Literal["won", "cheated", "resigned", "voted", "forfeited", "timed"]
FINAL_WHEN_RATED: Final = "A move is final at a rated table."


class Ending(Struct, frozen=True):
    """How a game ended, and who won."""

    kind: EndingKind
    winner: int | None
    """The winning side, or None for a tie. If a seat lost the game, the best other side wins."""
    seat: int | None = None
    """The seat that lost the game for its side. None if it was won at cards or on time."""
    step: int | None = None
    reason: str = ""
    """A sentence that says why the game ended, unless it was won at cards."""


class PastHand(Struct, frozen=True):
    """A finished deal: either audited and scored, or made void by a vote."""

    number: int
    """The number of the deal, from 0."""
    hand: Hand
    roster: Roster
    """Who held the seats during it."""
    transcript: Transcript | None = None
    """The hand with all its cards known, or None if it was void."""
    result: HandResult | None = None
    """How the hand scored, or None if it was void."""
    taken_back: tuple[tuple[int, Action], ...] = ()
    """(seat, action) for each take-back. The hand and the transcript have only what stood."""


class TableState(Struct, frozen=True):
    """The immutable public state of a game: its players, its score and the deal under way."""

    table_id: bytes
    terms: Terms
    roster: Roster
    game: Game
    deal: Deal | None = None
    """None until the first dealer is drawn."""
    past: tuple[PastHand, ...] = ()
    ending: Ending | None = None

    @classmethod
    def start(cls, table_id: bytes, opening: Opening) -> "TableState":
        """Return the state before step 0."""
        terms = opening.terms
        return cls(table_id, terms, Roster.start(opening.players), Game.start(terms.rules, 0))

    @property
    def names(self) -> tuple[str, ...]:
        """Each seat's name, safe to show."""
        return display_names(self.roster.players)

    @property
    def authors(self) -> tuple[int, ...]:
        """The seats that write the next step."""
        if self.ending:
            return ()
        return self.deal.authors if self.deal else self.roster.clients

    @property
    def unaudited(self) -> Deal | None:
        """The deal, if it has all its seeds and the game waits only for its audit."""
        deal = self.deal
        return deal if deal and deal.stage == "audit" and not self.ending else None

    @property
    def is_between_hands(self) -> bool:
        """Whether the next deal awaits its commits, which is when seats may change hands."""
        return self.deal is not None and self.deal.stage == "commit"

    def key_of(self, seat: int) -> bytes | None:
        """Return the key that signs for a seat or for `REFEREE`, or None if there is none."""
        if seat == REFEREE:
            return self.terms.referee
        return self.roster.players[seat].key if seat < len(self.roster.players) else None

    def check(self, seat: int, body: Body) -> None:
        """Raise a `PitchError` unless this seat may say this at the next step."""
        if self.ending:
            raise IllegalActionError("The game is over.")
        if self.deal and isinstance(body, DealBody) and seat in self.deal.authors:
            self.deal.check(seat, body)
            if isinstance(body, TakeBack):
                self._check_consents(body)
            return
        if isinstance(body, Forfeit):
            allowed = seat == REFEREE and self._awaits_client(body.seat)
        elif isinstance(body, Ballot):
            allowed = self._may_vote(seat, body.motion)
        elif seat not in self.authors:
            raise IllegalActionError("It is not that seat's turn.")
        elif self.deal is None:
            commitment = self.roster.players[seat].commitment
            allowed = isinstance(body, Nonce) and nonce_commitment(body.nonce) == commitment
        elif isinstance(body, Resign):
            allowed = self.deal.stage != "reveal" and seat in self.roster.clients
        elif isinstance(body, HandOver):
            may_change_seats = self.is_between_hands and not self.terms.rated
            allowed = may_change_seats and self.roster.may_hand_over(seat, body.to)
        elif isinstance(body, TimeUp):
            allowed = self.may_call_time(body.secret)
        else:
            allowed = False
        if not allowed:
            raise IllegalActionError(f"A {type(body).__name__.lower()} is not allowed here.")

    def may_call_time(self, secret: bytes) -> bool:
        """Return whether this secret may end the game on time now.

        Time is called only between hands, so that nobody can stop a hand that is going badly, and
        only once a hand has scored.
        """
        has_scored = any(result.hand.auction.bidder is not None for result in self.game.results)
        is_the_secret = time_limit_of(secret) == self.terms.time_limit
        return self.is_between_hands and has_scored and is_the_secret

    def take_back_objection(self, step: int) -> str:
        """Return why the move at this step cannot be taken back even if all agree, or ""."""
        if self.terms.rated:
            return FINAL_WHEN_RATED
        if self.ending or self.deal is None:
            return "No hand is in play."
        if objection := self.deal.take_back_objection(step):
            return objection
        if self.deal.action_at(step)[0] not in self.roster.humans:
            return "Only a person's move can be taken back."
        return ""

    def take_back_subject(self, step: int) -> bytes:
        """Return the digest that people sign to allow the move at this step to be taken back.

        The asker's next move changes the digest, as does any take-back, so a consent serves once.
        """
        deal = self.deal
        assert deal is not None
        asker = deal.action_at(step)[0]
        latest = max(
            checkpoint.step for checkpoint in deal.checkpoints if checkpoint.hand.turn == asker
        )
        commitments = [commit.commitment for commit in deal.commits]
        return digest("take-back", self.table_id, step, latest, len(deal.taken_back), *commitments)

    def _check_consents(self, take_back: TakeBack) -> None:
        if objection := self.take_back_objection(take_back.step):
            raise IllegalActionError(objection)
        subject = self.take_back_subject(take_back.step)
        keys = [self.roster.players[seat].key for seat in self.roster.humans]
        has_all_consents = len(take_back.consents) == len(keys) and all(
            is_signed(key, consent, "take-back", subject)
            for key, consent in zip(keys, take_back.consents, strict=True)
        )
        if not has_all_consents:
            raise IllegalActionError("A take-back needs the consent of every seated person.")

    def _awaits_client(self, seat: int) -> bool:
        """Return whether this seat's client must write next, for itself or for a bot."""
        return seat in map(self.roster.runner_of, self.authors)

    def _may_vote(self, seat: int, motion: Motion | None) -> bool:
        if self.terms.rated or seat not in self.roster.humans:
            return False
        if motion is None:
            return True
        if motion.newcomer and (motion.end or not self.roster.may_sit(motion.newcomer)):
            return False
        return seat != motion.against and self._awaits_client(motion.against)

    def after(self, statements: Sequence[Statement]) -> "TableState":
        """Return the state after an ordinary step: a checked entry from each author, by seat."""
        if self.deal is None:
            nonces = [
                statement.body.nonce
                for statement in statements
                if isinstance(statement.body, Nonce)
            ]
            return self._with_dealer_drawn(*nonces)._with_new_deal(0)
        moves = []
        for statement in statements:
            if not isinstance(statement.body, DealBody):
                return self._after_interruption(statements)
            moves.append(PublishedBody(statement.entry.step, statement.entry.seat, statement.body))
        return replace(self, deal=self.deal.after(moves))

    def _after_interruption(self, statements: Sequence[Statement]) -> "TableState":
        """Return the state after a step in which a seat resigned, called time or handed over."""
        roster = self.roster
        for statement in statements:
            step = statement.entry.step
            seat = statement.entry.seat
            body = statement.body
            if isinstance(body, Resign):
                return self.lost_by(seat, step, "resigned", "resigned")
            if isinstance(body, TimeUp):
                winner = _leader(dict(enumerate(self.game.scores)))
                return replace(self, ending=Ending("timed", winner, None, step, "Time was called."))
            # Two players may each have handed a seat to the other; the first stands.
            if isinstance(body, HandOver) and roster.may_hand_over(seat, body.to):
                roster = roster.with_player(seat, body.to)
        return replace(self, roster=roster)

    def audited(self, finding: Transcript | ProvenFault) -> "TableState":
        """Return the state after the deal's audit: the hand is scored, or a cheat has lost."""
        deal = self.deal
        assert deal is not None
        if isinstance(finding, ProvenFault):
            return self.caught(finding)
        game = self.game.after(deal.hand)
        result = game.results[-1]
        played = PastHand(deal.number, deal.hand, self.roster, finding, result, deal.taken_back)
        state = replace(self, game=game, past=(*self.past, played))
        if game.winner is None:
            return state._with_new_deal(deal.number + 1)
        return replace(state, ending=Ending("won", game.winner))

    def after_motion(self, motion: Motion, step: int) -> "TableState":
        """Return the state after a motion has carried at this step."""
        if motion.end:
            offence = "kept the table waiting, and the others voted to end the game"
            return self.lost_by(motion.against, step, "voted", offence)
        state = replace(self, roster=self.roster.after_vote(motion.against, motion.newcomer))
        if self.deal is None:
            return state._with_dealer_drawn()._with_new_deal(0)
        if self.deal.stage == "commit":
            return state
        void = PastHand(self.deal.number, self.deal.hand, self.roster)
        return replace(state, past=(*self.past, void))._with_new_deal(self.deal.number + 1)

    def caught(self, fault: ProvenFault) -> "TableState":
        """Return the state in which a cheat has lost the game.

        A bot's cheating is blamed on whoever runs it, who might be its opponent.
        """
        runner = self.roster.runner_of(fault.seat)
        through = "" if runner == fault.seat else f", through the bot {self.names[fault.seat]},"
        return self.lost_by(runner, fault.step, "cheated", fault.offence, through)

    def forked(self, fault: ProvenFault) -> "TableState":
        """Return the state in which a seat has lost by signing two entries for one step.

        The cheat could pick any earlier step, and so the score at which the game stops. With more
        than two sides, nobody wins.
        """
        state = self.caught(fault)
        assert state.ending is not None
        winner = state.ending.winner if self.terms.rules.sides == 2 else None
        return replace(state, ending=replace(state.ending, winner=winner))

    def lost_by(
        self, seat: int, step: int, kind: EndingKind, offence: str, through: str = ""
    ) -> "TableState":
        """Return the state in which this seat has lost the game for its side.

        The ending's reason is the seat's name, then `through`, then `offence`.
        """
        scores = dict(enumerate(self.game.scores))
        del scores[self.terms.rules.side_of(seat)]
        reason = f"{self.names[seat]}{through} {offence}."
        return replace(self, ending=Ending(kind, _leader(scores), seat, step, reason))

    def _with_dealer_drawn(self, *nonces: bytes) -> "TableState":
        rules = self.terms.rules
        draw = int.from_bytes(digest("dealer", self.table_id, *nonces))
        return replace(self, game=Game.start(rules, draw % rules.players))

    def _with_new_deal(self, number: int) -> "TableState":
        terms = self.terms
        deal = Deal.start(terms.rules, self.game.dealer, self.table_id, number, terms.open_hands)
        return replace(self, deal=deal)


def _leader(scores: dict[int, int]) -> int | None:
    """Return the side with the highest score, or None if there is a tie."""
    best = [side for side, score in scores.items() if score == max(scores.values())]
    return best[0] if len(best) == 1 else None
