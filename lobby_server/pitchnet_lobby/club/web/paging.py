"""Cuts a long list into numbered pages, for the club's site."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Paged(Generic[T]):
    """The items of page `number`, counted from 1, and how many pages there are."""

    items: Sequence[T]
    number: int
    pages: int


def paged(items: Sequence[T], number: int, size: int) -> Paged[T] | None:
    """Return one page of `size` items, or None if there is none. An empty list has one page."""
    pages = max(1, math.ceil(len(items) / size))
    if not 1 <= number <= pages:
        return None
    return Paged(items[(number - 1) * size : number * size], number, pages)
