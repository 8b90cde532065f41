"""Which address a connection counts against."""

from collections.abc import Iterable, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from typing import TypeAlias

Network: TypeAlias = IPv4Network | IPv6Network


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def is_trusted(address: str, proxies: Sequence[Network]) -> bool:
    parsed = _parse(address) if proxies else None
    return parsed is not None and any(parsed in network for network in proxies)


def client_address(direct: str, forwarded: Iterable[str], proxies: Sequence[Network]) -> str:
    """The nearest hop that is no trusted proxy. What lies beyond it, the client wrote itself."""
    hops = ",".join(forwarded).split(",")
    nearest = direct
    while hops and is_trusted(nearest, proxies) and _parse(hops[-1]):
        nearest = hops.pop()
    address = _parse(nearest)
    if isinstance(address, IPv6Address):
        return str(IPv6Network((int(address), 64), strict=False))  # One home has a whole /64.
    return str(address)
