"""The waiting room, as the table's creator keeps it."""

from pitchnet.errors import IllegalActionError
from pitchnet.table.mailbox import Mailbox
from pitchnet.table.messages import Knock, RefusalReason, Seating
from pitchnet.table.opening import GAME_FORMAT, Opening, Player, bot_of
from pitchnet.table.setup import Hosting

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
        self.watchers: dict[bytes, Player] = {}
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
        before, player = self.seating, knock.player
        rules = before.terms.rules
        reason: RefusalReason | None
        if player.key in self._hosting.barred:
            reason = "dropped"
        elif knock.rules not in (None, rules):
            reason = None  # It is shown the rules and leaves. A seat for it might start the game.
        else:
            reason = self._admit_watcher(player) if knock.watching else self._admit(knock)
        if reason:
            self._mailbox.refuse(player, reason)
        elif self.seating == before:
            self._mailbox.write([player.key], before)
        else:
            self._announce()

    def _admit_watcher(self, player: Player) -> RefusalReason | None:
        if not self._hosting.terms.spectators:
            return "no-spectators"
        if len(self.watchers.keys() - {player.key}) >= MAX_WATCHERS:
            return "full"
        self.watchers[player.key] = player
        return None

    def _admit(self, knock: Knock) -> RefusalReason | None:
        key = knock.player.key
        empty = [seat for seat, player in enumerate(self._seats) if player is None]
        choices = [seat for seat, player in enumerate(self._seats) if player and player.key == key]
        choices += [seat for seat in empty if self._reserved[seat] == key]
        choices += [seat for seat in empty if self._reserved[seat] is None]
        if not choices:
            return "reserved" if empty else "full"
        self._seats[choices[0]] = knock.player
        if knock.accepts_open_hands:
            self._willing.add(key)
        return None

    def drop_absent(self) -> None:
        here = self._mailbox.present | {self._me.key}
        self.watchers = {key: player for key, player in self.watchers.items() if key in here}
        seats = [player if player and player.key in here else None for player in self._seats]
        if seats != self._seats:
            self._seats = seats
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

    def close(self) -> None:
        """Tell everyone that the table is gone for good, as a crash would not."""
        for player in (*filter(None, self._seats), *self.watchers.values()):
            self._mailbox.refuse(player, "closed")

    def _announce(self) -> None:
        self._mailbox.write({p.key for p in self._seats if p} | self.watchers.keys(), self.seating)
