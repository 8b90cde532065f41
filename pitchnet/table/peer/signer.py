"""Signing entries for this client's seats: its own, and those of the bots that it runs.

Apart from ballots, a client signs only where the log still awaits a seat. Its entries are in the
journal before they are sent, so after a crash they are in the log again, and it never signs two for
one step. Its seeds follow from one secret and the log, so any copy of the journal can open its
cards.
"""

from collections.abc import Mapping

from pitchnet.actions import Action
from pitchnet.deal.bodies import Mask, PublishedBody, Shares, TakeBack
from pitchnet.deal.holder import Holder
from pitchnet.deal.public import Deal
from pitchnet.engine import View
from pitchnet.errors import IllegalActionError
from pitchnet.identity import digest
from pitchnet.table.log.entries import (
    MAX_ROUNDS,
    Ballot,
    Body,
    Entry,
    HandOver,
    Motion,
    Nonce,
    Resign,
    TimeUp,
)
from pitchnet.table.log.log import Log, LogStep
from pitchnet.table.log.opening import Player, bot_of
from pitchnet.table.log.roster import Roster
from pitchnet.table.peer.log_sync import LogSync
from pitchnet.table.peer.mailbox import Mailbox


class Signer:
    """Makes every entry that this client adds to the log."""

    def __init__(
        self, mailbox: Mailbox, log: Log, sync: LogSync, me: Player, nonce: bytes, secret: bytes
    ) -> None:
        self._mailbox = mailbox
        self._log = log
        self._sync = sync
        self._me = me
        self._nonce = nonce
        self._secret = secret
        self.seeds: dict[bytes, bytes] = {}
        """The seeds derived so far, and any that an older journal holds, by commitment."""
        self._holders: dict[int, Holder] = {}
        self.time_limit_secret: bytes | None = None
        """The club's secret, once time is up. It is signed at the first step that allows it."""
        self.resigning = False
        """Whether to resign at the player's next turn."""
        self.giving_up_seat = False
        """Whether to hand the player's seat to a bot before the next deal."""

    @property
    def seat(self) -> int | None:
        """The player's own seat at the open step, or None."""
        return self._own_seat(self._log.state.roster)

    def _seats(self, roster: Roster) -> tuple[int, ...]:
        """Return the seats for which this client signs."""
        return roster.seats_run_by(self._me)

    def _own_seat(self, roster: Roster) -> int | None:
        seat = roster.seat_of(self._me.key)
        return seat if seat in self._seats(roster) else None

    def has_seeds(self) -> bool:
        """Return whether this client can open its seats' cards in the deal under way.

        Only an outdated copy of a journal of format 1 or 2 cannot, since its seeds were random.
        """
        state = self._log.state
        deal = state.deal
        if deal is None or not deal.commits:
            return True
        for seat in self._seats(state.roster):
            if deal.commits[seat].commitment not in self.seeds:
                self._derive_holder(self._log.steps[deal.moves[0].step], deal, seat)
            if deal.commits[seat].commitment not in self.seeds:
                return False
        return True

    def _derive_holder(self, commit_step: LogStep, deal: Deal, seat: int) -> Holder:
        """Derive a seat's seed. No two deals, void or restarted, commit after the same log."""
        secrets = deal.secrets(seat, digest("deal-seed", self._secret, commit_step.after, seat))
        self.seeds[secrets.commitment] = secrets.seed
        return Holder(seat, secrets)

    def holder(self, deal: Deal, seat: int) -> Holder:
        """Return the private side of a deal for one of our seats, which must have committed."""
        commitment = deal.commits[seat].commitment
        if commitment not in self.seeds:
            self._derive_holder(self._log.steps[deal.moves[0].step], deal, seat)
        holder = self._holders.get(seat)
        if holder is None or holder.secrets.seed != self.seeds[commitment]:
            holder = Holder(seat, deal.secrets(seat, self.seeds[commitment]))
            self._holders[seat] = holder
        return holder

    def view(self, seat: int) -> View | None:
        """Return the hand as one of our seats sees it, or None until the cards are dealt."""
        state = self._log.state
        if state.deal is None or not state.deal.shares:
            return None
        game = state.game
        return self.holder(state.deal, seat).view(state.deal, game.scores, game.hands_played)

    def seat_on_turn(self) -> int | None:
        """Return the one of our seats that must choose an action now, if any."""
        head = self._log.head
        if head.state.deal is None or head.state.deal.stage != "act":
            return None
        return next((seat for seat in self._seats(head.state.roster) if seat in head.awaited), None)

    def act(self, action: Action) -> None:
        """Sign an action for our seat that is on turn, or raise `IllegalActionError`."""
        seat = self.seat_on_turn()
        deal = self._log.state.deal
        if seat is None or deal is None:
            raise IllegalActionError("It is not your turn.")
        holder = self.holder(deal, seat)
        holder.view(deal, self._log.state.game.scores).check(action)
        self.sign(self._log.head, seat, holder.body_for(deal, action))

    def do_duties(self, successors: Mapping[int, Player], take_back: TakeBack | None) -> None:
        """Sign whatever the open step needs from this client, unless that is a move to choose.

        `successors` are the people who are to have bots' seats, and `take_back` is agreed by all.
        """
        head = self._log.head
        for seat in self._seats(head.state.roster):
            if seat not in head.awaited:
                continue
            body = self._duty(seat, successors) or take_back
            if body is None:
                continue
            deal = head.state.deal
            if deal and isinstance(body, Mask | Shares):
                secrets = self.holder(deal, seat).secrets
                head.made_here[PublishedBody(head.number, seat, body)] = secrets
            self.sign(head, seat, body)

    def prepare_mask(self) -> bool:
        """Do a slice of our mask, if it is due now or next. Return whether it did any."""
        state = self._log.head.state
        deal = state.deal
        if deal is None or deal.stage != "mask" or state.ending:
            return False
        seats = self._seats(state.roster)
        seat = deal.masked if deal.masked in seats else deal.masked + 1
        return seat in seats and self.holder(deal, seat).prepare_mask(deal)

    def _duty(self, seat: int, successors: Mapping[int, Player]) -> Body | None:
        """Return what this seat must sign at the open step, or None if it is to choose a move."""
        roster = self._log.state.roster
        deal = self._log.state.deal
        if deal is None:
            return Nonce(self._nonce)
        if self.time_limit_secret and self._log.state.may_call_time(self.time_limit_secret):
            return TimeUp(self.time_limit_secret)
        if deal.stage == "commit":
            successor = successors.get(seat) or self._bot_to_take(roster, seat)
            holder = self._derive_holder(self._log.head, deal, seat)
            duty = HandOver(successor) if successor else holder.duty(deal)
        else:
            duty = self.holder(deal, seat).duty(deal)
        # A seat that has been cheated challenges first, so that the record names the cheat.
        may_resign = duty is None or deal.stage == "commit"
        if self.resigning and seat in roster.clients and may_resign:
            return Resign()
        return duty

    def _bot_to_take(self, roster: Roster, seat: int) -> Player | None:
        """Return the bot for the player's seat, if they are giving it up and someone can run it."""
        if not (self.giving_up_seat and seat in roster.clients):
            return None
        others = sorted(self._sync.present_seats().intersection(roster.clients) - {seat})
        return bot_of(roster.players[others[0]], seat) if others else None

    def vote(self, motion: Motion | None) -> None:
        """Sign ballots that back this motion and turn down any other. None votes to wait."""
        head = self._log.head
        seat = self.seat
        ballots = head.ballots
        if seat is None:
            raise IllegalActionError("Only the players vote.")
        if ballots.binds(seat):
            raise IllegalActionError("Your vote stands until another player answers it.")
        answers = ballots.answers(seat, motion)
        if any(ballot.round >= MAX_ROUNDS for ballot in answers):
            raise IllegalActionError("The table has voted too often on this move.")
        head.state.check(seat, Ballot(0, motion))
        for ballot in answers:
            self.sign(head, seat, ballot)

    def release_voters(self) -> None:
        """Turn down every proposal that this client can no longer back, to free its backers."""
        while self._log.voted_on:
            number = min(self._log.voted_on)
            self._log.voted_on.remove(number)
            if number >= len(self._log.steps):
                continue
            step = self._log.steps[number]
            seat = self._own_seat(step.state.roster)
            ballots = step.ballots
            if seat is not None and (step.decision or ballots.binds(seat)):
                for ballot in ballots.answers(seat, None):
                    self.sign(step, seat, ballot)

    def sign(self, step: LogStep, seat: int, body: Body) -> None:
        """Sign an entry for this seat at this step, and publish it."""
        identity = self._mailbox.identity
        entry = Entry.signed(identity, self._log.table_id, step.number, seat, step.after, body)
        self._sync.publish(entry)
