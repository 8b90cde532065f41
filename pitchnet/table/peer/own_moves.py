"""The moves that one client chooses in a game: when it has a turn, and how a move is reversed.

A move is reversed in one of two ways. In a practice game an *undo* makes the log forget it. In any
other game a *take-back* needs every person's consent, and is an entry of its own.
"""

from math import inf

from pitchnet.actions import Action
from pitchnet.engine import View
from pitchnet.errors import IllegalActionError
from pitchnet.table.log.log import Log
from pitchnet.table.log.state import FINAL_WHEN_RATED
from pitchnet.table.peer.log_sync import LogSync
from pitchnet.table.peer.mailbox import Mailbox
from pitchnet.table.peer.notes import UndoNote
from pitchnet.table.peer.restart_wait import RestartWait
from pitchnet.table.peer.signer import Signer
from pitchnet.table.peer.snapshot import Turn
from pitchnet.table.peer.take_back import TakeBacks


class OwnMoves:
    """Offers this client's turns, and plays or reverses its moves.

    What is not allowed raises `IllegalActionError`, with the reason.
    """

    def __init__(
        self,
        mailbox: Mailbox,
        log: Log,
        sync: LogSync,
        signer: Signer,
        restart_wait: RestartWait,
        take_backs: TakeBacks,
    ) -> None:
        self._mailbox = mailbox
        self._log = log
        self._sync = sync
        self._signer = signer
        self._restart_wait = restart_wait
        self._take_backs = take_backs

    @property
    def may_sign(self) -> bool:
        """Whether this client has caught up after any restart, and can open its own cards."""
        return not self._restart_wait.active and self._signer.has_seeds()

    def check_may_sign(self) -> None:
        if not self.may_sign:
            raise IllegalActionError("Your game is still being checked against the others'.")

    def turn(self, own_view: View | None) -> Turn | None:
        """Return the choice that this client owes now, for its own seat or a bot's.

        `own_view` is the view from the player's own seat, which the caller has already worked out.
        """
        seat = self._signer.seat_on_turn() if self.may_sign else None
        if seat is None:
            return None
        view = own_view if seat == self._signer.seat else self._signer.view(seat)
        if view is None:
            return None
        is_automatic = seat not in self._log.state.roster.humans or view.forced is not None
        if is_automatic and self._take_backs.hold_ends_at < inf:
            return None
        return Turn(view, self._log.head.after)

    def act(self, token: bytes, action: Action) -> None:
        """Play an action, if the `Turn` with this token is still the one that is due."""
        if token != self._log.head.after:
            raise IllegalActionError("That turn has passed.")
        self.check_may_sign()
        self._signer.act(action)

    def last_choice(self) -> int | None:
        """Return the step of the player's last move in this hand that was not forced."""
        seat = self._signer.seat
        state = self._log.state
        if seat is None or state.ending or state.deal is None or not self.may_sign:
            return None
        for checkpoint in reversed(state.deal.checkpoints):
            deal = self._log.steps[checkpoint.step].state.deal
            if deal and checkpoint.hand.turn == seat:
                view = self._signer.holder(deal, seat).view(deal, state.game.scores)
                if view.forced is None:
                    return checkpoint.step
        return None

    @property
    def is_practice(self) -> bool:
        """Whether the player is alone with bots, with nobody of the party looking on."""
        is_alone = self._log.state.roster.ever_seated == {self._mailbox.identity.key}
        return is_alone and self._sync.admitted.isdisjoint(self._mailbox.party)

    @property
    def may_undo(self) -> bool:
        """Whether the log may simply forget a move. A spectator's log could not follow that."""
        return self.is_practice and not self._sync.admitted

    def undo(self) -> None:
        """Return a practice game to the player's `last_choice`."""
        step = self.last_choice() if self.may_undo else None
        if step is None:
            raise IllegalActionError("There is no move to undo.")
        self._log.take_back(step)
        self._mailbox.note(UndoNote(step))

    def ask_to_take_back(self) -> None:
        """Ask the other people to let the player's `last_choice` be taken back."""
        step = self.last_choice()
        if objection := self.take_back_objection(step):
            raise IllegalActionError(objection)
        seat = self._signer.seat
        assert step is not None and seat is not None
        self._take_backs.ask(seat, step)

    def take_back_objection(self, last_choice: int | None) -> str:
        """Return why the player may not ask to take back the move at that step, or ""."""
        state = self._log.state
        if state.terms.rated:
            return FINAL_WHEN_RATED
        if last_choice is None:
            return "You have chosen no move in this hand."
        for request in self._take_backs.requests():
            if request.seat == self._signer.seat:
                return "That move stands." if request.refusers else "You have asked already."
        if objection := state.take_back_objection(last_choice):
            return objection
        if self._take_backs.absent(state.roster.humans):
            return "No move can be taken back while a player is away."
        return ""

    def answer_take_back(self, *, agrees: bool) -> None:
        """Allow or refuse a request for a take-back. See `TakeBacks.answer`."""
        seat = self._signer.seat
        if seat is None:
            raise IllegalActionError("You have no seat.")
        self._take_backs.answer(seat, agrees=agrees)
