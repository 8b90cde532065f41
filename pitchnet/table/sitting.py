"""A client at a table whose game has started: it joins the log, the sync and the signer."""

from typing import Final

from pitchnet.deal.holder import open_hands
from pitchnet.engine import Cards
from pitchnet.errors import IllegalActionError
from pitchnet.table.entries import Motion
from pitchnet.table.log import Log
from pitchnet.table.log_sync import LogSync
from pitchnet.table.mailbox import Mailbox
from pitchnet.table.messages import Knock, RefusalReason, Seating, Start
from pitchnet.table.notes import Undone
from pitchnet.table.opening import Player
from pitchnet.table.signer import Signer
from pitchnet.table.snapshot import Snapshot, Turn, Wait, seat_infos
from pitchnet.table.waiting import MAX_WATCHERS

_THINKING_GRACES: Final = 3
"""A player who is here and choosing a move gets this many times the grace."""


class Sitting:
    def __init__(self, mailbox: Mailbox, start: Start, me: Player, nonce: bytes) -> None:
        self._mailbox = mailbox
        self._start = start
        self.log = Log(start.opening, me.key)
        self.sync = LogSync(mailbox, self.log)
        self.signer = Signer(mailbox, self.log, self.sync, me, nonce)
        self.busy = False
        """The last `advance` may have left work for the next."""
        self.peeking = False
        self.rematch: set[bytes] = set()
        self.leaving: set[bytes] = set()
        self._seat_seekers: dict[bytes, Player] = {}
        self._away_since: dict[bytes, float] = {}
        self._head = self.log.head
        self._head_since = mailbox.clock()

    @property
    def seat(self) -> int | None:
        return self.signer.own_seat(self.log.state.roster)

    @property
    def practice(self) -> bool:
        return self.log.state.roster.ever_seated == {self._mailbox.identity.key}

    def advance(self) -> None:
        """Do what follows from the last input, a slice at a time so that a screen stays quick."""
        if self._seat_seekers:
            self._forget_seekers()
        head, signer = self.log.head, self.signer
        signer.release_voters()
        if head.audit and head is self._head:  # The last seed is sent on before the audit starts.
            self.log.advance_audit()
        preparing = signer.prepare_mask()
        if not preparing:
            signer.do_duties(self._seat_seekers)
        self.busy = preparing or self.log.head is not head or head.audit is not None
        if (signer.giving_up_seat or signer.resigning) and self.seat is None:
            signer.giving_up_seat = signer.resigning = False
        self.sync.flush()
        self._keep_time()
        if self._seat_seekers:
            self._turn_away_newcomers()

    def _forget_seekers(self) -> None:
        self._seat_seekers = {
            key: player
            for key, player in self._seat_seekers.items()
            if key in self._mailbox.present and self.log.state.roster.may_sit(player)
        }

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
        key, opening = knock.player.key, self.log.opening
        self._seat_seekers.pop(key, None)
        self.leaving.discard(key)  # Whoever knocks has no seat, and may have changed their mind.
        if reason := self._objection(knock):
            if self.sync.hosting:
                self._mailbox.refuse(knock.player, reason)
            return
        self.sync.admitted.add(key)
        if not knock.watching:
            self._seat_seekers[key] = knock.player
        self._mailbox.write([key], Seating(opening.terms, opening.players, opening.creator))
        self._mailbox.write([key], self._start)
        self.sync.tell([key], ask=False)

    def _objection(self, knock: Knock) -> RefusalReason | None:
        roster, key = self.log.state.roster, knock.player.key
        if (seat := roster.seat_of(key)) is not None and not knock.watching:
            return None if roster.players[seat].runs(knock.player) else "no-journal"
        if key in roster.ever_seated:
            return None
        if len(self.sync.admitted - {key}) >= MAX_WATCHERS:
            return "full"
        if knock.watching:
            return None if self.log.state.terms.spectators else "no-spectators"
        return None if self._may_need_newcomer() else "started"

    def _may_need_newcomer(self) -> bool:
        state = self.log.state
        return bool(self._away_since) and not (state.terms.rated or state.ending)

    def _turn_away_newcomers(self) -> None:
        if self._may_need_newcomer():
            return
        for key in sorted(self._seat_seekers.keys() - self.log.state.roster.ever_seated):
            newcomer = self._seat_seekers.pop(key)
            self.sync.admitted.discard(key)
            # While a ballot is open, a vote that seats this newcomer may have carried elsewhere.
            if self.sync.hosting and not self.log.head.ballots.proposals():
                self._mailbox.refuse(newcomer, "started")

    def waits(self) -> tuple[Wait, ...]:
        state, me = self.log.state, self.seat
        may_vote = me in state.roster.humans and self._mailbox.online and not state.terms.rated
        choosing = state.deal is not None and state.deal.stage == "act"
        waits = []
        for seat in sorted({state.roster.runner_of(seat) for seat in self.log.head.awaited} - {me}):
            away_since = self._away_since.get(state.roster.players[seat].key)
            since = self._head_since if away_since is None else away_since
            graces = _THINKING_GRACES if away_since is None and choosing else 1
            if away_since is not None and state.roster.players[seat].key in self.leaving:
                graces = 0
            overdue_at = since + graces * state.terms.grace_seconds
            waits.append(Wait(seat, since, overdue_at if may_vote else None, overdue_at))
        return tuple(waits)

    def vote(self, motion: Motion | None) -> None:
        if motion and not any(
            wait.seat == motion.against and self._mailbox.clock() >= wait.vote_at
            for wait in self.waits()
            if wait.vote_at is not None
        ):
            raise IllegalActionError("The table has not waited long enough for that player.")
        self.signer.vote(motion)

    def undo(self) -> None:
        step = self._last_choice()
        if step is None:
            raise IllegalActionError("There is no move to undo.")
        self.log.take_back(step)
        self._mailbox.note(Undone(step))

    def _last_choice(self) -> int | None:
        """The step at which the player last had a choice in this hand of a practice game."""
        seat, state = self.seat, self.log.state
        if seat is None or not self.practice or state.ending or state.deal is None:
            return None
        if self.sync.admitted:
            return None  # A spectator's log could not follow.
        for move in reversed(state.deal.moves):
            deal = self.log.steps[move.step].state.deal
            if deal and deal.stage == "act" and move.seat == seat:
                view = self.signer.holder(deal, seat).view(deal, state.game.scores)
                if view.forced is None:
                    return move.step
        return None

    def _open_cards(self) -> tuple[Cards, ...] | None:
        state = self.log.state
        if state.deal and state.terms.open_hands:
            return open_hands(state.deal)
        if self.peeking and self.practice:
            views = map(self.signer.view, range(state.terms.rules.players))
            return tuple(view.cards if view else () for view in views)
        return None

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
        on_turn = None if self.busy else self.signer.seat_on_turn()  # It may yet challenge.
        view = self.signer.view(me) if dealt and me is not None else None
        turn_view = view if on_turn in (None, me) else self.signer.view(on_turn or 0)
        turn = Turn(turn_view, head.after) if on_turn is not None and turn_view else None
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
            turn=turn if on_turn == me else None,
            bot_turn=turn if on_turn != me else None,
            awaited=head.awaited,
            waits=self.waits(),
            proposals=tuple(head.ballots.proposals()),
            newcomers=tuple(self._seat_seekers.values()),
            watchers=len(self.sync.admitted - roster.ever_seated),
            practice=self.practice,
            can_undo=self._last_choice() is not None,
            resigning=self.signer.resigning,
            giving_up_seat=self.signer.giving_up_seat,
            owed_seat=roster.owed.index(own_key) if own_key in roster.owed else None,
            ending=state.ending,
            unsettled=self._unsettled() if state.ending else (),
            rematch=tuple(s for s in roster.clients if roster.players[s].key in self.rematch),
            leaving=tuple(s for s in roster.clients if roster.players[s].key in self.leaving),
        )
