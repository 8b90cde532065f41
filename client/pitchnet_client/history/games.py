"""One past game, from one player's side."""

from typing import Literal

from msgspec import Struct

from pitchnet.rules import rules_title
from pitchnet.table import Log, PastHand, TableState

GameOutcome = Literal["won", "lost", "drawn", "unfinished", "watched"]


class Partner(Struct, frozen=True):
    name: str
    key: str
    """In hex. Empty for a bot, which goes by its name."""


class PastGame(Struct, frozen=True):
    file: str
    table: str
    time: int
    """When the table opened, in seconds since 1970."""
    rules: str
    names: tuple[str, ...]
    seat: int | None
    outcome: GameOutcome
    ending: str
    """Why the game ended, if not at cards."""
    scores: tuple[int, ...]
    """By side."""
    hands: int
    partners: tuple[Partner, ...]
    bids: tuple[tuple[int, bool], ...]
    """Each auction that this player won by their own choice: the bid, and whether it was made."""
    points: dict[str, tuple[int, int]]
    """For each point: how often this player's side took it, and how often any side did."""


def summarise(file: str, log: Log, key: bytes) -> PastGame:
    state, rules = log.state, log.state.terms.rules
    seat = last_seats(log).get(key)
    played = [(past, own) for past in state.past if (own := past.roster.seat_of(key)) is not None]
    return PastGame(
        file=file,
        table=log.table_id.hex(),
        time=log.opening.opened_at,
        rules=rules_title(rules),
        names=state.names,
        seat=seat,
        outcome="unfinished" if _was_succeeded(log, key) else _outcome(state, seat),
        ending=state.ending.reason if state.ending else "",
        scores=state.game.scores,
        hands=len(state.game.results),
        partners=() if seat is None else _partners(state, seat),
        bids=tuple(
            (past.hand.auction.high, past.result.made)
            for past in auctions_won(state, key)
            if past.result and past.hand.auction.high
        ),
        points={name: _taken(played, name) for name in rules.points} if played else {},
    )


def auctions_won(state: TableState, key: bytes) -> list[PastHand]:
    """Give the scored hands in which this player made the highest bid."""
    scored = [past for past in state.past if past.result and past.hand.auction.high]
    return [past for past in scored if past.hand.auction.bidder == past.roster.seat_of(key)]


def last_seats(log: Log) -> dict[bytes, int]:
    """Give each person's last seat by their key. One who left it to a bot shares its result."""
    rosters = (step.state.roster for step in log.steps)
    return {roster.players[seat].key: seat for roster in rosters for seat in roster.clients}


def _was_succeeded(log: Log, key: bytes) -> bool:
    """Say whether another person took this player's seat, and with it the seat's result."""
    seats = last_seats(log)
    if key not in seats:
        return False
    holders = (step.state.roster.players[seats[key]] for step in reversed(log.steps))
    heirs = (it.key for it in holders if it.has_client and seats[it.key] == seats[key])
    return next(heirs) != key


def seat_held(state: TableState, key: bytes) -> int | None:
    """A player who left a seat to a bot still shares its result."""
    rosters = [state.roster, *(past.roster for past in reversed(state.past))]
    return next((seat for roster in rosters if (seat := roster.seat_of(key)) is not None), None)


def _outcome(state: TableState, seat: int | None) -> GameOutcome:
    ending, side_of = state.ending, state.terms.rules.side_of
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


def _taken(played: list[tuple[PastHand, int]], point: str) -> tuple[int, int]:
    ours = [
        side == past.hand.camp_of(own)
        for past, own in played
        if past.result and (side := past.result.awards[point].side) is not None
    ]
    return sum(ours), len(ours)
