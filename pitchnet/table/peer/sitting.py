"""A client at a table whose game has started: the last of `Table`'s three states.

`Sitting` owns the log and the parts that work on it. It passes each message to the part that it
concerns, runs the parts in order, and gathers their state into a `Snapshot`.
"""

from collections.abc import Iterable
from typing import Final

from pitchnet.deal.holder import open_hands
from pitchnet.engine import Cards
from pitchnet.errors import IllegalActionError
from pitchnet.table.log.entries import Motion
from pitchnet.table.log.log import Log
from pitchnet.table.peer import messages, notes
from pitchnet.table.peer.absences import Absences
from pitchnet.table.peer.hints import Hints
from pitchnet.table.peer.latecomers import Latecomers
from pitchnet.table.peer.log_sync import LogSync
from pitchnet.table.peer.mailbox import Mailbox
from pitchnet.table.peer.own_moves import OwnMoves
from pitchnet.table.peer.peer_state import PeerState
from pitchnet.table.peer.rate_limit import RateLimiter
from pitchnet.table.peer.restart_wait import RestartWait
from pitchnet.table.peer.seat_request import KNOCK_SECONDS, SeatRequest
from pitchnet.table.peer.signer import Signer
from pitchnet.table.peer.snapshot import Snapshot, Wait, seat_infos
from pitchnet.table.peer.take_back import TakeBacks

_SPECTATOR_KNOCK_SECONDS: Final = 30.0
_OUTDATED_COPY: Final = (
    "This copy of the game was saved by an earlier pitchnet before the hand in play was dealt, so "
    "it cannot open your cards. Resume from the newest copy, or let the others vote on your seat."
)


