"""Per-address limits: finding a client's IP address, and counting what that address uses."""

from collections.abc import Iterable, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

from pitchnet.wire.greeting import RefusalCode, refusal

IPNetwork = IPv4Network | IPv6Network


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    """Parse an IP address, or return None. An IPv4 address in IPv6 form becomes plain IPv4."""
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        return address.ipv4_mapped
    return address


def is_trusted_proxy(address: str, proxies: Sequence[IPNetwork]) -> bool:
    """Return whether the address lies in one of the trusted proxies' networks."""
    parsed = _parse(address) if proxies else None
    return parsed is not None and any(parsed in network for network in proxies)


def client_address(direct: str, forwarded: Iterable[str], proxies: Sequence[IPNetwork]) -> str:
    """Return the address that a connection counts against. For IPv6 that is its /64 network.

    `direct` is the socket's own peer, and `forwarded` holds the X-Forwarded-For headers. The answer
    is the nearest hop that is not a trusted proxy, since the client could have made up any hop
    beyond that.
    """
    hops = ",".join(forwarded).split(",")
    nearest = direct
    while hops and is_trusted_proxy(nearest, proxies) and _parse(hops[-1]):
        nearest = hops.pop()
    address = _parse(nearest)
    if isinstance(address, IPv6Address):
        return str(IPv6Network((int(address), 64), strict=False))  # One home has a whole /64.
    return str(address)


class AddressUsage:
    """What one address is using of the limits on connections, rooms and guessed codes."""

    __slots__ = ("_guess_limit", "address", "connections", "guesses", "tables")

    def __init__(self, address: str, guesses_per_minute: int) -> None:
        self.address = address
        self.connections = 0
        self.tables = 0
        """The rooms that were opened from this address and are still in use."""
        self.guesses = 0.0
        """Recent tries of a room's or a member's code. A full allowance drains in a minute."""
        self._guess_limit = guesses_per_minute

    @property
    def is_unused(self) -> bool:
        """Whether nothing is counted, so that the lobby can forget this address."""
        return not (self.connections or self.tables or self.guesses)

    def tick(self) -> None:
        """Forget one second's worth of guesses."""
        self.guesses = max(0.0, self.guesses - self._guess_limit / 60)

    def check_guess_limit(self) -> None:
        """Raise `RefusedError` if this address may not try another code yet.

        Call this before looking the code up. Otherwise a right guess would still be answered, which
        gives the code away.
        """
        if self.guesses + 1 > self._guess_limit:
            raise refusal(
                RefusalCode.LIMIT,
                "Too many wrong invites or new tables came from your address. "
                "Wait a minute and try again.",
            )
