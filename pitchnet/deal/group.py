"""The prime-order subgroup of Ed25519, with scalars as integers and points as 32 bytes."""

import struct
from collections.abc import Callable, Iterable
from functools import cache, reduce
from typing import Final

from nacl import bindings
from nacl.exceptions import CryptoError

from pitchnet.cards import HIDDEN, Card

ORDER: Final = 2**252 + 27742317777372353535851937790883648493
POINT_BYTES: Final = 32
IDENTITY: Final = (1).to_bytes(POINT_BYTES, "little")


class GroupError(Exception):
    """A point was off the curve, outside the subgroup, or the identity where that is no use."""


def _checked(operation: Callable[[bytes, bytes], bytes], left: bytes, right: bytes) -> bytes:
    try:
        return operation(left, right)
    except CryptoError:
        raise GroupError from None


def times_base(number: int) -> bytes:
    if not (number := number % ORDER):
        return IDENTITY
    return bindings.crypto_scalarmult_ed25519_base_noclamp(number.to_bytes(32, "little"))


def times(number: int, point: bytes) -> bytes:
    scalar = (number % ORDER).to_bytes(32, "little")
    return _checked(bindings.crypto_scalarmult_ed25519_noclamp, scalar, point)


def add(left: bytes, right: bytes) -> bytes:
    return right if left == IDENTITY else _checked(bindings.crypto_core_ed25519_add, left, right)


def subtract(left: bytes, right: bytes) -> bytes:
    return _checked(bindings.crypto_core_ed25519_sub, left, right)


def total(points: Iterable[bytes]) -> bytes:
    return reduce(add, points, IDENTITY)


def split_points(joined: bytes) -> tuple[bytes, ...]:
    return struct.unpack(f"{POINT_BYTES}s" * (len(joined) // POINT_BYTES), joined)


@cache
def card_point(card: Card) -> bytes:
    return times_base(card + 1)


@cache
def cards_by_point() -> dict[bytes, Card]:
    return {card_point(card): card for card in map(Card, range(HIDDEN))}
