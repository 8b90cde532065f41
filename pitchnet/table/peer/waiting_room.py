"""A table's creator before the game starts: one of `Table`'s three states.

The creator answers knocks, arranges the seats, shows them to everyone on each change, and at last
signs the opening.
"""

from typing import Final

from msgspec.structs import replace

from pitchnet.errors import IllegalActionError
from pitchnet.table.log.opening import GAME_FORMAT, Opening, Player, bot_of
from pitchnet.table.peer.mailbox import Mailbox
from pitchnet.table.peer.messages import Knock, RefusalReason, Seating, Start
from pitchnet.table.peer.peer_state import PeerState
from pitchnet.table.peer.seat_request import SeatRequest
from pitchnet.table.peer.setup import Hosting
from pitchnet.table.peer.snapshot import Snapshot, waiting_snapshot
from pitchnet.wire.codec import encode

MAX_WATCHERS: Final = 32
"""The most clients that may stay at a table without a seat."""


class WaitingRoom(PeerState):
    """Admits players and arranges the seats. What is not allowed raises `IllegalActionError`."""

    def __init__(self, mailbox: Mailbox, request: SeatRequest, hosting: Hosting) -> None:
        super().__init__(mailbox, request)
        me = request.me
        self._hosting = hosting
        count = hosting.terms.rules.players
        self._reserved = list(hosting.reserved or [None] * count)
        """By seat, the only key that may take it."""
        self._seats: list[Player | None] = [None] * count
        own_seat = self._reserved.index(me.key) if me.key in self._reserved else 0
        self._seats[own_seat] = me
        self._willing = {me.key}
        """The keys that have accepted open hands."""
        self.unseated: dict[bytes, Knock] = {}
        """By key, the latest knock of everyone who stays without a seat, in order of arrival."""
        for seat in hosting.bot_seats:
            self.seat_bot(seat)

    @property
    def seating(self) -> Seating:
        """The seats and the terms, as the guests are shown them."""
        terms = self._hosting.terms
        unwilling = tuple(
            seat
            for seat, player in enumerate(self._seats)
            if terms.open_hands and player and player.key not in self._willing
        )
        return Seating(terms, tuple(self._seats), self._seats.index(self._request.me), unwilling)

    @property
    def starts_itself(self) -> bool:
        """Whether the table was set to start once it is full, and now can."""
        return self._hosting.auto_start and all(self._seats) and not self.seating.unwilling

    def opening(self) -> Opening:
        """Return the opening for the present seats, or raise if the game cannot start yet."""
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

    def signed_opening(self) -> Start:
        """Return the message that starts the game, or raise as `opening` does."""
        opening = encode(self.opening())
        return Start(opening, self._mailbox.identity.sign("opening", opening))

    def snapshot(self) -> Snapshot:
        snapshot = waiting_snapshot(self.seating, self._request.me, away_since={})
        waiting = tuple(knock.player for knock in self.unseated.values() if knock.or_watch)
        return replace(snapshot, unseated=waiting)

    def knock(self) -> None:
        """Schedule the next knock, but send none: the creator has nobody to ask for a seat."""
        self._request.schedule_knock()

    def receive_knock(self, knock: Knock) -> None:
        """Seat the knocker, let it stay without a seat, or refuse it."""
        before = self.seating
        player = knock.player
        # One who wants other rules is shown these and leaves. A seat for it might start the game.
        wants_these_rules = knock.rules in (None, before.terms.rules)
        reason = self._admit(knock) if wants_these_rules else None
        if reason:
            self.unseated.pop(player.key, None)
            self._mailbox.refuse(player, reason)
        elif self.seating == before:
            self._mailbox.send_letter([player.key], before)
        else:
            self._announce()

    def _admit(self, knock: Knock) -> RefusalReason | None:
        """Seat the knocker or let it stay without a seat. If neither is allowed, return why."""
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
        """Choose the newcomer's reserved seat, or else an empty one, or for a person a bot's."""
        empty = [seat for seat, player in enumerate(self._seats) if player is None]
        choices = [seat for seat in empty if self._reserved[seat] == newcomer.key]
        choices += [seat for seat in empty if self._reserved[seat] is None]
        if newcomer.kind == "human":
            choices += [
                seat for seat, player in enumerate(self._seats) if player and not player.has_client
            ]
        return choices[0] if choices else None

    def _seat_those_waiting(self) -> None:
        for knock in list(self.unseated.values()):
            if not knock.watching:
                self._admit(knock)

    def update_presence(self, was_present: frozenset[bytes]) -> None:
        """Empty the seats of those who have gone or are barred, for whoever waits for one."""
        before = self.seating
        here = self._mailbox.present | {self._request.me.key}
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
        knock = self.unseated.get(key)
        leaver = self._seats[seat]
        if knock is None or not knock.or_watch:
            raise IllegalActionError("That person is not waiting for a seat.")
        if leaver == self._request.me:
            raise IllegalActionError("The host of a game must have a seat in it.")
        del self.unseated[key]
        self._seats[seat] = knock.player
        self._reserved = [None if other == key else other for other in self._reserved]
        self._reserved[seat] = key
        if leaver and leaver.has_client:
            self.unseated[leaver.key] = Knock(leaver, or_watch=True)
        self._announce()

    def rename(self, me: Player) -> None:
        """Change the creator's own name."""
        self._seats[self._seats.index(self._request.me)] = me
        self._request.me = me
        self._announce()

    def swap(self, first: int, second: int) -> None:
        """Exchange two seats, with their players and their reservations."""
        self._seats[first], self._seats[second] = self._seats[second], self._seats[first]
        self._reserved[first], self._reserved[second] = (
            self._reserved[second],
            self._reserved[first],
        )
        self._announce()

    def seat_bot(self, seat: int) -> None:
        """Put a bot, which the creator will run, in an empty seat."""
        if self._seats[seat]:
            raise IllegalActionError("That seat is taken.")
        # A bot is named after its seat, unless a swap has left that name in another.
        bots = (bot_of(self._request.me, number) for number in [seat, *range(len(self._seats))])
        self._seats[seat] = next(bot for bot in bots if bot not in self._seats)
        self._reserved[seat] = None
        self._announce()

    def remove_bot(self, seat: int) -> None:
        """Empty a bot's seat."""
        player = self._seats[seat]
        if player is None or player.has_client:
            raise IllegalActionError("No bot sits there.")
        self._seats[seat] = None
        self._announce()

    def _announce(self) -> None:
        """Give any free seat to whoever waits for one, and show everyone the seats."""
        self._seat_those_waiting()
        seated = {player.key for player in self._seats if player}
        self._mailbox.send_letter(seated | self.unseated.keys(), self.seating)
