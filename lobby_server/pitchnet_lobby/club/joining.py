"""The address that a club gives out, and the lines that its players type to take part."""

import re

from pitchnet.wire.invite import LobbyAddress
from pitchnet_lobby.hosts import own_address
from pitchnet_lobby.settings import LobbySettings


def public_address(settings: LobbySettings) -> LobbyAddress:
    """Work out what players dial. A lobby with a domain name and no certificate has a proxy."""
    has_certificate = bool(settings.tls_certificate)
    if not settings.hosts:
        host = own_address() if settings.listens_everywhere else settings.bind.strip("[]")
        return LobbyAddress(host, settings.port, has_certificate, settings.path)
    host = settings.hosts[0]
    is_domain = re.search(r"\.(?!local$|lan$|home$)[a-z][\w-]*$", host)
    if not has_certificate and (is_domain or settings.trusted_proxies):
        return LobbyAddress(host, 443, secure=True, path=settings.path)
    return LobbyAddress(host, settings.port, has_certificate, settings.path)


def page_url(address: LobbyAddress) -> str:
    """Give the address of the club's page, without its last slash."""
    return address.url.replace("ws", "http", 1)


def lobby_line(address: LobbyAddress) -> str:
    """Give the command that opens the club's lobby screen."""
    return f"pitchnet --lobby {_quoted(str(address))}"


def entry_line(address: LobbyAddress, name: str, number: int) -> str:
    """Give the command that signs up for an event.

    It must mean the same to sh, cmd and PowerShell, which agree on no way to quote `$`, `%`, `!`
    and the like. An event with such a name goes by its number.
    """
    is_plain = re.fullmatch(r"(?!event-\d)\w[\w .,'&()/:+?#-]*", name, re.IGNORECASE)
    event = _quoted(name) if is_plain else f"event-{number}"
    return f"pitchnet event {event} --lobby {_quoted(str(address))}"


def _quoted(word: str) -> str:
    return word if re.fullmatch(r"[\w.:/-]+", word) else f'"{word}"'
