"""A table at one moment, as one client may know it: all that a screen needs, and no more.

`Table.snapshot` returns a `Snapshot`. Every time in it is by the table's clock.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from pitchnet.actions import Action
from pitchnet.deal.public import Stage
from pitchnet.engine import Cards, Game, Hand, View
from pitchnet.table.log.opening import Kind, Player, Terms, comparable_name, display_names
from pitchnet.table.log.state import Ending, PastHand
from pitchnet.table.log.votes import Proposal
from pitchnet.table.peer.messages import Seating
from pitchnet.table.peer.take_back import TakeBackRequest
from pitchnet.wording.narration import hand_number


class SeatInfo(Struct, frozen=True):
    """Whoever holds a seat, as a screen shows them."""

    name: str
    """Safe to show, and unlike any other at the table."""
    kind: Kind
    key: bytes
    away_since: float | None = None
    """Since when the player has been out of reach. A bot is away with whoever runs it."""


class Turn(Struct, frozen=True):
    """A choice that this client owes. Pass the token to `Table.act` with the action."""

    view: View
    token: bytes


class Wait(Struct, frozen=True):
    """Another client that the table is waiting for."""

    seat: int
    since: float
    """When that client went away, or when the step opened if it is here."""
    vote_at: float | None
    """From when this player may call a vote on that seat, or None if they may not."""
    overdue_at: float = math.inf
    """When that client's grace runs out."""


class HintsTaken(Struct, frozen=True):
    """On how many turns of this game a seat's player has taken a hint, by their own word."""

    seat: int
    count: int
    in_this_hand: bool


class Snapshot(Struct, frozen=True, kw_only=True):
    """The state of a table for one client. Fields that do not apply yet have their defaults."""

    stage: Literal["knocking", "waiting", "playing", "over", "refused"]
    """`knocking` is before any answer, and `waiting` is in the waiting room."""
    refusal: str = ""
    """At the stage `refused`, a sentence that says why this client must leave."""
    terms: Terms | None = None
    seats: tuple[SeatInfo | None, ...] = ()
    """None is an empty seat, in the waiting room."""
    me: int | None = None
    """This player's seat. None for a spectator, or a player without a seat."""
    own_key: bytes = b""
    host: int | None = None
    """The host's seat."""
    unwilling: tuple[int, ...] = ()
    """In the waiting room, the seats that have yet to accept open hands."""
    unseated: tuple[Player, ...] = ()
    """For the creator in a waiting room, those to whom it could give a seat. Names are as sent."""

    table_id: bytes = b""
    game: Game | None = None
    """The scores and the dealer. None until the game starts."""
    past: tuple[PastHand, ...] = ()
    """Every finished deal: audited, or void."""
    deal_number: int = 0
    deal_stage: Stage | None = None
    challenged: bool = False
    """Whether a seat has stopped the hand early, to have it audited."""
    hand: Hand | None = None
    """The deal under way, from when it has cards until it has been audited."""
    view: View | None = None
    """The same hand from this player's seat."""
    open_cards: tuple[Cards, ...] | None = None
    """What every seat holds, where hands are open."""
    turn: Turn | None = None
    """The choice that this player owes now."""
    bot_turn: Turn | None = None
    """The turn of a bot that this client runs. It is not for the screen."""
    awaited: tuple[int, ...] = ()
    """The seats whose entries the open step still needs."""
    waits: tuple[Wait, ...] = ()
    """The other clients that must write those entries."""
    proposals: tuple[Proposal, ...] = ()
    """The motions that are being voted on at the open step."""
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
    """When this client stops waiting for those logs."""
    newcomers: tuple[Player, ...] = ()
    """Who has asked for a seat while one is away. Their names are as they sent them."""
    watchers: int = 0
    """How many who have never had a seat follow the game."""
    practice: bool = False
    """Whether the player is alone with bots, and so may undo and peek."""
    can_undo: bool = False
    """Whether `Table.undo` has a move to undo now."""
    resigning: bool = False
    """Whether the player has resigned, and the entry awaits their next turn."""
    giving_up_seat: bool = False
    """Whether a bot is to take this player's seat before the next deal."""
    wants_seat: bool = False
    """Whether this client has no seat, and has asked for one."""
    sitting_down: bool = False
    """Whether this client has asked for any bot's seat."""
    may_sit: bool = False
    """Whether this client has no seat, and would get a bot's if it asked."""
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
    """Those of the `leaving` seats whose players stay until a bot has finished the hand."""

    @property
    def settled(self) -> bool:
        """Whether the game is over, and every seat has said that its log ends the same way."""
        return self.ending is not None and not self.unsettled

    @property
    def names(self) -> tuple[str, ...]:
        """The name in each seat, or "" for an empty one."""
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


def waiting_snapshot(seating: Seating, me: Player, away_since: dict[bytes, float]) -> Snapshot:
    """Return the snapshot of a waiting room, as the player `me` sees it."""
    # Our seat is found by key and commitment, not by name, since a rename may be under way.
    own_seats = (
        seat
        for seat, player in enumerate(seating.seats)
        if player and player.has_client and player.runs(me)
    )
    return Snapshot(
        stage="waiting",
        terms=seating.terms,
        seats=seat_infos(seating.seats, away_since),
        me=next(own_seats, None),
        host=seating.creator,
        unwilling=seating.unwilling,
    )


def known_name(key: bytes, name: str, known: Mapping[bytes, str], taken: Collection[str]) -> str:
    """Return the name to show for a key that asks to be called `name`.

    `known` has a regular table's names by key. A key that asks for one of those is shown under its
    own known name, or marked as new if it has none. `taken` has the names that others are shown by.
    """
    claimed = name.partition(" (")[0]  # The second Ben at a table comes as "Ben (2)".
    if comparable_name(claimed) not in map(comparable_name, known.values()):
        return name
    if key in known:
        return known[key]
    comparable_taken = {comparable_name(other) for other in taken}
    shown = f"{claimed} (new)"
    number = 1
    while comparable_name(shown) in comparable_taken:
        number += 1
        shown = f"{claimed} (new {number})"
    return shown


def with_known_names(snapshot: Snapshot, known: Mapping[bytes, str]) -> Snapshot:
    """Return the snapshot with each seated player's name passed through `known_name`."""
    seats = list(snapshot.seats)
    taken: list[str] = []
    for number, seat in enumerate(seats):
        if seat and seat.kind != "bot":
            name = known_name(seat.key, seat.name, known, taken)
            taken.append(name)
            seats[number] = replace(seat, name=name)
    return replace(snapshot, seats=tuple(seats))


def seat_infos(
    players: Sequence[Player | None], away_since: dict[bytes, float]
) -> tuple[SeatInfo | None, ...]:
    """Describe each seat. `away_since` is by key, and an empty seat is None."""
    return tuple(
        SeatInfo(name, player.kind, player.key, away_since.get(player.key)) if player else None
        for player, name in zip(players, display_names(players), strict=True)
    )
