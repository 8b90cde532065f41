"""What one address has used of the lobby's limits."""

from pitchnet.wire.greeting import Reason, refusal


class Usage:
    """One address's share. Guesses are a bucket that drains in a minute."""

    __slots__ = ("_guess_limit", "address", "connections", "guesses", "tables")

    def __init__(self, address: str, guesses_per_minute: int) -> None:
        self.address = address
        self.connections = 0
        self.tables = 0
        self.guesses = 0.0
        self._guess_limit = guesses_per_minute

    @property
    def unused(self) -> bool:
        return not (self.connections or self.tables or self.guesses)

    def tick(self) -> None:
        self.guesses = max(0.0, self.guesses - self._guess_limit / 60)

    def check_may_guess(self) -> None:
        """Ask before looking a code up: an answer to a right guess would give the code away."""
        if self.guesses + 1 > self._guess_limit:
            raise refusal(
                Reason.LIMIT,
                "Too many wrong invites or new tables came from your address. "
                "Wait a minute and try again.",
            )
