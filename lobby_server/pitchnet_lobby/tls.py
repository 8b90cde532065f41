"""Loads the TLS certificate of a lobby that serves `wss://` itself, without a proxy."""

import ssl
from pathlib import Path

from pitchnet_lobby.config import SettingError
from pitchnet_lobby.monitoring import log
from pitchnet_lobby.settings import LobbySettings


def tls_context(settings: LobbySettings) -> ssl.SSLContext | None:
    """Return a server context with the settings' certificate, or None if they name none."""
    if not settings.tls_certificate:
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    _load_certificate(context, settings)
    return context


def _load_certificate(context: ssl.SSLContext, settings: LobbySettings) -> None:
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


def reload_certificate(context: ssl.SSLContext, settings: LobbySettings) -> None:
    """Load a renewed certificate into the context in use. If it is bad, keep the old one."""
    try:
        tls_context(settings)  # A load that fails half-way would spoil the context in use.
        _load_certificate(context, settings)
        log.info("Reloaded the certificate")
    except SettingError as error:
        log.error("Kept the old certificate. %s", error)
