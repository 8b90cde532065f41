"""Runs the lobby as a process of its own: bare `pitchnet-lobby`, and `pitchnet-lobby check`."""

import argparse
import asyncio
import logging
import signal
import ssl
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from importlib.util import find_spec
from pathlib import Path

from pitchnet.parsing.typed import describe_value
from pitchnet.rules import rules_title
from pitchnet.wire.invite import LobbyAddress
from pitchnet_lobby.config import SettingError, house_rules
from pitchnet_lobby.hooks import Hooks
from pitchnet_lobby.lobby import Lobby
from pitchnet_lobby.monitoring import LobbyStats, log
from pitchnet_lobby.server import ListenError, listen, serving
from pitchnet_lobby.settings import LobbySettings
from pitchnet_lobby.tls import reload_certificate, tls_context
from pitchnet_lobby.tuning import (
    collect_garbage_in_small_steps,
    fastest_loop_factory,
    raise_open_file_limit,
    shorten_thread_switch_interval,
)


def check(settings: LobbySettings, args: argparse.Namespace) -> None:
    """Check the settings, the certificate and the database without serving, and print a summary."""
    _check_extras(settings)
    _check_addresses(settings)
    rules = house_rules(settings)
    tls = tls_context(settings)
    if settings.data:
        from pitchnet_lobby.club.database import check_database

        check_database(Path(settings.data))
    print("The settings are good.")
    print(f"address:     {_url(settings, settings.port)}{' (with TLS)' if tls else ''}")
    print(f"membership:  {settings.membership}")
    print(f"house rules: {rules_title(rules) if rules else 'none'}")
    print(f"ladder:      {'on' if settings.ladder else 'off'}")
    print(f"data:        {settings.data or 'nothing is stored'}")


def serve(settings: LobbySettings, args: argparse.Namespace) -> None:
    """Set up logging, tune the process, and serve until SIGTERM or Ctrl-C."""
    _check_extras(settings)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", stream=sys.stderr)
    log.setLevel(settings.log_level.upper())
    raise_open_file_limit(settings.max_connections)
    shorten_thread_switch_interval()
    with asyncio.Runner(loop_factory=fastest_loop_factory()) as runner:
        runner.run(_serve(settings))


async def _serve(settings: LobbySettings) -> None:
    tls = tls_context(settings)
    stop = asyncio.Event()
    if sys.platform != "win32":  # Windows has only Ctrl-C.
        on_signal = asyncio.get_running_loop().add_signal_handler
        on_signal(signal.SIGTERM, stop.set)
        on_signal(signal.SIGINT, stop.set)
        on_signal(signal.SIGHUP, lambda: reload_certificate(tls, settings) if tls else None)
    async with running(settings, tls) as (lobby, port):
        collector = asyncio.create_task(collect_garbage_in_small_steps())
        everywhere = " and on this machine's other addresses" if settings.listens_everywhere else ""
        print(f"Lobby ready at {_url(settings, port)}{everywhere}", flush=True)
        await stop.wait()
        collector.cancel()
        log.info("Stopping: closing %d connections", len(lobby.peers))


@asynccontextmanager
async def running(
    settings: LobbySettings, tls: ssl.SSLContext | None = None
) -> AsyncIterator[tuple[Lobby, int]]:
    """Serve a lobby until the block ends, and yield it with its port.

    The club and the metrics are started, and imported, only if the settings turn them on.
    """
    rules = house_rules(settings)
    stats = LobbyStats()
    async with AsyncExitStack() as stack:
        if settings.is_club:
            from pitchnet_lobby.club.service import Club

            club = await stack.enter_async_context(Club(settings, stats))
            lobby = Lobby(settings, rules, club, stats)
            club.lobby = lobby
        else:
            lobby = Lobby(settings, rules, Hooks(), stats)
        if settings.metrics_port:
            from pitchnet_lobby.metrics import serving_metrics

            stack.enter_context(serving_metrics(lobby))
        port = await stack.enter_async_context(serving(lobby, tls))
        yield lobby, port


def _url(settings: LobbySettings, port: int) -> str:
    host = "localhost" if settings.listens_everywhere else settings.bind.strip("[]")
    return LobbyAddress(host, port, bool(settings.tls_certificate), settings.path).url


def _check_extras(settings: LobbySettings) -> None:
    """Raise `SettingError` if a setting needs an optional package that is not installed."""
    for setting, module in (("ladder", "openskill"), ("metrics_port", "prometheus_client")):
        if getattr(settings, setting) and not find_spec(module):
            raise SettingError(
                f"{setting} needs the club extra. In pitchnet's folder, run: pip install '.[club]'"
            )


def _check_addresses(settings: LobbySettings) -> None:
    """Check that each address can be listened on. A running lobby may have the port, so use 0."""
    for name in ("bind", "metrics_bind") if settings.metrics_port else ("bind",):
        if address := getattr(settings, name):
            try:
                listen(address, 0).close()
            except ListenError:
                raise SettingError(
                    f"{name}: {describe_value(address)} is not an address of this machine."
                ) from None
