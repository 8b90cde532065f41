"""A client at a table whose game has started: it joins the log, the sync and the signer."""

from math import inf
from typing import Final

from pitchnet.deal.holder import open_hands
from pitchnet.engine import Cards, View
from pitchnet.errors import IllegalActionError
from pitchnet.table.log.entries import Motion
from pitchnet.table.log.log import Log
from pitchnet.table.log.opening import Player
from pitchnet.table.log.state import FINAL_WHEN_RATED
from pitchnet.table.peer.hints import Hints
from pitchnet.table.peer.latecomers import Latecomers
from pitchnet.table.peer.log_sync import LogSync
from pitchnet.table.peer.mailbox import Mailbox
from pitchnet.table.peer.messages import Knock, Leaving, Start
from pitchnet.table.peer.notes import Undone
from pitchnet.table.peer.restart import RestartWait
from pitchnet.table.peer.signer import Signer
from pitchnet.table.peer.snapshot import Snapshot, Turn, Wait, seat_infos
from pitchnet.table.peer.take_back import TakeBacks

_THINKING_GRACES: Final = 3
"""A player who is here and choosing a move gets this many times the grace."""
_OUTDATED_COPY: Final = (
    "This copy of the game was saved by an earlier pitchnet before the hand in play was dealt, so "
    "it cannot open your cards. Resume from the newest copy, or let the others vote on your seat."
)


