"""The lobby as a process of its own: start-up checks, TLS, logs and signals."""

import argparse
import asyncio
import gc
import itertools
import logging
import signal
import ssl
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Final

from pitchnet.invite import LobbyAddress
from pitchnet.rules import rules_title
from pitchnet_lobby.config import SettingError, house_rules
from pitchnet_lobby.hooks import Hooks
from pitchnet_lobby.lobby import Lobby
from pitchnet_lobby.server import serving
from pitchnet_lobby.settings import Settings
from pitchnet_lobby.tally import Tally, log

FULL_COLLECTION_SECONDS: Final = 900


def check(settings: Settings, args: argparse.Namespace) -> None:
    _check_extras(settings)
    rules, tls = house_rules(settings), _tls_context(settings)
    if settings.data:
        from pitchnet_lobby.club.database import check_database

        check_database(Path(settings.data))
    print("The settings are good.")
    print(f"address:     {_url(settings, settings.port)}{' (with TLS)' if tls else ''}")
    print(f"membership:  {settings.membership}")
    print(f"house rules: {rules_title(rules) if rules else 'none'}")
    print(f"ladder:      {'on' if settings.ladder else 'off'}")
    print(f"data:        {settings.data or 'nothing is stored'}")


def serve(settings: Settings, args: argparse.Namespace) -> None:
    _check_extras(settings)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", stream=sys.stderr)
    log.setLevel(settings.log_level.upper())
    _allow_many_files(settings.max_connections)
    with asyncio.Runner(loop_factory=_fastest_loop()) as runner:
        runner.run(_serve(settings))


async def _serve(settings: Settings) -> None:
    tls, stop = _tls_context(settings), asyncio.Event()
    _on_signal("SIGTERM", stop.set)
    _on_signal("SIGINT", stop.set)
    _on_signal("SIGHUP", lambda: _reload_certificate(tls, settings) if tls else None)
    async with running(settings, tls) as (lobby, port):
        collector = asyncio.create_task(_collect_in_small_steps())
        everywhere = " and on this machine's other addresses" if _is_everywhere(settings) else ""
        print(f"Lobby ready at {_url(settings, port)}{everywhere}", flush=True)
        await stop.wait()
        collector.cancel()
        log.info("Stopping: closing %d connections", len(lobby.peers))


@asynccontextmanager
async def running(
    settings: Settings, tls: ssl.SSLContext | None = None
) -> AsyncIterator[tuple[Lobby, int]]:
    """The lobby with all that its settings turn on, and its port. The rest is never imported."""
    rules, tally = house_rules(settings), Tally()
    async with AsyncExitStack() as stack:
        if settings.data or settings.membership != "open":
            from pitchnet_lobby.club.service import Club

            club = await stack.enter_async_context(Club(settings, tally))
            lobby = club.lobby = Lobby(settings, rules, club, tally)
        else:
            lobby = Lobby(settings, rules, Hooks(), tally)
        if settings.metrics_port:
            from pitchnet_lobby.metrics import serving_metrics

            stack.enter_context(serving_metrics(lobby))
        yield lobby, await stack.enter_async_context(serving(lobby, tls))


def _is_everywhere(settings: Settings) -> bool:
    return settings.bind.strip("[]") in ("", "0.0.0.0", "::")


def _url(settings: Settings, port: int) -> str:
    host = "localhost" if _is_everywhere(settings) else settings.bind.strip("[]")
    return LobbyAddress(host, port, bool(settings.tls_certificate), settings.path).url


def _check_extras(settings: Settings) -> None:
    for setting, module in (("ladder", "openskill"), ("metrics_port", "prometheus_client")):
        if getattr(settings, setting) and not find_spec(module):
            raise SettingError(
                f"{setting} needs the club extra. In pitchnet's folder, run: pip install '.[club]'"
            )


def _tls_context(settings: Settings) -> ssl.SSLContext | None:
    if not settings.tls_certificate:
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    _load_certificate(context, settings)
    return context


def _load_certificate(context: ssl.SSLContext, settings: Settings) -> None:
    for name in ("tls_certificate", "tls_key"):
        if path := getattr(settings, name):
            try:
                Path(path).open("rb").close()
            except OSError as error:
                raise SettingError(f"{name}: {path} cannot be read: {error.strerror}.") from None
    try:
        context.load_cert_chain(settings.tls_certificate, settings.tls_key or None, password="")
    except ssl.SSLError:
        raise SettingError(
            "tls_certificate and tls_key must be a PEM certificate and its own private key, "
            "with no password."
        ) from None


def _reload_certificate(context: ssl.SSLContext, settings: Settings) -> None:
    try:
        _tls_context(settings)  # A load that fails half-way would spoil the context in use.
        _load_certificate(context, settings)
        log.info("Reloaded the certificate")
    except SettingError as error:
        log.error("Kept the old certificate. %s", error)


def _on_signal(name: str, action: Callable[[], None]) -> None:
    with suppress(AttributeError, NotImplementedError):  # Windows has only Ctrl-C.
        asyncio.get_running_loop().add_signal_handler(getattr(signal, name), action)


def _fastest_loop() -> Callable[[], asyncio.AbstractEventLoop] | None:
    try:
        import uvloop
    except ImportError:
        return None
    return uvloop.new_event_loop


def _allow_many_files(connections: int) -> None:
    """The usual limit of 1,024 open files is far below what a lobby can serve."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = connections + 256
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if 0 <= soft < allowed:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))


async def _collect_in_small_steps() -> None:
    """Set aside what has survived one collection, and look again rarely, or if memory doubles.

    Walking the objects of 10,000 connections stops the relay for a third of a second, and finds
    next to nothing, since a connection that closes is freed without the collector.
    """
    blocks = 0
    for second in itertools.count():
        full = second % FULL_COLLECTION_SECONDS == 0 or sys.getallocatedblocks() > 2 * blocks
        if full:
            gc.unfreeze()
        gc.collect()
        gc.freeze()
        if full:
            blocks = sys.getallocatedblocks()
        await asyncio.sleep(1)
