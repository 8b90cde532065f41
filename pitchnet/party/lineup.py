"""Choosing who sits where in a party's next game."""

from collections.abc import Collection, Mapping, Sequence
from random import Random
from typing import Literal, TypeAlias

from pitchnet.party.messages import BOT, Seats

Partners: TypeAlias = Literal["same", "next", "draw"]
"""Whether the players keep their seats, move round to the next partner, or draw for seats."""


def next_seats(
    last: Seats,
    count: int,
    *,
    host: bytes,
    willing: Sequence[bytes],
    played: Mapping[bytes, int],
    partners: Partners,
    seed: bytes,
) -> Seats:
    """Return `count` seats for the next game, starting from those of the `last`.

    `willing` is the keys that are here and want a seat, in order of arrival, and `played` is how
    many games each has had. Whoever had no seat takes an empty one, or else a bot's. With new
    partners they also replace whoever has played most. The host always sits, since a game's creator
    must. `seed` is random bytes for the draw.
    """
    staying = (BOT, host, *willing)
    seats = _resized([key if key in staying else None for key in last], count)
    if partners == "next":
        seats = rotated(seats)
    elif partners == "draw":
        Random(seed).shuffle(seats)
    waiting = [key for key in willing if key not in seats and key != host]
    waiting.sort(key=lambda key: played.get(key, 0))
    free = _seats_held_by(seats, [None]) + _seats_held_by(seats, [BOT])
    guests = _seats_held_by(seats, set(willing) - {host})
    guests.sort(key=lambda seat: -played.get(seats[seat] or BOT, 0))
    if host not in seats:
        seats[(free or guests).pop(0)] = host
    on_offer = free if partners == "same" else free + guests
    for seat, key in zip(on_offer, waiting, strict=False):
        seats[seat] = key
    return tuple(seats)


def _seats_held_by(seats: Sequence[bytes | None], holders: Collection[bytes | None]) -> list[int]:
    return [seat for seat, key in enumerate(seats) if key in holders]


def _resized(seats: list[bytes | None], count: int) -> list[bytes | None]:
    """Add empty seats, or take away the last empty ones, then bots', and then people's."""
    seats += [None] * (count - len(seats))
    while len(seats) > count:
        spare = _seats_held_by(seats, [None]) or _seats_held_by(seats, [BOT]) or [len(seats) - 1]
        del seats[spare[-1]]
    return seats


def rotated(seats: Sequence[bytes | None]) -> list[bytes | None]:
    """Move all but seat 0 round a circle, so that everyone faces each of the others in turn."""
    count = len(seats)
    opposite = count // 2
    circle = [opposite, *range(1, opposite), *range(count - 1, opposite, -1)]
    moved = list(seats)
    for step, seat in enumerate(circle):
        moved[seat] = seats[circle[step - 1]]
    return moved
