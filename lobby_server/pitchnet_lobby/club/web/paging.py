"""Cuts a long list into pages."""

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
    """Give one page, or None past the last. An empty list has one page."""
    pages = max(1, -(-len(items) // size))
    if not 1 <= number <= pages:
        return None
    return Paged(items[(number - 1) * size : number * size], number, pages)
