"""Works out the address that a club gives its players, and the commands that they type."""

import re

from pitchnet.wire.invite import LobbyAddress
from pitchnet_lobby.hosts import own_address
from pitchnet_lobby.settings import LobbySettings


def public_address(settings: LobbySettings) -> LobbyAddress:
    """Return the address that players dial, as far as the settings show it.

    A lobby with no certificate is taken to be behind a TLS proxy on port 443 if its first host is a
    public domain name, or if it has both hosts and trusted proxies.
    """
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
    """Return the http or https URL of the club's page, without a slash at the end."""
    return address.url.replace("ws", "http", 1)


def lobby_command(address: LobbyAddress) -> str:
    """Return the command line that opens the club's lobby screen."""
    return f"pitchnet --lobby {_quoted(str(address))}"


def sign_up_command(address: LobbyAddress, name: str, number: int) -> str:
    """Return the command line that signs up for the event with this name and number.

    It must mean the same to sh, cmd and PowerShell, which agree on no way to quote `$`, `%`, `!`
    and the like. An event with such a name goes by its number.
    """
    is_plain = re.fullmatch(r"(?!event-\d)\w[\w .,'&()/:+?#-]*", name, re.IGNORECASE)
    event = _quoted(name) if is_plain else f"event-{number}"
    return f"pitchnet event {event} --lobby {_quoted(str(address))}"


def _quoted(word: str) -> str:
    return word if re.fullmatch(r"[\w.:/-]+", word) else f'"{word}"'
