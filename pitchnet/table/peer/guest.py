"""A client at someone else's table, before the game starts: one of `Table`'s three states.

A guest knocks, is shown the waiting room, and waits for the signed opening. It does not trust the
table's creator, and so accepts a seat only on the terms that it was first shown.
"""

from typing import Final

from msgspec.structs import replace

from pitchnet.identity import is_signed
from pitchnet.rules import rules_title
from pitchnet.table.log.opening import Opening, Player, read_opening
from pitchnet.table.peer.mailbox import Mailbox
from pitchnet.table.peer.messages import Refusal, Seating, Start, TableMessage
from pitchnet.table.peer.notes import TermsNote
from pitchnet.table.peer.peer_state import PeerState
from pitchnet.table.peer.seat_request import NO_REFEREE, REFUSALS, SeatRequest
from pitchnet.table.peer.snapshot import Snapshot, waiting_snapshot

_REMEMBERED_NAMES: Final = 8


class Guest(PeerState):
    """Asks to be let in, and checks what the creator sends until the game starts."""

    def __init__(self, mailbox: Mailbox, request: SeatRequest, *, has_hall: bool) -> None:
        """Start knocking. Without `has_hall` nobody could referee, so rated terms are refused."""
        super().__init__(mailbox, request)
        self._has_hall = has_hall
        self.seating: Seating | None = None
        """The waiting room as it was last shown. None until a knock is answered."""

    def snapshot(self) -> Snapshot:
        if self.seating is None:
            return Snapshot(stage="knocking")
        return waiting_snapshot(self.seating, self._request.me, self._absent_creator(self.seating))

    def _absent_creator(self, seating: Seating) -> dict[bytes, float]:
        """Return since when the creator has been away, by its key, or nothing if it is here."""
        creator = seating.seats[seating.creator]
        if creator is None or creator == self._request.me or creator.key in self._mailbox.present:
            return {}
        return {creator.key: self._mailbox.present_since}

    def knock(self) -> None:
        self._request.schedule_knock()
        self._request.knock()

    def rename(self, me: Player) -> None:
        """Take a new name, and tell the creator.

        The game may start before the creator hears of the change, so the old name stays valid.
        """
        request = self._request
        if self.seating is None or request.shown is None:
            super().rename(me)
            return
        names = (*request.shown.names, request.me.name, me.name)
        request.remember(replace(request.shown, names=names[-_REMEMBERED_NAMES:]))
        request.me = me
        request.knock()

    def receive_message(self, sender: bytes, message: TableMessage) -> None:
        """Handle the answer to a knock: either the seating or a refusal."""
        match message:
            case Seating():
                self._receive_seating(sender, message)
            case Refusal():
                self._receive_refusal(sender, message)

    def _receive_seating(self, sender: bytes, seating: Seating) -> None:
        request = self._request
        creator = _creator_of(seating)
        if creator is None or not self._may_be_creator(creator.key):
            return
        # Once the game is on, any seat may show a latecomer the table, for its creator may be away.
        if sender != creator.key and (request.shown or request.setup.expected_host):
            return
        rules = seating.terms.rules
        if request.setup.expected_rules not in (None, rules):
            request.refusal = f"That table plays {rules_title(rules)}, not the rules you asked for."
        elif seating.terms.rated and not self._has_hall:
            request.refusal = NO_REFEREE
        elif request.shown and request.shown.terms != seating.terms:
            request.refusal = REFUSALS["terms"]
        else:
            if request.shown is None:
                request.remember(TermsNote(seating.terms, creator.key))
            self.seating = seating

    def _receive_refusal(self, sender: bytes, refusal: Refusal) -> None:
        if refusal.commitment != self._request.me.commitment:
            return
        # Once the game is on, another of the seats that were shown may be the host.
        is_game_on = refusal.reason in ("started", "no-spectators")
        seats = self.seating.seats if self.seating and is_game_on else ()
        is_from_a_seat = any(player and player.key == sender for player in seats)
        is_outsider = self._request.me not in seats
        if (is_from_a_seat and is_outsider) or self._may_be_creator(sender):
            self._request.obey(refusal)

    def _may_be_creator(self, key: bytes) -> bool:
        """Return whether this key is the creator's, or no creator is known or expected yet."""
        shown = self._request.shown
        creator = shown.host if shown else self._request.setup.expected_host
        return creator in (None, key)

    def accepts(self, start: Start) -> bool:
        """Return whether to join the game that this opening starts, as a player or to watch.

        An opening that seats this client on other terms than it agreed to also sets the refusal.
        """
        opening = read_opening(start.opening)
        creator = opening.players[opening.creator].key
        if not is_signed(creator, start.signature, "opening", start.opening):
            return False
        if opening.code != self._mailbox.code or not self._may_be_creator(creator):
            return False
        if opening.terms.rated and not self._has_hall:
            self._request.refusal = NO_REFEREE
            return False
        own_players = [player for player in opening.players if self._request.me.runs(player)]
        return not own_players or self._accepts_seat(opening, own_players)

    def _accepts_seat(self, opening: Opening, own_players: list[Player]) -> bool:
        request = self._request
        if request.shown is None:
            # The creator may be gone before it can show the table again; its signature will do.
            seating = Seating(opening.terms, opening.players, opening.creator)
            self._receive_seating(opening.players[opening.creator].key, seating)
        if request.shown is None or not (request.wants_seat or request.setup.or_watch):
            return False
        is_unwilling = opening.terms.open_hands and not request.accepts_open_hands
        # That means one seat, under a name that this client gave, and no bot to run.
        names = (request.me.name, *request.shown.names)
        is_as_asked = any(own_players == [replace(request.me, name=name)] for name in names)
        if opening.terms != request.shown.terms or is_unwilling or not is_as_asked:
            request.refusal = REFUSALS["terms"]
        return request.refusal is None


def _creator_of(seating: Seating) -> Player | None:
    """Return the creator, or None if the seats do not fit the rules or a named seat is empty."""
    seats = seating.seats
    if len(seats) != seating.terms.rules.players:
        return None
    if not all(seat < len(seats) and seats[seat] for seat in (seating.creator, *seating.unwilling)):
        return None
    return seats[seating.creator]
