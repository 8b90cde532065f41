"""The names and addresses by which a lobby is reached, and the check that a sign-in is for it.

A client signs the host that it dialled. Unless the lobby checks that host, another lobby could
pass its visitors' sign-ins on, and come in as them.
"""

import socket
import time
from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv4Interface, ip_address
from typing import Final

from pitchnet.wire.greeting import RefusalCode, refusal
from pitchnet.wording.text import clean_text
from pitchnet_lobby.settings import LobbySettings

_LOCAL_DOMAINS: Final = ("", ".local", ".lan", ".home", ".home.arpa", ".localdomain")
_INTERNET_ADDRESS: Final = "192.0.2.1"  # Kept for documentation, so on nobody's own network.
_CACHE_SECONDS: Final = 5


def check_host(settings: LobbySettings, host: str) -> None:
    """Raise `RefusedError` unless `host`, which a client signed, is a name of this lobby.

    The setting `hosts` lists those names. Without it a club accepts its own machine's names, and an
    open lobby that stores nothing accepts any.
    """
    if settings.hosts:
        if host not in settings.hosts:
            raise refusal(RefusalCode.BAD_PROOF, f"Reach this lobby as {settings.hosts[0]}.")
    elif settings.is_club and not _is_this_machine(settings, host):
        raise refusal(
            RefusalCode.BAD_PROOF,
            f"This club does not answer to {clean_text(host, 100)}. If that is its address, "
            "whoever runs its lobby must add it to the setting hosts.",
        )


def _is_this_machine(settings: LobbySettings, host: str) -> bool:
    # A name is never looked up, since its owner can point it anywhere.
    period = int(time.monotonic()) // _CACHE_SECONDS
    is_bound_name = not settings.listens_everywhere and host == settings.bind.lower()
    return is_bound_name or host in _own_hosts(period)


@lru_cache(1)
def _own_hosts(period: int) -> frozenset[str]:
    """List this machine's names and addresses.

    `period` only keys the cache. A laptop's addresses change, so the list must not be kept long.
    """
    import ifaddr

    name = socket.gethostname().lower()
    hosts = {"localhost", "127.0.0.1", "::1", name}
    hosts.update(name.partition(".")[0] + domain for domain in _LOCAL_DOMAINS)
    for adapter in ifaddr.get_adapters():
        for ip in adapter.ips:
            text = ip.ip if isinstance(ip.ip, str) else ip.ip[0]  # ifaddr gives IPv6 as a tuple.
            hosts.add(str(ip_address(text)))
    return frozenset(hosts)


def own_address() -> str:
    """Return the IPv4 address at which others on the network reach this machine, or `localhost`.

    The list of adapters also has those that are down or virtual, so the routing table decides.
    """
    import ifaddr

    targets = [_INTERNET_ADDRESS]
    for adapter in ifaddr.get_adapters():  # For a network that has no router.
        for ip in adapter.ips:
            if isinstance(ip.ip, str):
                network = IPv4Interface((ip.ip, ip.network_prefix)).network
                if not (network.is_loopback or network.is_link_local):
                    targets.append(str(network.broadcast_address))
    for target in targets:
        if source := _source_for(target):
            return source
    return "localhost"


def _source_for(target: str) -> str | None:
    """Ask the routing table from which address it would reach the target. Nothing is sent."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, True)
        probe.connect((target, 9))
        return str(probe.getsockname()[0])
    return None