class Sitting(PeerState):
    """One client's part in a game that has started, as a player or as a spectator."""

    def __init__(
        self,
        mailbox: Mailbox,
        request: SeatRequest,
        start: messages.Start,
        nonce: bytes,
        secret: bytes,
        *,
        restarted: bool,
    ) -> None:
        """Begin at the opening in `start`. `nonce` and `secret` are those in the journal.

        A client that has `restarted` signs nothing until it has seen the others' logs.
        """
        super().__init__(mailbox, request)
        self.log = Log(start.opening, request.me.key)
        self.sync = LogSync(mailbox, self.log)
        """Keeps this log and the others' the same."""
        self.sync.meet(request.me)
        self.signer = Signer(mailbox, self.log, self.sync, request.me, nonce, secret)
        """Signs this client's entries."""
        self._restart_wait = RestartWait(mailbox, self.log, self.sync, restarted=restarted)
        self._take_backs = TakeBacks(mailbox, self.log, self.sync)
        self.moves = OwnMoves(
            mailbox, self.log, self.sync, self.signer, self._restart_wait, self._take_backs
        )
        """Offers, plays and reverses the moves that this client chooses."""
        self._hints = Hints(mailbox, self.log, self.sync)
        self._latecomers = Latecomers(mailbox, self.log, self.sync, start)
        self._absences = Absences(mailbox, self.log, self.sync)
        self._start = start
        self._restarted = restarted
        self._relay_limit = RateLimiter(burst=20, per_second=4)
        self._peeking = False
        self._last_head = self.log.head
        """The step that was open at the end of the last `advance`."""

    # How it begins

    def announce_start(self, unseated: Iterable[bytes]) -> None:
        """Send the opening, as its creator, to the players and to those who stay to watch."""
        self.sync.admitted = set(unseated)
        self._mailbox.send_letter(self.sync.audience, self._start)

    def catch_up(self, sender: bytes) -> None:
        """Compare logs with the peer that sent the opening, and after a restart with everyone."""
        self.sync.send_have({sender, *self.sync.audience} if self._restarted else [sender])

    def restore(self, note: notes.GameNote) -> None:
        """Replay one note of the journal."""
        match note:
            case notes.SeedNote(commitment, seed):
                self.signer.seeds[commitment] = seed
            case notes.EntryNote(entry):
                self.log.add(entry)
            case notes.UndoNote(step):
                self.log.take_back(step)

    # Work and time

    def advance(self) -> None:
        """Do what follows from the last input, a slice at a time so that a screen stays quick."""
        self._restart_wait.update()
        self.busy = self._advance_log()
        if self.signer.seat is None:
            self.signer.giving_up_seat = False
            self.signer.resigning = False
        else:
            self._request.sitting_down = False
        self.sync.flush()
        if self.log.head is not self._last_head:
            self._last_head = self.log.head
            self._absences.start_step()
            if self.log.state.ending:
                self.sync.send_have(self.sync.audience)
        self._absences.update()
        self._take_backs.update_holds()
        self._latecomers.update(seat_is_away=self._absences.is_anyone_away)

    def _advance_log(self) -> bool:
        """Sign what is due, and do a slice of any mask or audit. Return whether more may follow."""
        head = self.log.head
        may_sign = self.moves.may_sign
        if may_sign:
            self.signer.release_voters()
        # The last seed is sent on before the audit starts, so that the others need not wait.
        if head.audit and head is self._last_head:
            self.log.advance_audit()
        is_preparing = may_sign and self.signer.prepare_mask()
        if may_sign and not is_preparing:
            self.signer.do_duties(self._latecomers.successors(), self._take_backs.agreed())
        return is_preparing or self.log.head is not head or head.audit is not None

    @property
    def wake_at(self) -> float:
        """When, by the clock, there is next something to do."""
        if self.busy:
            return self._mailbox.clock()
        times = [self.sync.wake_at, self._restart_wait.ends_at, self._take_backs.hold_ends_at]
        if self.signer.seat is None:
            times.append(self._request.knock_at)
        return min(times)

    def wake(self) -> None:
        super().wake()
        if self._mailbox.clock() >= self.sync.wake_at:
            self.repeat()

    def knock(self) -> None:
        """Knock if this client has no seat. A spectator knocks less often."""
        pause = KNOCK_SECONDS if self._request.wants_seat else _SPECTATOR_KNOCK_SECONDS
        self._request.schedule_knock(pause)
        if self.signer.seat is None:
            self._request.knock()

    def repeat(self) -> None:
        self.sync.wake()
        self._take_backs.repeat()
        self._hints.repeat()

    # What arrives

    def update_presence(self, was_present: frozenset[bytes]) -> None:
        self.sync.update_presence(was_present)

    def receive_entries(self, sender: bytes, entries: messages.Entries) -> None:
        self.sync.receive_entries(sender, entries)

    def receive_knock(self, knock: messages.Knock) -> None:
        """Answer a spectator, a returning player or a newcomer who wants a seat."""
        key = knock.player.key
        # A client with no seat answers only a key that has one. Someone who was voted into a seat
        # may reach nobody but the player who lost it.
        if self.signer.seat is None and self.log.state.roster.seat_of(key) is None:
            return
        # Whoever knocks has no seat, and may have changed their mind about leaving.
        self._absences.leaving.pop(key, None)
        self._latecomers.receive_knock(knock, seat_is_away=self._absences.is_anyone_away)

    def receive_relayed(
        self, sender: bytes, letter: messages.Letter, message: messages.RelayedMessage
    ) -> None:
        """Take the message, and as the host pass it on, since two guests may have no other link."""
        if isinstance(message, messages.TakeBackAnswer):
            is_valid = self._take_backs.receive(letter.key, message)
        else:
            is_valid = self._hints.receive(letter.key, message)
        should_relay = is_valid and sender == letter.key and self.sync.hosting
        if should_relay and self._relay_limit.allows(sender, self._mailbox.clock()):
            self._mailbox.send(self.sync.audience - {sender}, letter)

    def receive_message(self, sender: bytes, message: messages.TableMessage) -> None:
        """Pass a message to the part that it concerns."""
        ever_seated = self.log.state.roster.ever_seated
        me = self._request.me
        match message:
            case messages.Have():
                self.sync.receive_have(sender, message)
                self._restart_wait.receive_have(sender, message)
            case messages.Fetch():
                self.sync.receive_fetch(sender, message)
            case messages.Leaving(table_id) if table_id == self.log.table_id:
                if sender in ever_seated:
                    self._absences.leaving[sender] = message
            case messages.Refusal(commitment) if commitment == me.commitment:
                if me.key not in ever_seated and sender in ever_seated:
                    self._request.obey(message)

    # What the player does

    def answer_summons(self) -> None:
        """Stop waiting for the others' logs after a restart, because the referee has called."""
        self._restart_wait.end()

    def announce_hint(self) -> None:
        """Tell the table that this player takes a hint."""
        self._hints.announce()

    def vote(self, motion: Motion | None) -> None:
        """Back a motion against a seat that is overdue, or with None vote to wait."""
        if motion and not self._may_vote_against(motion.against):
            raise IllegalActionError("The table has not waited long enough for that player.")
        self.moves.check_may_sign()
        self.signer.vote(motion)

    def _may_vote_against(self, seat: int) -> bool:
        vote_at = next((wait.vote_at for wait in self._waits() if wait.seat == seat), None)
        return vote_at is not None and self._mailbox.clock() >= vote_at

    def resign(self) -> None:
        """Resign at this player's next turn."""
        self.signer.resigning = True

    def call_time(self, secret: bytes) -> None:
        """End the game between hands, if this is the secret behind its time limit."""
        self.signer.time_limit_secret = secret

    def give_up_seat(self) -> None:
        """Hand the seat to a bot before the next deal, and stop asking for one."""
        state = self.log.state
        if state.terms.rated or len(state.roster.clients) < 2:
            raise IllegalActionError("A bot takes a seat only at a friendly table with others.")
        self.signer.giving_up_seat = True
        self._request.wants_seat = False

    def ask_for_seat(self) -> None:
        self.signer.giving_up_seat = False
        super().ask_for_seat()

    def announce_leaving(self, *, after_hand: bool) -> None:
        """Tell the table that this player is going for good, now or after the hand."""
        leaving = messages.Leaving(self.log.table_id, after_hand)
        self._absences.leaving[self._request.me.key] = leaving
        self._mailbox.send_letter(self.sync.audience, leaving)

    def peek(self, on: bool) -> None:
        """Show or hide the bots' cards in a practice game."""
        if not self.moves.is_practice:
            raise IllegalActionError("Only a practice game lets you look at other hands.")
        self._peeking = on

    # What the player sees

    def snapshot(self) -> Snapshot:
        """Return the game as this client sees it."""
        head = self.log.head
        state = head.state
        deal = state.deal
        roster = state.roster
        seat = self.signer.seat
        own_key = self._request.me.key
        has_seeds = self.signer.has_seeds()
        if not (has_seeds or self._restart_wait.active or state.ending):
            return Snapshot(stage="refused", refusal=_OUTDATED_COPY)
        is_dealt = self._has_hand_to_show()
        view = self.signer.view(seat) if is_dealt and has_seeds and seat is not None else None
        turn = None if self.busy else self.moves.turn(view)  # While busy it may yet challenge.
        is_own_turn = turn is not None and turn.view.seat == seat
        last_choice = self.moves.last_choice()
        leavers = self._absences.leaving_seats()
        return Snapshot(
            stage="over" if state.ending else "playing",
            terms=state.terms,
            seats=seat_infos(roster.players, self._absences.away_since),
            me=seat,
            host=self.sync.reach.host,
            table_id=self.log.table_id,
            game=state.game,
            past=state.past,
            deal_number=deal.number if deal else 0,
            deal_stage=deal.stage if deal else None,
            challenged=deal is not None and bool(deal.seeds) and deal.hand.phase != "over",
            hand=deal.hand if deal and is_dealt else None,
            view=view,
            open_cards=self._open_cards() if is_dealt else None,
            turn=turn if is_own_turn else None,
            bot_turn=None if is_own_turn else turn,
            awaited=head.awaited,
            waits=self._waits(),
            proposals=tuple(head.ballots.proposals()),
            take_backs=self._take_backs.requests(),
            taken_back=deal.taken_back if deal else (),
            take_back_objection=self.moves.take_back_objection(last_choice),
            hints=self._hints.taken(),
            awaiting_logs=self._restart_wait.awaited(),
            awaiting_logs_until=self._restart_wait.ends_at,
            newcomers=self._latecomers.newcomers,
            watchers=len(self.sync.admitted - roster.ever_seated),
            practice=self.moves.is_practice,
            can_undo=last_choice is not None and self.moves.may_undo,
            resigning=self.signer.resigning,
            giving_up_seat=self.signer.giving_up_seat,
            may_sit=self._may_sit(),
            orphans=self.sync.reach.orphans,
            owed_seat=roster.owed.index(own_key) if own_key in roster.owed else None,
            ending=state.ending,
            unsettled=self.sync.unsettled_seats() if state.ending else (),
            leaving=tuple(leavers),
            handing_over=tuple(leaver for leaver in leavers if leavers[leaver].after_hand),
        )

    def _has_hand_to_show(self) -> bool:
        """Return whether the deal under way has cards, and its audit has not yet finished."""
        head = self.log.head
        deal = head.state.deal
        if deal is None or not deal.shares:
            return False
        return deal.stage != "audit" or head.audit is not None

    def _waits(self) -> tuple[Wait, ...]:
        earliest_vote = self._restart_wait.ends_at if self._restart_wait.active else 0.0
        return self._absences.waits(self.signer.seat, earliest_vote)

    def _open_cards(self) -> tuple[Cards, ...] | None:
        """Return what every seat holds, if hands are open or the player is peeking."""
        state = self.log.state
        if state.deal and state.terms.open_hands:
            return open_hands(state.deal)
        if self._peeking and self.moves.is_practice:
            views = map(self.signer.view, range(state.terms.rules.players))
            return tuple(view.cards if view else () for view in views)
        return None

    def _may_sit(self) -> bool:
        """Return whether this client has no seat, and would be given a bot's if it asked."""
        state = self.log.state
        roster = state.roster
        me = self._request.me
        if not roster.may_sit(me) or state.terms.rated or state.ending:
            return False
        return bool(roster.bots) and me.key in self._mailbox.party | roster.ever_seated
