"""Invites, and the places that they name: `CODE@LOBBY`, or five words and their transit relays."""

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

_EXAMPLE: Final = "maple-otter-42@cards.example.org"
_WRAPPING: Final = " \t\r\n\"'`<>“”‘’.,"
_LEAD: Final = r"(?i)^(invite:|pitchnet\s+(join|watch|bot)\s)"
_SCHEMES: Final = {"ws": False, "http": False, "wss": True, "https": True}
_WORD: Final = "|".join(WORDS)


class InviteError(PitchError):
    """Text that is not an invite or a lobby's address."""


class LobbyAddress(Struct, frozen=True):
    """`host` is in lower case, with no brackets. `path` is empty or starts with a slash."""

    host: str
    port: int
    secure: bool = False
    path: str = ""

    @property
    def url(self) -> str:
        """Add `/lobby` or `/table/CODE` to dial it."""
        port = "" if self.secure and self.port == 443 else f":{self.port}"
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{'wss' if self.secure else 'ws'}://{host}{port}{self.path}"

    def __str__(self) -> str:
        """The shortest form that `parse_lobby` reads back."""
        needs_scheme = self.secure and self.port != 443
        return self.url if needs_scheme else self.url.partition("://")[2]


class Relays(Struct, frozen=True):
    """The transit relays at which a host waits. With no `urls` they are the player's usual ones."""

    urls: tuple[str, ...] = ()
    host: Key | None = None
    """The only key that is taken for the host there, once it is known."""

    def __str__(self) -> str:
        return ",".join(self.urls)


MeetingPlace: TypeAlias = LobbyAddress | Relays | None
"""Where a table is. None is this network."""


class Invite(Struct, frozen=True):
    code: str
    lobby: LobbyAddress | Relays

    def __str__(self) -> str:
        return self.code if str(self.lobby) in ("", DEFAULT_RELAY) else f"{self.code}@{self.lobby}"


def new_code(entropy: bytes) -> str:
    """A code to read aloud, such as `maple-otter-42`, from 16 or more random bytes."""
    return _spell(digest("invite", entropy), words=2)


def derived_code(source: bytes) -> str:
    """A code that nobody has to type, so long enough to be neither guessed nor taken."""
    return _spell(digest("derived-invite", source), words=5)


def relay_code(source: bytes) -> str:
    """Make the five words of a table at a relay. With no number, they are told from a lobby's."""
    return derived_code(source).rpartition("-")[0]


def _spell(hashed: bytes, words: int) -> str:
    rest, number = divmod(int.from_bytes(hashed), 90)
    chosen = [WORDS[rest // len(WORDS) ** place % len(WORDS)] for place in range(words)]
    return "-".join([*chosen, str(10 + number)])


def is_code(text: str) -> bool:
    return len(text) <= MAX_CODE_CHARS and re.fullmatch(CODE_PATTERN, text) is not None


def parse_code(text: str) -> str:
    """Forgives case, and spaces or other marks in place of the hyphens, or none at all."""
    pieces = re.findall(r"[^\W_]+", text.lower())
    if ours := re.fullmatch(rf"({_WORD})({_WORD})(\d\d)", "".join(pieces)):
        pieces = list(ours.groups())
    code = "-".join(pieces)
    if not is_code(code):
        raise InviteError(f'"{clean_text(text, 80)}" is not a code like maple-otter-42.')
    return code


def parse_invite(text: str, lobby: LobbyAddress | None = None) -> Invite:
    """`lobby` is where to look for a code that comes without one."""
    bare = re.sub(_LEAD, "", find_invite(text).strip(_WRAPPING)).strip(_WRAPPING)
    code, at, address = bare.partition("@")
    if words := _relay_words(code, certain=address.strip().lower().startswith("tcp:")):
        return Invite(words, parse_relays(address) if at else Relays())
    if at:
        return Invite(parse_code(code), parse_lobby(address))
    if lobby is None or "://" in code:
        raise InviteError(
            f'"{clean_text(text, 80)}" is not a whole invite, which is five words or looks '
            f"like {_EXAMPLE}."
        )
    return Invite(parse_code(code), lobby)


def _relay_words(text: str, *, certain: bool) -> str | None:
    """Give the code if this is meant for a relay's five words, or say which of them is wrong."""
    words = re.findall(r"[^\W_]+", text[: 4 * MAX_CODE_CHARS].lower())
    if together := re.fullmatch(f"({_WORD})" * RELAY_WORDS, "".join(words)):
        return "-".join(words if len(words) == RELAY_WORDS else together.groups())
    wrong = [word for word in words if word not in WORDS]
    if not certain and (len(words) - len(wrong) < 3 or words[-1].isdecimal()):
        return None
    if len(words) != RELAY_WORDS:
        raise InviteError(f"An invite over the internet has five words, and this has {len(words)}.")
    near = nearest_name(wrong[0], WORDS)
    advice = f"Did you mean {near}?" if near else "Ask the host to spell it."
    raise InviteError(f'"{clean_text(wrong[0], 30)}" is not a word that invites use. {advice}')


def parse_relays(text: str) -> Relays:
    """Read the URLs of transit relays, between commas or spaces."""
    urls = tuple(dict.fromkeys(map(_parse_relay, text.replace(",", " ").split() or [""])))
    if len(urls) > MAX_RELAYS:
        raise InviteError(f"At most {MAX_RELAYS} transit relays can be used at once.")
    return Relays(urls)


def _parse_relay(text: str) -> str:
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
    """Without a port it means `wss://`, with one `ws://`, and a full URL says for itself."""
    bare = "".join(text.split())
    scheme, marked, rest = bare.partition("://")
    if not marked:
        scheme, rest = "", bare
    try:
        parts = urlsplit(f"//{rest}")
        host, port = _checked_host(parts.hostname or ""), parts.port
        secure = _SCHEMES[scheme.lower()] if marked else port is None
        if port == 0 or "@" in parts.netloc or parts.query or parts.fragment:
            raise ValueError
        path = quote(parts.path.rstrip("/"), safe="/%")
    except (ValueError, KeyError):
        raise InviteError(
            f'"{clean_text(text, 80)}" is not a lobby\'s address, which looks like '
            "cards.example.org, 192.168.1.5:7424, [fd00::5]:7424 or wss://example.org/pitch."
        ) from None
    return LobbyAddress(host, port or (443 if secure else 80), secure, path)


def _checked_host(host: str) -> str:
    if ":" in host:
        return str(IPv6Address(host))
    name = host.encode("idna").decode().removesuffix(".")
    if not re.fullmatch(r"[a-z0-9_.-]{1,253}", name):
        raise ValueError
    return name
