"""Which address a connection counts against, and what that address has used of the limits."""

from collections.abc import Iterable, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

from pitchnet.wire.greeting import RefusalCode, refusal

IPNetwork = IPv4Network | IPv6Network


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def is_trusted(address: str, proxies: Sequence[IPNetwork]) -> bool:
    parsed = _parse(address) if proxies else None
    return parsed is not None and any(parsed in network for network in proxies)


def client_address(direct: str, forwarded: Iterable[str], proxies: Sequence[IPNetwork]) -> str:
    """The nearest hop that is no trusted proxy. What lies beyond it, the client wrote itself."""
    hops = ",".join(forwarded).split(",")
    nearest = direct
    while hops and is_trusted(nearest, proxies) and _parse(hops[-1]):
        nearest = hops.pop()
    address = _parse(nearest)
    if isinstance(address, IPv6Address):
        return str(IPv6Network((int(address), 64), strict=False))  # One home has a whole /64.
    return str(address)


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
                RefusalCode.LIMIT,
                "Too many wrong invites or new tables came from your address. "
                "Wait a minute and try again.",
            )
