"""What a bot can tell a person."""

from msgspec import Struct

from pitchnet.actions import Action


class Hint(Struct, frozen=True):
    action: Action
    reason: str
    """One sentence for a beginner."""
    chances: dict[int, float] = {}
    """While bidding: the chance, from 0 to 1, of making each legal bid, by `Bid.value`."""


class Remark(Struct, frozen=True):
    """A move that could have been better, going by what its seat knew then."""

    index: int
    """The move's place in the hand's actions, from 0."""
    played: Action
    better: Action
    cost: float
    """The net points that the move gave up, on average."""
    reason: str
    """Why `better` is better, in one sentence."""
