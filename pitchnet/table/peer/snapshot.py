"""A table at one moment, as one client may know it: all that a screen needs, and no more."""

import math
from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from pitchnet.actions import Action
from pitchnet.deal.public import Stage
from pitchnet.engine import Cards, Game, Hand, View
from pitchnet.table.log.opening import Kind, Player, Terms, display_names, likeness
from pitchnet.table.log.state import Ending, PastHand
from pitchnet.table.log.votes import Proposal
from pitchnet.table.peer.take_back import TakeBackRequest
from pitchnet.wording.narration import hand_number


class SeatInfo(Struct, frozen=True):
    name: str
    """Safe to show, and unlike any other at the table."""
    kind: Kind
    key: bytes
    away_since: float | None = None
    """By the table's clock. A bot is away with whoever runs it."""


class Turn(Struct, frozen=True):
    """A choice that this client owes. Give the token back with the action."""

    view: View
    token: bytes


class Wait(Struct, frozen=True):
    """Another client that the table is waiting for."""

    seat: int
    since: float
    vote_at: float | None
    """When this player may call a vote on it, by the table's clock; None if it may not."""
    overdue_at: float = math.inf
    """When its grace runs out."""


class HintsTaken(Struct, frozen=True):
    """On how many turns of this game a seat's player has taken a hint, by their own word."""

    seat: int
    count: int
    in_this_hand: bool


class Snapshot(Struct, frozen=True, kw_only=True):
    stage: Literal["knocking", "waiting", "playing", "over", "refused"]
    refusal: str = ""
    terms: Terms | None = None
    seats: tuple[SeatInfo | None, ...] = ()
    """None is an empty seat, in the waiting room."""
    me: int | None = None
    """None for a spectator, or a player without a seat."""
    own_key: bytes = b""
    host: int | None = None
    unwilling: tuple[int, ...] = ()
    """In the waiting room, the seats that have yet to accept open hands."""
    unseated: tuple[Player, ...] = ()
    """For the host of a waiting room, those whom it could give a seat. Names are as sent."""

    table_id: bytes = b""
    game: Game | None = None
    past: tuple[PastHand, ...] = ()
    """Every finished deal: audited, or void."""
    deal_number: int = 0
    deal_stage: Stage | None = None
    challenged: bool = False
    hand: Hand | None = None
    """The deal under way, from when it has cards until it has been audited."""
    view: View | None = None
    """The same hand from this player's seat."""
    open_cards: tuple[Cards, ...] | None = None
    """What every seat holds, where hands are open."""
    turn: Turn | None = None
    bot_turn: Turn | None = None
    """The turn of a bot that this client runs. It is not for the screen."""
    awaited: tuple[int, ...] = ()
    waits: tuple[Wait, ...] = ()
    proposals: tuple[Proposal, ...] = ()
    take_backs: tuple[TakeBackRequest, ...] = ()
    """The requests that have not lapsed, whether open, refused or held up."""
    taken_back: tuple[tuple[int, Action], ...] = ()
    """(seat, action) for each take-back in the deal under way."""
    take_back_objection: str = "No hand is in play."
    """Why this player may not ask for a take-back, or "" if they may."""
    hints: tuple[HintsTaken, ...] = ()
    awaiting_logs: tuple[int, ...] = ()
    """After a restart, the seats whose logs must be seen before this client signs anything."""
    awaiting_logs_until: float = math.inf
    newcomers: tuple[Player, ...] = ()
    """Who has asked for a seat while one is away. Their names are as they sent them."""
    watchers: int = 0
    practice: bool = False
    """This client runs every seat, so it may undo and peek."""
    can_undo: bool = False
    resigning: bool = False
    giving_up_seat: bool = False
    wants_seat: bool = False
    """This client has no seat, and has asked for one."""
    sitting_down: bool = False
    """It has asked for any bot's seat."""
    may_sit: bool = False
    """It has no seat, and would get a bot's if it asked."""
    orphans: tuple[int, ...] = ()
    """The seats whose players have come back without their journals, and so cannot play on."""
    owed_seat: int | None = None
    """The seat that a bot holds for this client."""

    ending: Ending | None = None
    unsettled: tuple[int, ...] = ()
    """Once the game is over, the seats that have yet to say that their logs end the same way."""
    leaving: tuple[int, ...] = ()
    """The seats whose players have said that they are leaving for good."""
    handing_over: tuple[int, ...] = ()
    """Those of them who stay until a bot has finished the hand."""

    @property
    def settled(self) -> bool:
        return self.ending is not None and not self.unsettled

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(seat.name if seat else "" for seat in self.seats)

    def names_in(self, past: PastHand) -> tuple[str, ...]:
        """Return the names of those who played that hand, whoever holds their seats now."""
        earlier = past.roster.players
        names = list(display_names(earlier))
        for number, seat in enumerate(self.seats):
            if seat and (seat.key, seat.kind) == (earlier[number].key, earlier[number].kind):
                names[number] = seat.name
        return tuple(names)

    def seat_in(self, past: PastHand) -> int | None:
        """Return the seat from which this player played that hand, if any."""
        return past.roster.seat_of(self.own_key)

    def hand_number(self, deal_number: int) -> int:
        """Return the number by which people know this deal. One that is dealt again keeps it."""
        return hand_number(past.result for past in self.past[:deal_number])


def known_name(key: bytes, name: str, known: Mapping[bytes, str]) -> str:
    """Show a known player's name for that player's key alone, whatever the others ask for."""
    claimed = name.partition(" (")[0]  # The second Ben at a table comes as "Ben (2)".
    if likeness(claimed) not in map(likeness, known.values()):
        return name
    return known.get(key, f"{claimed} (new)")


def with_known_names(snapshot: Snapshot, known: Mapping[bytes, str]) -> Snapshot:
    """Give each person's seat its `known_name`."""
    seats = list(snapshot.seats)
    for number, seat in enumerate(seats):
        if seat and seat.kind != "bot":
            seats[number] = replace(seat, name=known_name(seat.key, seat.name, known))
    return replace(snapshot, seats=tuple(seats))


def seat_infos(
    players: Sequence[Player | None], away_since: dict[bytes, float]
) -> tuple[SeatInfo | None, ...]:
    return tuple(
        SeatInfo(name, player.kind, player.key, away_since.get(player.key)) if player else None
        for player, name in zip(players, display_names(players), strict=True)
    )
