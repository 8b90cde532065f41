"""Answering those who knock after the game has started.

A latecomer may be a spectator, a player coming back, or someone who wants a seat. A seat is to be
had from a bot between hands, or by a vote against a player who is away.
"""

from pitchnet.table.log.entries import HandOver
from pitchnet.table.log.log import Log
from pitchnet.table.log.opening import Player
from pitchnet.table.peer.log_sync import LogSync
from pitchnet.table.peer.mailbox import Mailbox
from pitchnet.table.peer.messages import Knock, RefusalReason, Seating, Start
from pitchnet.table.peer.waiting_room import MAX_WATCHERS


class Latecomers:
    """Answers knocks during a game, and remembers who wants a seat.

    `seat_is_away` says that some player is out of reach, so that a vote may need a newcomer.
    """

    def __init__(self, mailbox: Mailbox, log: Log, sync: LogSync, start: Start) -> None:
        self._mailbox = mailbox
        self._log = log
        self._sync = sync
        self._start = start
        self._seekers: dict[bytes, Knock] = {}
        """By key, the latest knock of everyone who wants a seat, in order of first asking."""

    @property
    def newcomers(self) -> tuple[Player, ...]:
        """The players whom a vote could seat."""
        return tuple(knock.player for knock in self._seekers.values())

    def receive_knock(self, knock: Knock, *, seat_is_away: bool) -> None:
        """Let the knocker follow the game and send it the opening, or else refuse it."""
        key = knock.player.key
        opening = self._log.opening
        reason = self._objection(knock, seat_is_away)
        earlier = self._seekers.get(key)
        # Asking for a bot's seat, or ceasing to, puts the knocker at the back of the queue.
        has_changed_request = earlier is not None and earlier.sitting_down != knock.sitting_down
        if reason or knock.watching or has_changed_request:
            self._seekers.pop(key, None)
        if reason:
            if self._sync.hosting:
                self._mailbox.refuse(knock.player, reason)
            return
        self._sync.admitted.add(key)
        if knock.or_watch:
            self._sync.meet(knock.player)
        if not knock.watching:
            self._seekers[key] = knock
        self._mailbox.send_letter([key], Seating(opening.terms, opening.players, opening.creator))
        self._mailbox.send_letter([key], self._start)
        self._sync.send_have([key], ask=False)

    def _objection(self, knock: Knock, seat_is_away: bool) -> RefusalReason | None:
        """Return why the knocker may not stay, or None if it may."""
        roster = self._log.state.roster
        key = knock.player.key
        seat = roster.seat_of(key)
        if seat is not None and not (knock.watching or knock.or_watch):
            return None if roster.players[seat].runs(knock.player) else "no-journal"
        if key in roster.ever_seated:
            return None
        if len(self._sync.admitted - {key}) >= MAX_WATCHERS:
            return "full"
        if self._follows_anyway(knock):
            return None
        if not knock.watching and self._may_need_newcomer(seat_is_away):
            return None
        return "no-spectators" if knock.watching or knock.or_watch else "started"

    def _follows_anyway(self, knock: Knock) -> bool:
        """Return whether the knocker both wants to follow the game without a seat, and may."""
        may_follow = self._log.state.terms.spectators or knock.player.key in self._mailbox.party
        return may_follow and (knock.watching or knock.or_watch)

    def _may_need_newcomer(self, seat_is_away: bool) -> bool:
        state = self._log.state
        return seat_is_away and not (state.terms.rated or state.ending)

    def update(self, *, seat_is_away: bool) -> None:
        """Forget whoever has gone or sat down, and turn away those whom no vote can seat now."""
        roster = self._log.state.roster
        for key, knock in list(self._seekers.items()):
            if key not in self._mailbox.present or not roster.may_sit(knock.player):
                del self._seekers[key]
            elif reason := self._objection(knock, seat_is_away):
                del self._seekers[key]
                self._sync.admitted.discard(key)
                # While a ballot is open, a vote that seats this one may have carried elsewhere.
                if self._sync.hosting and not self._log.head.ballots.proposals():
                    self._mailbox.refuse(knock.player, reason)

    def successors(self) -> dict[int, Player]:
        """Return, by seat, who is to have each bot's seat, if the table is between hands."""
        state = self._log.state
        if not self._seekers or not state.is_between_hands or state.terms.rated:
            return {}
        roster = state.roster
        seekers = {
            key: knock for key, knock in self._seekers.items() if roster.may_sit(knock.player)
        }
        takers = {}
        for seat, key in enumerate(roster.owed):
            if key is not None and key in seekers:
                takers[seat] = seekers.pop(key).player
        # A seat that is owed to nobody goes first, so that an absent player may find theirs free.
        free = [seat for seat in roster.bots if seat not in takers]
        free.sort(key=lambda seat: roster.owed[seat] is not None)
        askers = [
            knock.player
            for key, knock in seekers.items()
            if knock.sitting_down and key in self._mailbox.party | roster.ever_seated
        ]
        takers.update(zip(free, askers, strict=False))
        just_left = self._stood_up_for_this_deal()
        return {seat: player for seat, player in takers.items() if player.key not in just_left}

    def _stood_up_for_this_deal(self) -> set[bytes]:
        """Return the keys that have handed a seat over since the last hand.

        They sit this deal out, or they could stall the game by coming and going.
        """
        keys = set()
        for step in reversed(self._log.steps):
            if not step.state.is_between_hands:
                break
            roster = step.state.roster
            for seat in roster.clients:
                if isinstance(step.body_of(seat), HandOver):
                    keys.add(roster.players[seat].key)
        return keys
