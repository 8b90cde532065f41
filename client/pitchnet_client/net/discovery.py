"""Announces tables on the LAN and finds them, by multicast DNS. See docs/link-protocol.md."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from ipaddress import ip_interface
from typing import Final

import ifaddr
from zeroconf import Error, InterfaceChoice, IPVersion, ServiceStateChange, Zeroconf
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from pitchnet.errors import PitchError
from pitchnet.wire.invite import Invite, LobbyAddress, is_code
from pitchnet.wording.text import clean_name, clean_text
from pitchnet_client.net.addresses import bound_address, is_loopback, lan_addresses, may_dial
from pitchnet_client.net.nearby import Nearby, NearbyTable

SERVICE_TYPE: Final = "_pitchnet._tcp.local."
_MAX_TABLES: Final = 64
_MAX_ADDRESSES: Final = 8
_LOOKUP_MILLISECONDS: Final = 3000

# zeroconf would write over the screen about each interface that cannot multicast.
logging.getLogger("zeroconf").setLevel(logging.CRITICAL + 1)


class DiscoveryError(PitchError):
    """Multicast DNS cannot be used here."""


@asynccontextmanager
async def _responder(bind: str | None) -> AsyncIterator[AsyncZeroconf]:
    """Run multicast DNS on the address that `bind` names, or on every interface."""
    address = bound_address(bind)
    hosts = [address] if address else lan_addresses()
    has_only_ipv6 = bool(hosts) and all(":" in host for host in hosts)
    version = IPVersion.V6Only if has_only_ipv6 else IPVersion.V4Only
    try:
        responder = AsyncZeroconf([address] if address else InterfaceChoice.All, ip_version=version)
    except (OSError, RuntimeError, ValueError) as error:
        raise DiscoveryError(f"LAN discovery does not work here ({error}).") from None
    try:
        yield responder
    finally:
        await responder.async_close()


@asynccontextmanager
async def announcer(
    bind: str | None,
) -> AsyncIterator[Callable[[NearbyTable | None], Awaitable[None]]]:
    """Yield a function that announces a table on the LAN, in place of the previous one.

    Passing it None withdraws the announcement, and so does the end of the block.
    """
    label = f"pitchnet-{secrets.token_hex(6)}"
    address = bound_address(bind)
    hosts = [address] if address else lan_addresses()[:_MAX_ADDRESSES]

    async def announce(table: NearbyTable | None) -> None:
        try:
            if table is None:
                await responder.async_unregister_all_services()
            else:
                # The label is random, so there is no clash to probe for.
                await responder.async_update_service(_service_info(table, label, hosts))
        except (Error, OSError, ValueError) as error:
            raise DiscoveryError(f"The table cannot be announced on the LAN ({error}).") from None

    async with _responder(bind) as responder:
        yield announce


def _service_info(table: NearbyTable, label: str, hosts: list[str]) -> AsyncServiceInfo:
    assert isinstance(table.invite.lobby, LobbyAddress)
    properties = {
        "txtvers": "1",
        "code": table.invite.code,
        "host": clean_name(table.host),
        "rules": table.rules[:60],
        "free": str(table.free_seats),
        "started": str(int(table.started)),
    }
    return AsyncServiceInfo(
        SERVICE_TYPE,
        f"{label}.{SERVICE_TYPE}",
        port=table.invite.lobby.port,
        properties={"sign": table.sign} if table.sign else properties,
        server=f"{label}.local.",
        parsed_addresses=hosts,
    )


def read_service(info: AsyncServiceInfo, *, loopback: bool) -> NearbyTable | None:
    """Return the table that a service announces, or None if the announcement is unusable.

    Anyone on the LAN can announce anything, so every field is checked or cleaned. `loopback` is
    whether a loopback address is acceptable.
    """
    text = {key: (value or b"").decode(errors="replace") for key, value in info.properties.items()}
    hosts = [host for host in info.parsed_addresses() if may_dial(host, loopback=loopback)]
    code = text.get(b"code", "")
    free = text.get(b"free", "")
    sign = info.properties.get(b"sign") or b""
    is_table = is_code(code) and text.get(b"txtvers") == "1"
    if not (hosts and info.port and (sign or is_table)):
        return None
    return NearbyTable(
        invite=Invite(code, LobbyAddress(min(hosts, key=_preference), info.port)),
        host=clean_name(text.get(b"host", "")),
        rules=clean_text(text.get(b"rules", ""), 60),
        free_seats=int(free) if free in tuple("0123456") else 0,
        started=text.get(b"started") == "1",
        sign=sign,
    )


def _preference(host: str) -> tuple[bool, bool, bool]:
    """Return a sort key that puts the best of a host's addresses first.

    An address that this machine has too comes last, as it is often a virtual bridge's. Otherwise
    one on a network of this machine is best, and IPv4 is better than IPv6.
    """
    ours = [
        ip_interface((ip.ip if isinstance(ip.ip, str) else ip.ip[0], ip.network_prefix))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
    ]
    address = ip_interface(host).ip
    is_also_ours = any(address == interface.ip for interface in ours)
    is_on_our_network = any(address in interface.network for interface in ours)
    return is_also_ours, not is_on_our_network, address.version == 6


@asynccontextmanager
async def browse(bind: str | None) -> AsyncIterator[Nearby]:
    """Look for tables on the LAN within the block, and yield a list that is kept up to date."""
    nearby = Nearby()
    lookups: dict[str, asyncio.Task[None]] = {}

    async def look_up(zeroconf: Zeroconf, name: str) -> None:
        try:
            info = AsyncServiceInfo(SERVICE_TYPE, name)
        except Error:
            return
        if await info.async_request(zeroconf, _LOOKUP_MILLISECONDS):
            nearby.update(name, read_service(info, loopback=is_loopback(bind or "")))

    def on_service_change(
        zeroconf: Zeroconf, service_type: str, name: str, state_change: ServiceStateChange
    ) -> None:
        if earlier := lookups.pop(name, None):
            earlier.cancel()
        if state_change is ServiceStateChange.Removed:
            nearby.update(name, None)
        elif len(lookups) < _MAX_TABLES:
            lookups[name] = asyncio.create_task(look_up(zeroconf, name))

    async with _responder(bind) as responder:
        browser = AsyncServiceBrowser(
            responder.zeroconf, SERVICE_TYPE, handlers=[on_service_change]
        )
        try:
            yield nearby
        finally:
            await browser.async_cancel()
            for lookup in lookups.values():
                lookup.cancel()