class Sitting:
    """One client's part in a game that has started."""

    def __init__(
        self,
        mailbox: Mailbox,
        start: Start,
        me: Player,
        nonce: bytes,
        secret: bytes,
        *,
        restarted: bool,
    ) -> None:
        self._mailbox = mailbox
        self._me = me
        self.log = Log(start.opening, me.key)
        self.sync = LogSync(mailbox, self.log)
        self.sync.meet(me)
        self.signer = Signer(mailbox, self.log, self.sync, me, nonce, secret)
        self.restart_wait = RestartWait(mailbox, self.log, self.sync, restarted=restarted)
        self.take_backs = TakeBacks(mailbox, self.log, self.sync)
        self.hints = Hints(mailbox, self.log, self.sync)
        self._latecomers = Latecomers(mailbox, self.log, self.sync, start)
        self.busy = False
        """The last `advance` may have left work for the next."""
        self.peeking = False
        self.leaving: dict[bytes, Leaving] = {}
        """By key, the last word of each player who is leaving for good."""
        self._away_since: dict[bytes, float] = {}
        self._head = self.log.head
        self._head_since = mailbox.clock()

    @property
    def seat(self) -> int | None:
        return self.signer.own_seat(self.log.state.roster)

    @property
    def practice(self) -> bool:
        """Whether the player is alone with bots, with nobody of the party looking on."""
        has_company = not self.sync.admitted.isdisjoint(self._mailbox.party)
        return self.log.state.roster.ever_seated == {self._mailbox.identity.key} and not has_company

    @property
    def wake_at(self) -> float:
        return min(self.sync.wake_at, self.restart_wait.ends_at, self.take_backs.hold_ends_at)

    @property
    def _may_sign(self) -> bool:
        return not self.restart_wait.active and self.signer.has_seeds()

    def advance(self) -> None:
        """Do what follows from the last input, a slice at a time so that a screen stays quick."""
        head, signer = self.log.head, self.signer
        self.restart_wait.update()
        may_sign = self._may_sign
        if may_sign:
            signer.release_voters()
        if head.audit and head is self._head:  # The last seed is sent on before the audit starts.
            self.log.advance_audit()
        preparing = may_sign and signer.prepare_mask()
        if may_sign and not preparing:
            signer.do_duties(self._latecomers.successors(), self.take_backs.agreed())
        self.busy = preparing or self.log.head is not head or head.audit is not None
        if (signer.giving_up_seat or signer.resigning) and self.seat is None:
            signer.giving_up_seat = signer.resigning = False
        self.sync.flush()
        self._keep_time()
        self.take_backs.keep_time()
        self._latecomers.update(seat_is_away=bool(self._away_since))

    def repeat(self) -> None:
        """Say again whatever a lost frame may have kept from the others."""
        self.sync.wake()
        self.take_backs.repeat()
        self.hints.repeat()

    def _keep_time(self) -> None:
        if self.log.head is not self._head:
            self._head, self._head_since = self.log.head, self._mailbox.clock()
            if self._head.state.ending:
                self.sync.tell(self.sync.audience)
        if self.sync.reach.seats == self.log.state.roster.clients:
            self._away_since = {}
            return
        now, roster = self._mailbox.clock(), self.log.state.roster
        away = (roster.players[s].key for s in set(roster.clients) - self.sync.present_seats())
        self._away_since = {key: self._away_since.get(key, now) for key in away}

    def answers_knock_of(self, key: bytes) -> bool:
        """One who was voted a seat may reach nobody but the player who lost it."""
        return self.seat is not None or self.log.state.roster.seat_of(key) is not None

    def hear_knock(self, knock: Knock) -> None:
        # Whoever knocks has no seat, and may have changed their mind.
        self.leaving.pop(knock.player.key, None)
        self._latecomers.hear(knock, seat_is_away=bool(self._away_since))

    def waits(self) -> tuple[Wait, ...]:
        state, me = self.log.state, self.seat
        may_vote = me in state.roster.humans and self._mailbox.online and not state.terms.rated
        earliest_vote = self.restart_wait.ends_at if self.restart_wait.active else 0.0
        choosing = state.deal is not None and state.deal.stage == "act"
        waits = []
        for seat in sorted({state.roster.runner_of(seat) for seat in self.log.head.awaited} - {me}):
            away_since = self._away_since.get(state.roster.players[seat].key)
            since = self._head_since if away_since is None else away_since
            graces = _THINKING_GRACES if away_since is None and choosing else 1
            if away_since is not None and self._is_gone_for_good(seat):
                graces = 0
            overdue_at = since + graces * state.terms.grace_seconds
            vote_at = max(overdue_at, earliest_vote) if may_vote else None
            waits.append(Wait(seat, since, vote_at, overdue_at))
        return tuple(waits)

    def _is_gone_for_good(self, seat: int) -> bool:
        key = self.log.state.roster.players[seat].key
        has_gone = key in self.leaving or key in self._mailbox.barred
        return has_gone or seat in self.sync.reach.orphans

    def vote(self, motion: Motion | None) -> None:
        if motion and not any(
            wait.seat == motion.against and self._mailbox.clock() >= wait.vote_at
            for wait in self.waits()
            if wait.vote_at is not None
        ):
            raise IllegalActionError("The table has not waited long enough for that player.")
        self.check_caught_up()
        self.signer.vote(motion)

    def check_caught_up(self) -> None:
        if not self._may_sign:
            raise IllegalActionError("Your game is still being checked against the others'.")

    def ask_to_take_back(self) -> None:
        step = self._last_choice()
        if objection := self._take_back_objection(step):
            raise IllegalActionError(objection)
        assert step is not None and self.seat is not None
        self.take_backs.ask(self.seat, step)

    def _take_back_objection(self, last_choice: int | None) -> str:
        if self.log.state.terms.rated:
            return FINAL_WHEN_RATED
        if last_choice is None:
            return "You have chosen no move in this hand."
        for request in self.take_backs.requests():
            if request.seat == self.seat:
                return "That move stands." if request.refusers else "You have asked already."
        if objection := self.log.state.take_back_objection(last_choice):
            return objection
        is_someone_away = self.take_backs.absent(self.log.state.roster.humans)
        return "No move can be taken back while a player is away." if is_someone_away else ""

    def answer_take_back(self, *, agrees: bool) -> None:
        if self.seat is None:
            raise IllegalActionError("You have no seat.")
        self.take_backs.answer(self.seat, agrees=agrees)

    @property
    def _may_undo(self) -> bool:
        """Whether the log may simply forget a move. A spectator's could not follow that."""
        return self.practice and not self.sync.admitted

    def undo(self) -> None:
        step = self._last_choice() if self._may_undo else None
        if step is None:
            raise IllegalActionError("There is no move to undo.")
        self.log.take_back(step)
        self._mailbox.note(Undone(step))

    def _last_choice(self) -> int | None:
        """Return the step of the player's last move in this hand that was not forced."""
        seat, state = self.seat, self.log.state
        if seat is None or state.ending or state.deal is None or not self._may_sign:
            return None
        for checkpoint in reversed(state.deal.checkpoints):
            deal = self.log.steps[checkpoint.step].state.deal
            if deal and checkpoint.hand.turn == seat:
                view = self.signer.holder(deal, seat).view(deal, state.game.scores)
                if view.forced is None:
                    return checkpoint.step
        return None

    def _turn(self, own_view: View | None) -> Turn | None:
        """Return the choice that this client owes now, for its own seat or a bot's."""
        if self.busy or not self._may_sign:  # While busy it may yet challenge.
            return None
        seat = self.signer.seat_on_turn()
        if seat is None:
            return None
        view = own_view if seat == self.seat else self.signer.view(seat)
        if view is None:
            return None
        if self.take_backs.hold_ends_at < inf:
            is_person = seat in self.log.state.roster.humans
            if not is_person or view.forced is not None:
                return None
        return Turn(view, self.log.head.after)

    def _open_cards(self) -> tuple[Cards, ...] | None:
        state = self.log.state
        if state.deal and state.terms.open_hands:
            return open_hands(state.deal)
        if self.peeking and self.practice:
            views = map(self.signer.view, range(state.terms.rules.players))
            return tuple(view.cards if view else () for view in views)
        return None

    def _may_sit(self) -> bool:
        state, roster = self.log.state, self.log.state.roster
        if not roster.may_sit(self._me) or state.terms.rated or state.ending:
            return False
        return bool(roster.bots) and self._me.key in self._mailbox.party | roster.ever_seated

    def _unsettled(self) -> tuple[int, ...]:
        state, end = self.log.state, self.log.head.after
        heads = {**self.sync.heads, self._mailbox.identity.key: end}
        return tuple(
            s for s in state.roster.clients if heads.get(state.roster.players[s].key) != end
        )

    def snapshot(self) -> Snapshot:
        head, state, me = self.log.head, self.log.state, self.seat
        deal, roster, own_key = state.deal, state.roster, self._mailbox.identity.key
        dealt = (
            deal is not None and bool(deal.shares) and (deal.stage != "audit" or bool(head.audit))
        )
        has_seeds = self.signer.has_seeds()
        if not (has_seeds or self.restart_wait.active or state.ending):
            return Snapshot(stage="refused", refusal=_OUTDATED_COPY)
        view = self.signer.view(me) if dealt and has_seeds and me is not None else None
        turn = self._turn(view)
        is_own_turn = turn is not None and turn.view.seat == me
        last_choice = self._last_choice()
        leavers = {seat: self.leaving.get(roster.players[seat].key) for seat in roster.clients}
        return Snapshot(
            stage="over" if state.ending else "playing",
            terms=state.terms,
            seats=seat_infos(roster.players, self._away_since),
            me=me,
            host=self.sync.reach.host,
            table_id=self.log.table_id,
            game=state.game,
            past=state.past,
            deal_number=deal.number if deal else 0,
            deal_stage=deal.stage if deal else None,
            challenged=deal is not None and bool(deal.seeds) and deal.hand.phase != "over",
            hand=deal.hand if deal and dealt else None,
            view=view,
            open_cards=self._open_cards() if dealt else None,
            turn=turn if is_own_turn else None,
            bot_turn=None if is_own_turn else turn,
            awaited=head.awaited,
            waits=self.waits(),
            proposals=tuple(head.ballots.proposals()),
            take_backs=self.take_backs.requests(),
            taken_back=deal.taken_back if deal else (),
            take_back_objection=self._take_back_objection(last_choice),
            hints=self.hints.taken(),
            awaiting_logs=self.restart_wait.awaited(),
            awaiting_logs_until=self.restart_wait.ends_at,
            newcomers=self._latecomers.newcomers,
            watchers=len(self.sync.admitted - roster.ever_seated),
            practice=self.practice,
            can_undo=last_choice is not None and self._may_undo,
            resigning=self.signer.resigning,
            giving_up_seat=self.signer.giving_up_seat,
            may_sit=self._may_sit(),
            orphans=self.sync.reach.orphans,
            owed_seat=roster.owed.index(own_key) if own_key in roster.owed else None,
            ending=state.ending,
            unsettled=self._unsettled() if state.ending else (),
            leaving=tuple(seat for seat, word in leavers.items() if word),
            handing_over=tuple(seat for seat, word in leavers.items() if word and word.after_hand),
        )
