"""Invites and the addresses in them: making codes, and parsing what people type or paste.

An invite has one of two forms. `CODE@LOBBY`, such as `maple-otter-42@cards.example.org`, names a
room at a lobby. Five words name a table that is reached through transit relays, whose URLs follow
an `@` unless they are the usual ones.
"""

import re
from contextlib import suppress
from ipaddress import IPv6Address
from typing import Final, TypeAlias
from urllib.parse import quote, urlsplit

from msgspec import Struct

from pitchnet.errors import PitchError
from pitchnet.identity import digest
from pitchnet.parsing.typed import nearest_name
from pitchnet.wire.codec import Key
from pitchnet.wire.invite_words import WORDS
from pitchnet.wire.pasted import find_invite
from pitchnet.wording.text import clean_text

CODE_PATTERN: Final = r"[a-z0-9]+(?:-[a-z0-9]+)*"
MAX_CODE_CHARS: Final = 64
DEFAULT_RELAY: Final = "tcp://transit.magic-wormhole.io:4001"
MAX_RELAYS: Final = 4
RELAY_WORDS: Final = 5
"""How many words are in the code of a table at a relay."""

_EXAMPLE: Final = "maple-otter-42@cards.example.org"
_WRAPPING: Final = " \t\r\n\"'`<>“”‘’.,"
"""Characters that are stripped from both ends of a pasted invite."""
_PREFIX: Final = r"(?i)^(invite:|pitchnet\s+(join|watch|bot)\s)"
"""A label or a command that may have been copied along with the invite."""
_IS_SECURE_SCHEME: Final = {"ws": False, "http": False, "wss": True, "https": True}
_WORD: Final = "|".join(WORDS)


class InviteError(PitchError):
    """Text is not a valid invite, code, lobby address or relay address."""


class LobbyAddress(Struct, frozen=True):
    """Where to connect to a lobby. `secure` means with TLS.

    `host` is in lower case, with no brackets. `path` is empty or starts with a slash.
    """

    host: str
    port: int
    secure: bool = False
    path: str = ""

    @property
    def url(self) -> str:
        """The lobby's base WebSocket URL, to which `/lobby` or `/table/CODE` is added."""
        port = "" if self.secure and self.port == 443 else f":{self.port}"
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{'wss' if self.secure else 'ws'}://{host}{port}{self.path}"

    def __str__(self) -> str:
        """Return the shortest form that `parse_lobby` reads back."""
        needs_scheme = self.secure and self.port != 443
        return self.url if needs_scheme else self.url.partition("://")[2]


class Relays(Struct, frozen=True):
    """The transit relays at which a host waits. Empty `urls` mean the player's usual relays."""

    urls: tuple[str, ...] = ()
    host: Key | None = None
    """The host's key, once it is known. No other key is then accepted as the host there."""

    def __str__(self) -> str:
        return ",".join(self.urls)


MeetingPlace: TypeAlias = LobbyAddress | Relays | None
"""Where a table is: at a lobby, at transit relays, or (None) on the local network."""


class Invite(Struct, frozen=True):
    """What a guest needs to find a table: its code, and the lobby or relays where it is.

    `str(invite)` is the text to share, which `parse_invite` reads back.
    """

    code: str
    lobby: LobbyAddress | Relays

    def __str__(self) -> str:
        return self.code if str(self.lobby) in ("", DEFAULT_RELAY) else f"{self.code}@{self.lobby}"


def new_code(entropy: bytes) -> str:
    """Make a short code to read aloud, such as `maple-otter-42`, from 16 or more random bytes."""
    return _spell(digest("invite", entropy), words=2)


def derived_code(source: bytes) -> str:
    """Make a code of five words and a number, which is always the same for the same bytes.

    It is long enough that nobody will guess it, or be using it already.
    """
    return _spell(digest("derived-invite", source), words=5)


def relay_code(source: bytes) -> str:
    """Make the five-word code of a table at a relay. Unlike a lobby's code, it has no number."""
    return derived_code(source).rpartition("-")[0]


def _spell(hashed: bytes, words: int) -> str:
    """Turn a hash into this many words and a number from 10 to 99, joined by hyphens."""
    rest, number = divmod(int.from_bytes(hashed), 90)
    chosen = []
    for _ in range(words):
        rest, index = divmod(rest, len(WORDS))
        chosen.append(WORDS[index])
    return "-".join([*chosen, str(10 + number)])


def is_code(text: str) -> bool:
    """Return whether the text is exactly a valid room code, such as `maple-otter-42`."""
    return len(text) <= MAX_CODE_CHARS and re.fullmatch(CODE_PATTERN, text) is not None


def parse_code(text: str) -> str:
    """Return a typed room code in its standard form, or raise `InviteError`.

    Any letter case is accepted, and so are spaces, other marks or nothing in place of the hyphens.
    """
    pieces = re.findall(r"[^\W_]+", text.lower())
    if short_code := re.fullmatch(rf"({_WORD})({_WORD})(\d\d)", "".join(pieces)):
        pieces = list(short_code.groups())
    code = "-".join(pieces)
    if not is_code(code):
        raise InviteError(f'"{clean_text(text, 80)}" is not a code like maple-otter-42.')
    return code


