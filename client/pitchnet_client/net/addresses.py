"""Which IP addresses this client offers, and which it is willing to dial."""

import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Final

# Addresses kept for documentation: they only ask the routing table for the way out.
_FAR_AWAY: Final = ((socket.AF_INET, "192.0.2.1"), (socket.AF_INET6, "2001:db8::1"))


def literal(host: str) -> IPv4Address | IPv6Address | None:
    """None for a name."""
    try:
        address = ip_address(host.strip("[]"))
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def is_loopback(host: str) -> bool:
    address = literal(host)
    return address.is_loopback if address else host == "localhost"


def is_nearby(host: str) -> bool:
    """Whether a web proxy could not reach it."""
    address = literal(host)
    return not address.is_global if address else host.endswith(".local") or "." not in host


def may_dial(host: str, *, loopback: bool) -> bool:
    """Whether to follow an address that a peer gave."""
    address = literal(host)
    if address is None or "%" in host:
        return False
    if address.is_loopback:
        return loopback
    this_host = address.version == 4 and address.packed[0] == 0
    special = address.is_link_local or address.is_multicast or address.is_reserved
    return not (this_host or special or address.is_unspecified)


def one_address(bind: str | None) -> str | None:
    """The address that `--bind` names, or None if it means all."""
    if not bind:
        return None
    address = literal(bind)
    if address is None:
        return bind
    return None if address.is_unspecified else str(address)


def lan_addresses() -> list[str]:
    """This machine's addresses as its neighbours would dial them, the likeliest first."""
    import ifaddr

    found = []
    for family, far_away in _FAR_AWAY:
        with suppress(OSError), socket.socket(family, socket.SOCK_DGRAM) as probe:
            probe.connect((far_away, 9))  # Connecting a datagram socket sends nothing.
            found.append(probe.getsockname()[0])
    for adapter in ifaddr.get_adapters():
        found += [ip.ip if isinstance(ip.ip, str) else ip.ip[0] for ip in adapter.ips]
    usable = [host for host in dict.fromkeys(found) if may_dial(host, loopback=False)]
    return sorted(usable, key=lambda host: ":" in host)
