"""Sums up one game's log from one player's point of view, for the history and its statistics.

`PastGame` is stored in the history's index, so its field names must not change.
"""

from typing import Literal

from msgspec import Struct

from pitchnet.rules import rules_title
from pitchnet.table import Log, PastHand, TableState

GameOutcome = Literal["won", "lost", "drawn", "unfinished", "watched"]


class Partner(Struct, frozen=True):
    """Another player on the same side for the whole of a game."""

    name: str
    key: str
    """The partner's key in hex. It is empty for a bot or a program, which is known by its name."""


class PastGame(Struct, frozen=True):
    """One line of a player's history: who played, how the game ended, and how the player did."""

    file: str
    """The name of the record's file in the records folder."""
    table: str
    """The table's id, in hex."""
    time: int
    """When the table opened, in seconds since 1970."""
    rules: str
    """The title of the rules."""
    names: tuple[str, ...]
    """The players' names, by seat."""
    seat: int | None
    """The last seat that this player held, or None if they only watched."""
    outcome: GameOutcome
    ending: str
    """Why the game ended, if it was not played to the end."""
    scores: tuple[int, ...]
    """The final scores, by side."""
    hands: int
    """How many hands were scored."""
    partners: tuple[Partner, ...]
    bids: tuple[tuple[int, bool], ...]
    """Each auction that this player won by their own choice: the bid, and whether it was made."""
    points: dict[str, tuple[int, int]]
    """For each kind of point, such as High: how often this player's camp took it, and how often
    anyone did."""


def summarise(file: str, log: Log, key: bytes) -> PastGame:
    """Sum up a game as the player with this key saw it. `file` is the name of its record."""
    state = log.state
    rules = state.terms.rules
    seat = last_seats(log).get(key)
    played = _hands_played(state, key)
    return PastGame(
        file=file,
        table=log.table_id.hex(),
        time=log.opening.opened_at,
        rules=rules_title(rules),
        names=state.names,
        seat=seat,
        outcome="unfinished" if _was_replaced_by_person(log, key) else _outcome(state, seat),
        ending=state.ending.reason if state.ending else "",
        scores=state.game.scores,
        hands=len(state.game.results),
        partners=() if seat is None else _partners(state, seat),
        bids=tuple(
            (past.hand.auction.high, past.result.made)
            for past in auctions_won(state, key)
            if past.result and past.hand.auction.high
        ),
        points={name: _point_counts(played, name) for name in rules.points} if played else {},
    )


def _hands_played(state: TableState, key: bytes) -> list[tuple[PastHand, int]]:
    """Return each finished hand in which this player had a seat, with that seat."""
    played = []
    for past in state.past:
        seat = past.roster.seat_of(key)
        if seat is not None:
            played.append((past, seat))
    return played


def auctions_won(state: TableState, key: bytes) -> list[PastHand]:
    """Return the scored hands in which this player made the highest bid."""
    scored = [past for past in state.past if past.result and past.hand.auction.high]
    return [past for past in scored if past.hand.auction.bidder == past.roster.seat_of(key)]


def last_seats(log: Log) -> dict[bytes, int]:
    """Return the last seat that each player held, by key. Bots are left out.

    A player who left a seat to a bot is included, and shares that seat's result.
    """
    rosters = (step.state.roster for step in log.steps)
    return {roster.players[seat].key: seat for roster in rosters for seat in roster.clients}


def _was_replaced_by_person(log: Log, key: bytes) -> bool:
    """Check whether another person took over this player's seat, and with it the seat's result."""
    seats = last_seats(log)
    if key not in seats:
        return False
    seat = seats[key]
    latest_first = (step.state.roster.players[seat] for step in reversed(log.steps))
    last_holder = next(
        player for player in latest_first if player.has_client and seats[player.key] == seat
    )
    return last_holder.key != key


def seat_held(state: TableState, key: bytes) -> int | None:
    """Return this player's seat, or else the one that they last held in a finished hand.

    A player who left a seat to a bot still shares its result.
    """
    for roster in (state.roster, *(past.roster for past in reversed(state.past))):
        seat = roster.seat_of(key)
        if seat is not None:
            return seat
    return None


def _outcome(state: TableState, seat: int | None) -> GameOutcome:
    ending = state.ending
    side_of = state.terms.rules.side_of
    if seat is None:
        return "watched"
    if ending is None:
        return "unfinished"
    if ending.winner is None:
        lost = ending.seat is not None and side_of(ending.seat) == side_of(seat)
        return "lost" if lost else "drawn"
    return "won" if ending.winner == side_of(seat) else "lost"


def _partners(state: TableState, seat: int) -> tuple[Partner, ...]:
    side_of = state.terms.rules.side_of
    return tuple(
        Partner(name, player.key.hex() if player.kind == "human" else "")
        for other, (name, player) in enumerate(zip(state.names, state.roster.players, strict=True))
        if other != seat and side_of(other) == side_of(seat)
    )


def _point_counts(played: list[tuple[PastHand, int]], point: str) -> tuple[int, int]:
    """Return how often the player's camp took this point, and how often anyone did."""
    taken = 0
    awarded = 0
    for past, seat in played:
        camp = past.result.awards[point].side if past.result else None
        if camp is not None:
            awarded += 1
            if camp == past.hand.camp_of(seat):
                taken += 1
    return taken, awarded
