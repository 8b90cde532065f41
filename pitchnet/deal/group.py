"""The curve arithmetic with which cards are encrypted.

The group is the prime-order subgroup of Ed25519. A scalar is an `int`, and a point is its 32-byte
encoding. Each card stands for one fixed point.
"""

import struct
from collections.abc import Callable, Iterable
from functools import cache, reduce
from typing import Final

from nacl import bindings
from nacl.exceptions import CryptoError

from pitchnet.cards import HIDDEN, Card

ORDER: Final = 2**252 + 27742317777372353535851937790883648493
"""The number of points in the group. Scalars are taken modulo this."""
POINT_BYTES: Final = 32
IDENTITY: Final = (1).to_bytes(POINT_BYTES, "little")
"""The neutral point: adding it changes nothing."""


class GroupError(Exception):
    """A point was off the curve, was outside the subgroup, or was the identity in a product."""


def _checked(operation: Callable[[bytes, bytes], bytes], left: bytes, right: bytes) -> bytes:
    try:
        return operation(left, right)
    except CryptoError:
        raise GroupError from None


def times_base(number: int) -> bytes:
    """Multiply the group's base point by a scalar."""
    number %= ORDER
    if number == 0:
        return IDENTITY
    return bindings.crypto_scalarmult_ed25519_base_noclamp(number.to_bytes(32, "little"))


def times(number: int, point: bytes) -> bytes:
    """Multiply a point by a scalar, or raise `GroupError`."""
    scalar = (number % ORDER).to_bytes(32, "little")
    return _checked(bindings.crypto_scalarmult_ed25519_noclamp, scalar, point)


def add(left: bytes, right: bytes) -> bytes:
    """Add two points, or raise `GroupError`."""
    return right if left == IDENTITY else _checked(bindings.crypto_core_ed25519_add, left, right)


def subtract(left: bytes, right: bytes) -> bytes:
    """Subtract `right` from `left`, or raise `GroupError`."""
    return _checked(bindings.crypto_core_ed25519_sub, left, right)


def total(points: Iterable[bytes]) -> bytes:
    """Return the sum of the points, or raise `GroupError`."""
    return reduce(add, points, IDENTITY)


def split_points(joined: bytes) -> tuple[bytes, ...]:
    """Split points that were joined end to end."""
    return struct.unpack(f"{POINT_BYTES}s" * (len(joined) // POINT_BYTES), joined)


@cache
def card_point(card: Card) -> bytes:
    """Return the point that stands for a card."""
    return times_base(card + 1)


@cache
def cards_by_point() -> dict[bytes, Card]:
    """Return the inverse of `card_point`, for every card of the fullest deck."""
    return {card_point(card): card for card in map(Card, range(HIDDEN))}
