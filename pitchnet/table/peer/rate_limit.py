"""A limit on how often each peer may make this client do some piece of work."""

from typing import Final

_MAX_PEERS: Final = 256
"""Beyond this many, the peer that was heard from longest ago is forgotten."""


class RateLimiter:
    """A rate limiter that allows each peer `burst` requests at once, and then `per_second`."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._interval = 1 / per_second
        self._credit = (burst - 1) * self._interval
        self._busy_until: dict[bytes, float] = {}
        """When each peer's requests so far would have been served, at the steady rate."""

    def allows(self, peer: bytes, now: float) -> bool:
        """Return whether to serve a request from this peer now, and if so count it."""
        busy_until = max(self._busy_until.pop(peer, now), now)
        allowed = busy_until - now <= self._credit
        if allowed:
            busy_until += self._interval
        self._busy_until[peer] = busy_until
        if len(self._busy_until) > _MAX_PEERS:
            del self._busy_until[next(iter(self._busy_until))]
        return allowed
