"""Which IP addresses this client offers, and which it is willing to dial."""

import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Final

# These are reserved for documentation. They serve only to ask the system for its default route.
_PROBE_ADDRESSES: Final = ((socket.AF_INET, "192.0.2.1"), (socket.AF_INET6, "2001:db8::1"))


def parse_ip(host: str) -> IPv4Address | IPv6Address | None:
    """Parse an IP address, or return None if `host` is a name. IPv4-mapped IPv6 becomes IPv4."""
    try:
        address = ip_address(host.strip("[]"))
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def is_loopback(host: str) -> bool:
    """Check whether `host` is a loopback address or `localhost`."""
    address = parse_ip(host)
    return address.is_loopback if address else host == "localhost"


def is_local_host(host: str) -> bool:
    """Check whether `host` is a private address or a local name, which no web proxy could reach."""
    address = parse_ip(host)
    return not address.is_global if address else host.endswith(".local") or "." not in host


def may_dial(host: str, *, loopback: bool) -> bool:
    """Check whether it is safe to dial an address that a peer supplied.

    Only an ordinary unicast IP address passes. A loopback address passes only if `loopback` is
    true.
    """
    address = parse_ip(host)
    if address is None or "%" in host:
        return False
    if address.is_loopback:
        return loopback
    means_this_host = address.version == 4 and address.packed[0] == 0  # 0.0.0.0/8
    is_special = address.is_link_local or address.is_multicast or address.is_reserved
    return not (means_this_host or is_special or address.is_unspecified)


def bound_address(bind: str | None) -> str | None:
    """Return the single address that `--bind` names, or None if it stands for all addresses."""
    if not bind:
        return None
    address = parse_ip(bind)
    if address is None:
        return bind
    return None if address.is_unspecified else str(address)


def lan_addresses() -> list[str]:
    """Return this machine's addresses that others on the LAN could dial, the likeliest first."""
    import ifaddr

    found = []
    for family, probe_address in _PROBE_ADDRESSES:
        with suppress(OSError), socket.socket(family, socket.SOCK_DGRAM) as probe:
            probe.connect((probe_address, 9))  # Connecting a datagram socket sends nothing.
            found.append(probe.getsockname()[0])
    for adapter in ifaddr.get_adapters():
        found += [ip.ip if isinstance(ip.ip, str) else ip.ip[0] for ip in adapter.ips]
    usable = [host for host in dict.fromkeys(found) if may_dial(host, loopback=False)]
    return sorted(usable, key=lambda host: ":" in host)  # IPv4 before IPv6.