def parse_invite(text: str, lobby: LobbyAddress | None = None) -> Invite:
    """Read an invite from typed or pasted text, or raise `InviteError`.

    `lobby` is used for a lobby's code that comes without an address.
    """
    found = find_invite(text).strip(_WRAPPING)
    bare = re.sub(_PREFIX, "", found).strip(_WRAPPING)
    code, at_sign, address = bare.partition("@")
    names_a_relay = address.strip().lower().startswith("tcp:")
    if words := _parse_relay_code(code, certain=names_a_relay):
        return Invite(words, parse_relays(address) if at_sign else Relays())
    if at_sign:
        return Invite(parse_code(code), parse_lobby(address))
    if lobby is None or "://" in code:
        raise InviteError(
            f'"{clean_text(text, 80)}" is not a whole invite, which is five words or looks '
            f"like {_EXAMPLE}."
        )
    return Invite(parse_code(code), lobby)


def _parse_relay_code(text: str, *, certain: bool) -> str | None:
    """Return the text as a relay's five-word code, or None if it is not meant to be one.

    If it is meant to be one but is mistyped, raise an `InviteError` that says how. `certain` says
    that the address has already shown it to be meant.
    """
    words = re.findall(r"[^\W_]+", text[: 4 * MAX_CODE_CHARS].lower())
    if together := re.fullmatch(f"({_WORD})" * RELAY_WORDS, "".join(words)):
        return "-".join(words if len(words) == RELAY_WORDS else together.groups())
    wrong = [word for word in words if word not in WORDS]
    looks_like_one = len(words) - len(wrong) >= 3 and not words[-1].isdecimal()
    if not certain and not looks_like_one:
        return None
    if len(words) != RELAY_WORDS:
        raise InviteError(f"An invite over the internet has five words, and this has {len(words)}.")
    near = nearest_name(wrong[0], WORDS)
    advice = f"Did you mean {near}?" if near else "Ask the host to spell it."
    raise InviteError(f'"{clean_text(wrong[0], 30)}" is not a word that invites use. {advice}')


def parse_relays(text: str) -> Relays:
    """Read the URLs of transit relays, separated by commas or spaces, or raise `InviteError`."""
    typed_urls = text.replace(",", " ").split() or [""]  # Empty text is refused as a bad URL.
    urls = tuple(dict.fromkeys(map(_parse_relay, typed_urls)))
    if len(urls) > MAX_RELAYS:
        raise InviteError(f"At most {MAX_RELAYS} transit relays can be used at once.")
    return Relays(urls)


def _parse_relay(text: str) -> str:
    """Return one relay's URL in its standard form."""
    with suppress(InviteError):
        # `tcp:HOST:PORT` is how magic-wormhole itself writes one.
        if tcp := re.fullmatch(r"(?i)tcp:(?://)?([^/]+:\d+)/?", text):
            return "tcp" + parse_lobby(f"ws://{tcp[1]}").url.removeprefix("ws")
        if re.match(r"(?i)wss?://", text):
            return parse_lobby(text).url
    raise InviteError(
        f'"{clean_text(text, 80)}" is not a transit relay\'s address, which looks like '
        "tcp://relay.example.org:4001, ws://relay.example.org:4002 or wss://example.org/relay."
    )


def parse_lobby(text: str) -> LobbyAddress:
    """Read a lobby's address, or raise `InviteError`.

    A host alone means `wss://`, a host with a port means `ws://`, and a full URL gives its own
    scheme.
    """
    bare = "".join(text.split())
    scheme, has_scheme, rest = bare.partition("://")
    if not has_scheme:
        rest = bare
    try:
        parts = urlsplit(f"//{rest}")
        host = _checked_host(parts.hostname or "")
        port = parts.port
        secure = _IS_SECURE_SCHEME[scheme.lower()] if has_scheme else port is None
        if port == 0 or "@" in parts.netloc or parts.query or parts.fragment:
            raise ValueError
        path = quote(parts.path.rstrip("/"), safe="/%")
    except (ValueError, KeyError):
        raise InviteError(
            f'"{clean_text(text, 80)}" is not a lobby\'s address, which looks like '
            "cards.example.org, 192.168.1.5:7424, [fd00::5]:7424 or wss://example.org/pitch."
        ) from None
    default_port = 443 if secure else 80
    return LobbyAddress(host, port or default_port, secure, path)


def _checked_host(host: str) -> str:
    """Return a host name or IP address in its standard ASCII form, or raise `ValueError`."""
    if ":" in host:
        return str(IPv6Address(host))
    name = host.encode("idna").decode().removesuffix(".")
    if not re.fullmatch(r"[a-z0-9_.-]{1,253}", name):
        raise ValueError
    return name
