"""A table between two steps of its log: whom it awaits, what they may say, and what follows."""

from collections.abc import Sequence
from typing import Final, Literal

from msgspec import Struct
from msgspec.structs import replace

from pitchnet.actions import Action
from pitchnet.deal.audit import ProvenFault
from pitchnet.deal.public import Deal
from pitchnet.deal.steps import DealBody, PublishedBody, TakeBack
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
    kind: EndingKind
    winner: int | None
    """A side. When a seat loses the game it is the best of the others, or None if they tie."""
    seat: int | None = None
    """Who lost the game for their side, unless it was won at cards."""
    step: int | None = None
    reason: str = ""
    """A sentence that says what that seat did."""


class PastHand(Struct, frozen=True):
    number: int
    hand: Hand
    roster: Roster
    transcript: Transcript | None = None
    result: HandResult | None = None
    """This and the transcript are there for an audited hand, and None for a void one."""
    taken_back: tuple[tuple[int, Action], ...] = ()
    """(seat, action) for each take-back. The hand and the transcript have only what stood."""


class TableState(Struct, frozen=True):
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
        terms = opening.terms
        return cls(table_id, terms, Roster.start(opening.players), Game.start(terms.rules, 0))

    @property
    def names(self) -> tuple[str, ...]:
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
        return self.deal is not None and self.deal.stage == "commit"

    def key_of(self, seat: int) -> bytes | None:
        if seat == REFEREE:
            return self.terms.referee
        return self.roster.players[seat].key if seat < len(self.roster.players) else None

    def check(self, seat: int, body: Body) -> None:
        """Raise a `PitchError` unless this seat may say this at the next step."""
        if self.ending:
            raise IllegalActionError("The game is over.")
        if self.deal and isinstance(body, DealBody) and seat in self.deal.authors:
            self.deal.check(seat, body)
            return self._check_consents(body) if isinstance(body, TakeBack) else None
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
        return None

    def may_call_time(self, secret: bytes) -> bool:
        """Only after a hand, so that nobody can stop one that is going badly."""
        has_scored = any(result.hand.auction.bidder is not None for result in self.game.results)
        is_the_secret = time_limit_of(secret) == self.terms.time_limit
        return self.is_between_hands and has_scored and is_the_secret

    def take_back_objection(self, step: int) -> str:
        """Say why no consents could take back the move at this step, or return ""."""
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
        """Return what a consent signs. The asker's next move changes it, as does any take-back."""
        deal = self.deal
        assert deal is not None
        asker = deal.action_at(step)[0]
        latest = max(point.step for point in deal.checkpoints if point.hand.turn == asker)
        commitments = [commit.commitment for commit in deal.commits]
        return digest("take-back", self.table_id, step, latest, len(deal.taken_back), *commitments)

    def _check_consents(self, take_back: TakeBack) -> None:
        if objection := self.take_back_objection(take_back.step):
            raise IllegalActionError(objection)
        subject = self.take_back_subject(take_back.step)
        keys = [self.roster.players[seat].key for seat in self.roster.humans]
        if len(take_back.consents) != len(keys) or not all(
            is_signed(key, consent, "take-back", subject)
            for key, consent in zip(keys, take_back.consents, strict=True)
        ):
            raise IllegalActionError("A take-back needs the consent of every seated person.")

    def _awaits_client(self, seat: int) -> bool:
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
        """Fold an ordinary step: one checked entry from each of the `authors`, in seat order."""
        if self.deal is None:
            nonces = [said.body.nonce for said in statements if isinstance(said.body, Nonce)]
            return self._with_dealer_drawn(*nonces)._dealing(0)
        moves = []
        for said in statements:
            if not isinstance(said.body, DealBody):
                return self._interrupted(statements)
            moves.append(PublishedBody(said.entry.step, said.entry.seat, said.body))
        return replace(self, deal=self.deal.after(moves))

    def _interrupted(self, statements: Sequence[Statement]) -> "TableState":
        roster = self.roster
        for said in statements:
            step, seat, body = said.entry.step, said.entry.seat, said.body
            if isinstance(body, Resign):
                return self.lost_by(seat, step, "resigned", "resigned")
            if isinstance(body, TimeUp):
                winner = _leader(dict(enumerate(self.game.scores)))
                return replace(self, ending=Ending("timed", winner, None, step, "Time was called."))
            # Two players may each have handed a seat to the other; the first stands.
            if isinstance(body, HandOver) and roster.may_hand_over(seat, body.to):
                roster = roster.with_player(seat, body.to)
        return replace(self, roster=roster)

    def audited(self, found: Transcript | ProvenFault) -> "TableState":
        deal = self.deal
        assert deal is not None
        if isinstance(found, ProvenFault):
            return self.caught(found)
        game = self.game.after(deal.hand)
        result = game.results[-1]
        played = PastHand(deal.number, deal.hand, self.roster, found, result, deal.taken_back)
        state = replace(self, game=game, past=(*self.past, played))
        if game.winner is None:
            return state._dealing(deal.number + 1)
        return replace(state, ending=Ending("won", game.winner))

    def after_motion(self, motion: Motion, step: int) -> "TableState":
        if motion.end:
            deed = "kept the table waiting, and the others voted to end the game"
            return self.lost_by(motion.against, step, "voted", deed)
        state = replace(self, roster=self.roster.after_vote(motion.against, motion.newcomer))
        if self.deal is None:
            return state._with_dealer_drawn()._dealing(0)
        if self.deal.stage == "commit":
            return state
        void = PastHand(self.deal.number, self.deal.hand, self.roster)
        return replace(state, past=(*self.past, void))._dealing(self.deal.number + 1)

    def caught(self, fault: ProvenFault) -> "TableState":
        """A bot's misdeed is that of whoever runs it, who might be its opponent."""
        runner = self.roster.runner_of(fault.seat)
        through = "" if runner == fault.seat else f", through the bot {self.names[fault.seat]},"
        return self.lost_by(runner, fault.step, "cheated", fault.deed, through)

    def forked(self, fault: ProvenFault) -> "TableState":
        """A seat can contradict any earlier step, so the score there must not pick a winner."""
        state = self.caught(fault)
        assert state.ending is not None
        winner = state.ending.winner if self.terms.rules.sides == 2 else None
        return replace(state, ending=replace(state.ending, winner=winner))

    def lost_by(
        self, seat: int, step: int, kind: EndingKind, deed: str, aside: str = ""
    ) -> "TableState":
        scores = dict(enumerate(self.game.scores))
        del scores[self.terms.rules.side_of(seat)]
        reason = f"{self.names[seat]}{aside} {deed}."
        return replace(self, ending=Ending(kind, _leader(scores), seat, step, reason))

    def _with_dealer_drawn(self, *nonces: bytes) -> "TableState":
        rules = self.terms.rules
        lot = int.from_bytes(digest("dealer", self.table_id, *nonces))
        return replace(self, game=Game.start(rules, lot % rules.players))

    def _dealing(self, number: int) -> "TableState":
        rules, open_hands = self.terms.rules, self.terms.open_hands
        deal = Deal.start(rules, self.game.dealer, self.table_id, number, open_hands)
        return replace(self, deal=deal)


def _leader(scores: dict[int, int]) -> int | None:
    best = [side for side, score in scores.items() if score == max(scores.values())]
    return best[0] if len(best) == 1 else None
