"""Before the game: the host's waiting room, and a guest's way into it."""

from pitchnet.errors import IllegalActionError
from pitchnet.identity import is_signed
from pitchnet.rules import rules_title
from pitchnet.table.messages import Knock, Refusal, RefusalReason, Seating, Start
from pitchnet.table.notes import Shown
from pitchnet.table.opening import Opening, Player, bot_of, other_version, read_opening
from pitchnet.table.post import Post
from pitchnet.table.setup import Hosting, Setup
from pitchnet.wire.codec import PROTOCOL_VERSION

MAX_WATCHERS = 32

_REFUSALS = {
    "full": "That table is full.",
    "started": "That table has already started its game.",
    "reserved": "The seats at that table are kept for other players.",
    "no-spectators": "That table does not allow spectators.",
    "no-journal": (
        "Your key already has a seat at that table. Return to it with pitchnet resume; "
        "several players on one account each need their own PITCHNET_HOME."
    ),
    "terms": "The host changed the rules after showing them, so this client signed nothing.",
}


def refusal_text(refusal: Refusal) -> str:
    return _REFUSALS.get(refusal.reason) or other_version(refusal.protocol)


def refuse(post: Post, player: Player, reason: RefusalReason) -> None:
    post.write([player.key], Refusal(player.commitment, reason, PROTOCOL_VERSION))


class WaitingRoom:
    """The creator's side: it admits players and arranges the seats."""

    def __init__(self, post: Post, me: Player, hosting: Hosting) -> None:
        self._post = post
        self._me = me
        self._hosting = hosting
        count = hosting.terms.rules.players
        self._reserved = list(hosting.reserved or [None] * count)
        self._seats: list[Player | None] = [None] * count
        self._seats[self._reserved.index(me.key) if me.key in self._reserved else 0] = me
        self._willing = {me.key}
        self.watchers: set[bytes] = set()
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
        opened_at = self._hosting.opened_at
        return Opening(
            PROTOCOL_VERSION, self._post.code, opened_at, seating.terms, players, seating.creator
        )

    def hear(self, knock: Knock) -> None:
        before, player = self.seating, knock.player
        reason = self._admit_watcher(player) if knock.watching else self._admit(knock)
        if reason:
            refuse(self._post, player, reason)
        elif self.seating == before:
            self._post.write([player.key], before)
        else:
            self._announce()

    def _admit_watcher(self, player: Player) -> RefusalReason | None:
        if not self._hosting.terms.spectators:
            return "no-spectators"
        if len(self.watchers - {player.key}) >= MAX_WATCHERS:
            return "full"
        self.watchers.add(player.key)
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
        here = self._post.present | {self._me.key}
        self.watchers &= here
        seats = [player if player and player.key in here else None for player in self._seats]
        if seats != self._seats:
            self._seats = seats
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
        self._post.write({p.key for p in self._seats if p} | self.watchers, self.seating)


class Guest:
    """Anyone else's side: it holds the host to the terms that it first showed."""

    def __init__(self, post: Post, me: Player, setup: Setup) -> None:
        self._post = post
        self._me = me
        self._setup = setup
        self.shown: Shown | None = None
        self.seating: Seating | None = None
        self.wants_seat = not setup.watching
        self._accepts_open_hands = setup.kind == "program"
        self.refusal: str | None = None

    def knock(self) -> None:
        knock = Knock(PROTOCOL_VERSION, self._me, not self.wants_seat, self._accepts_open_hands)
        self._post.write(self._post.present, knock)

    def accept_open_hands(self) -> None:
        if self.shown:
            self.restore(Shown(self.shown.terms, self.shown.host, accepted=True))
            self._post.note(self.shown)
            self.knock()

    def restore(self, shown: Shown) -> None:
        self.shown = shown
        self._accepts_open_hands |= shown.accepted

    def hear_seating(self, sender: bytes, seating: Seating) -> None:
        seats, rules = seating.seats, seating.terms.rules
        creator = seats[seating.creator] if seating.creator < len(seats) == rules.players else None
        if creator is None or not self._may_be_host(creator.key):
            return
        if not all(seat < len(seats) and seats[seat] for seat in seating.unwilling):
            return
        # Once the game is on, any seat may show a latecomer the table, for its creator may be away.
        if sender != creator.key and (self.shown or self._setup.expected_host):
            return
        if self._setup.expected_rules not in (None, rules):
            self.refusal = f"That table plays {rules_title(rules)}, not the rules you asked for."
        elif self.shown and self.shown.terms != seating.terms:
            self.refusal = _REFUSALS["terms"]
        else:
            if self.shown is None:
                self.shown = Shown(seating.terms, creator.key)
                self._post.note(self.shown)
            self.seating = seating

    def hear_refusal(self, sender: bytes, refusal: Refusal) -> None:
        # Once the game is on, another of the seats that were shown may be the host.
        seats = self.seating.seats if self.seating and refusal.reason == "started" else ()
        outside = self._me not in seats and any(player and player.key == sender for player in seats)
        if refusal.commitment == self._me.commitment and (outside or self._may_be_host(sender)):
            self.refusal = refusal_text(refusal)

    def _may_be_host(self, key: bytes) -> bool:
        return (self.shown.host if self.shown else self._setup.expected_host) in (None, key)

    def accepts(self, start: Start) -> bool:
        """Whether to take up this opening. One that seats this client must be as shown."""
        opening = read_opening(start.opening)
        creator = opening.players[opening.creator].key
        if not is_signed(creator, start.signature, "opening", start.opening):
            return False
        if opening.code != self._post.code or not self._may_be_host(creator):
            return False
        mine = [player for player in opening.players if self._me.runs(player)]
        if not mine:
            return True
        if self.shown is None:
            # The creator may be gone before it can show the table again; its signature will do.
            self.hear_seating(creator, Seating(opening.terms, opening.players, opening.creator))
        if self.shown is None or not self.wants_seat:
            return False
        unwilling = opening.terms.open_hands and not self._accepts_open_hands
        if opening.terms != self.shown.terms or unwilling or mine != [self._me]:
            self.refusal = _REFUSALS["terms"]
        return self.refusal is None
