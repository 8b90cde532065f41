"""The way to a table, for anyone but its creator."""

from msgspec.structs import replace

from pitchnet.identity import is_signed
from pitchnet.rules import rules_title
from pitchnet.table.log.opening import Player, read_opening
from pitchnet.table.peer.mailbox import Mailbox
from pitchnet.table.peer.messages import Knock, Refusal, Seating, Start
from pitchnet.table.peer.notes import Shown
from pitchnet.table.peer.setup import Setup

REFUSALS = {
    "full": "That table is full.",
    "started": "That table has already started its game.",
    "reserved": "The seats at that table are kept for other players.",
    "no-spectators": "That table does not allow spectators.",
    "no-journal": (
        "Your key already has a seat at that table. Return to it with pitchnet resume; "
        "several players on one account each need their own PITCHNET_HOME."
    ),
    "dropped": "You are no longer one of that table's players. Any of them can take you back.",
    "terms": "The host changed the rules after showing them, so this client signed nothing.",
}
NO_REFEREE = "That table names a referee, but only a club's lobby has one. Nothing was signed."


class Guest:
    """Holds the host to the terms that it first showed."""

    def __init__(self, mailbox: Mailbox, me: Player, setup: Setup, *, has_hall: bool) -> None:
        self._mailbox = mailbox
        self.me = me
        self._setup = setup
        self._has_hall = has_hall
        self.shown: Shown | None = None
        self.seating: Seating | None = None
        self.wants_seat = not setup.watching
        self.sitting_down = False
        """Whether it has asked for any bot's seat in the game under way."""
        self._accepts_open_hands = setup.kind == "program"
        self.refusal: str | None = None

    def knock(self) -> None:
        knock = Knock(
            self.me,
            watching=not self.wants_seat,
            accepts_open_hands=self._accepts_open_hands,
            rules=self._setup.expected_rules,
            or_watch=self._setup.or_watch,
            sitting_down=self.sitting_down,
        )
        self._mailbox.write(self._mailbox.present, knock)

    def accept_open_hands(self) -> None:
        if self.shown:
            self.restore(replace(self.shown, accepted=True))
            self._mailbox.note(self.shown)
            self.knock()

    def rename(self, me: Player) -> None:
        """The host may start the game before it hears of this, so the old name stays valid."""
        assert self.shown is not None
        self.shown = replace(self.shown, names=(*self.shown.names, self.me.name, me.name)[-8:])
        self._mailbox.note(self.shown)
        self.me = me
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
        elif seating.terms.rated and not self._has_hall:
            self.refusal = NO_REFEREE
        elif self.shown and self.shown.terms != seating.terms:
            self.refusal = REFUSALS["terms"]
        else:
            if self.shown is None:
                self.shown = Shown(seating.terms, creator.key)
                self._mailbox.note(self.shown)
            self.seating = seating

    def hear_refusal(self, sender: bytes, refusal: Refusal) -> None:
        # Once the game is on, another of the seats that were shown may be the host.
        in_game = refusal.reason in ("started", "no-spectators")
        seats = self.seating.seats if self.seating and in_game else ()
        outside = self.me not in seats and any(player and player.key == sender for player in seats)
        if refusal.commitment == self.me.commitment and (outside or self._may_be_host(sender)):
            self.turn_away(refusal)

    def turn_away(self, refusal: Refusal) -> None:
        # The host may not have heard yet that this key is of the party. It knocks again.
        if refusal.reason != "no-spectators" or self.me.key not in self._mailbox.party:
            self.refusal = REFUSALS[refusal.reason]

    def _may_be_host(self, key: bytes) -> bool:
        return (self.shown.host if self.shown else self._setup.expected_host) in (None, key)

    def accepts(self, start: Start) -> bool:
        """Whether to take up this opening. One that seats this client must be as shown."""
        opening = read_opening(start.opening)
        creator = opening.players[opening.creator].key
        if not is_signed(creator, start.signature, "opening", start.opening):
            return False
        if opening.code != self._mailbox.code or not self._may_be_host(creator):
            return False
        if opening.terms.rated and not self._has_hall:
            self.refusal = NO_REFEREE
            return False
        mine = [player for player in opening.players if self.me.runs(player)]
        if not mine:
            return True
        if self.shown is None:
            # The creator may be gone before it can show the table again; its signature will do.
            self.hear_seating(creator, Seating(opening.terms, opening.players, opening.creator))
        if self.shown is None or not (self.wants_seat or self._setup.or_watch):
            return False
        unwilling = opening.terms.open_hands and not self._accepts_open_hands
        as_asked = [[replace(self.me, name=name)] for name in (self.me.name, *self.shown.names)]
        if opening.terms != self.shown.terms or unwilling or mine not in as_asked:
            self.refusal = REFUSALS["terms"]
        return self.refusal is None
