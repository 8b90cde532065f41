"""The waiting room, as the table's creator keeps it."""

from pitchnet.errors import IllegalActionError
from pitchnet.table.log.opening import GAME_FORMAT, Opening, Player, bot_of
from pitchnet.table.peer.mailbox import Mailbox
from pitchnet.table.peer.messages import Knock, RefusalReason, Seating
from pitchnet.table.peer.setup import Hosting

MAX_WATCHERS = 32


class WaitingRoom:
    """Admits players and arranges the seats."""

    def __init__(self, mailbox: Mailbox, me: Player, hosting: Hosting) -> None:
        self._mailbox = mailbox
        self._me = me
        self._hosting = hosting
        count = hosting.terms.rules.players
        self._reserved = list(hosting.reserved or [None] * count)
        self._seats: list[Player | None] = [None] * count
        self._seats[self._reserved.index(me.key) if me.key in self._reserved else 0] = me
        self._willing = {me.key}
        self.unseated: dict[bytes, Knock] = {}
        """The latest knock of each who stays without a seat, in order of arrival."""
        for seat in hosting.bot_seats:
            self.seat_bot(seat)

    @property
    def seating(self) -> Seating:
        terms = self._hosting.terms
        unwilling = tuple(
            seat
            for seat, player in enumerate(self._seats)
            if terms.open_hands and player and player.key not in self._willing
        )
        return Seating(terms, tuple(self._seats), self._seats.index(self._me), unwilling)

    @property
    def starts_itself(self) -> bool:
        return self._hosting.auto_start and all(self._seats) and not self.seating.unwilling

    def opening(self) -> Opening:
        seating = self.seating
        if not all(seating.seats):
            raise IllegalActionError("Every seat needs a player or a bot.")
        if seating.unwilling:
            raise IllegalActionError("Not everyone has accepted open hands yet.")
        players = tuple(player for player in seating.seats if player)
        return Opening(
            GAME_FORMAT,
            self._mailbox.code,
            self._hosting.opened_at,
            seating.terms,
            players,
            seating.creator,
            self._hosting.regular,
        )

    def hear(self, knock: Knock) -> None:
        """Seat the knocker, let it stay without a seat, or refuse it."""
        before, player = self.seating, knock.player
        # One who wants other rules is shown these and leaves. A seat for it might start the game.
        wants_these_rules = knock.rules in (None, before.terms.rules)
        reason = self._admit(knock) if wants_these_rules else None
        if reason:
            self.unseated.pop(player.key, None)
            self._mailbox.refuse(player, reason)
        elif self.seating == before:
            self._mailbox.write([player.key], before)
        else:
            self._announce()

    def _admit(self, knock: Knock) -> RefusalReason | None:
        key = knock.player.key
        if knock.accepts_open_hands:
            self._willing.add(key)
        seat = self._seat_of(key) if knock.or_watch or not knock.watching else None
        if seat is None and not knock.watching:
            seat = self._free_seat_for(knock.player)
        if seat is not None:
            self._seats[seat] = knock.player
            self.unseated.pop(key, None)
            return None
        if not (knock.watching or knock.or_watch):
            return "reserved" if None in self._seats else "full"
        if not (self._hosting.terms.spectators or key in self._mailbox.party):
            return "no-spectators"
        if len(self.unseated.keys() - {key}) >= MAX_WATCHERS:
            return "full"
        self.unseated[key] = knock
        return None

    def _seat_of(self, key: bytes) -> int | None:
        for seat, player in enumerate(self._seats):
            if player and player.has_client and player.key == key:
                return seat
        return None

    def _free_seat_for(self, newcomer: Player) -> int | None:
        """Choose its reserved seat, or else any empty one, or else for a person a bot's."""
        empty = [seat for seat, player in enumerate(self._seats) if player is None]
        choices = [seat for seat in empty if self._reserved[seat] == newcomer.key]
        choices += [seat for seat in empty if self._reserved[seat] is None]
        if newcomer.kind == "human":
            choices += [seat for seat, it in enumerate(self._seats) if it and not it.has_client]
        return choices[0] if choices else None

    def _seat_those_waiting(self) -> None:
        for knock in list(self.unseated.values()):
            if not knock.watching:
                self._admit(knock)

    def drop_absent(self) -> None:
        """Empty the seats of those who have gone or are barred, for whoever waits for one."""
        before = self.seating
        here = self._mailbox.present | {self._me.key}
        self.unseated = {key: knock for key, knock in self.unseated.items() if key in here}
        self._seats = [player if player and player.key in here else None for player in self._seats]
        self._reserved = [None if key in self._mailbox.barred else key for key in self._reserved]
        self._seat_those_waiting()
        if self.seating != before:
            self._announce()

    def release(self, key: bytes) -> None:
        """Stop keeping a seat for this key."""
        if key in self._reserved:
            self._reserved[self._reserved.index(key)] = None
            self._announce()

    def give_seat(self, seat: int, key: bytes) -> None:
        """Seat someone who has no seat. Whoever sat there stays, and waits for another."""
        knock, leaver = self.unseated.get(key), self._seats[seat]
        if knock is None or not knock.or_watch:
            raise IllegalActionError("That person is not waiting for a seat.")
        if leaver == self._me:
            raise IllegalActionError("The host of a game must have a seat in it.")
        del self.unseated[key]
        self._seats[seat] = knock.player
        self._reserved = [None if other == key else other for other in self._reserved]
        self._reserved[seat] = key
        if leaver and leaver.has_client:
            self.unseated[leaver.key] = Knock(leaver, or_watch=True)
        self._announce()

    def rename(self, me: Player) -> None:
        self._seats[self._seats.index(self._me)] = self._me = me
        self._announce()

    def swap(self, first: int, second: int) -> None:
        seats, reserved = self._seats, self._reserved
        seats[first], seats[second] = seats[second], seats[first]
        reserved[first], reserved[second] = reserved[second], reserved[first]
        self._announce()

    def seat_bot(self, seat: int) -> None:
        if self._seats[seat]:
            raise IllegalActionError("That seat is taken.")
        bots = (bot_of(self._me, number) for number in [seat, *range(len(self._seats))])
        self._seats[seat] = next(bot for bot in bots if bot not in self._seats)
        self._reserved[seat] = None
        self._announce()

    def remove_bot(self, seat: int) -> None:
        player = self._seats[seat]
        if player is None or player.has_client:
            raise IllegalActionError("No bot sits there.")
        self._seats[seat] = None
        self._announce()

    def _announce(self) -> None:
        """Give any free seat to whoever waits for one, and show everyone the seats."""
        self._seat_those_waiting()
        seated = {player.key for player in self._seats if player}
        self._mailbox.write(seated | self.unseated.keys(), self.seating)
