"""Every setting, once: the flags, the environment's names and the sample are made from this."""

import re
from typing import Annotated, Any, Final, Literal, get_args

from msgspec import Meta, Struct

from pitchnet.errors import PitchError
from pitchnet.identity import fingerprint
from pitchnet.parsing.typed import shown
from pitchnet.wire.codec import MAX_FRAME_BYTES
from pitchnet.wording.text import clean_name

DEFAULT_PORT: Final = 7424
MAX_MOTD_CHARS: Final = 400


def _about(description: str, **bounds: Any) -> Meta:
    return Meta(description=description, **bounds)


# fmt: off
class LobbySettings(Struct, frozen=True, forbid_unknown_fields=True):
    bind: Annotated[str, _about(
        "The address to listen on. Empty means all, IPv4 and IPv6.")] = ""
    port: Annotated[int, _about(
        "The port to listen on. 0 picks a free one.", ge=0, le=65535)] = DEFAULT_PORT
    path: Annotated[str, _about(
        "The sub-path under which players reach the lobby, such as /pitch.")] = ""
    hosts: Annotated[tuple[str, ...], _about(
        "The names by which players reach the lobby. A sign-in made for any other is refused. "
        "Empty means this machine's own names and addresses, or any if the lobby is open and "
        "stores nothing.")] = ()
    trusted_proxies: Annotated[tuple[str, ...], _about(
        "Addresses or networks of proxies whose X-Forwarded-For is believed.")] = ()
    tls_certificate: Annotated[str, _about(
        "A PEM certificate chain, to serve wss:// without a proxy.")] = ""
    tls_key: Annotated[str, _about(
        "The certificate's private key, unless it is in the same file.")] = ""
    rooms_only: Annotated[bool, _about(
        "Serve rooms and no hall, as one of several processes behind a proxy.")] = False

    name: Annotated[str, _about("The club's name.", max_length=60)] = ""
    motd: Annotated[str, _about("The message of the day.", max_length=MAX_MOTD_CHARS)] = ""
    timezone: Annotated[str, _about(
        "The club's time zone, such as America/Chicago. Empty means this machine's.")] = ""
    rules: Annotated[str, _about(
        "The house rules, for players who ask for none: a preset or a rules file.")] = ""
    rule: Annotated[tuple[str, ...], _about(
        "Changes to the house rules, each as KEY=VALUE.")] = ()
    membership: Annotated[Literal["open", "invitation"], _about(
        "Who may come in: anyone (open), or members only (invitation).")] = "open"
    members: Annotated[tuple[str, ...], _about(
        "Members who need no code, each as a public key in hex, then a space and a name.")] = ()
    data: Annotated[str, _about(
        "The folder of the club's database, for members, events and the ladder. Empty means "
        "that nothing is stored.")] = ""
    ladder: Annotated[bool, _about("Rate games and referee rated tables.")] = False
    public_page: Annotated[bool, _about(
        "Show the club's web page to all, even where membership is by invitation.")] = False
    forfeit_seconds: Annotated[int, _about(
        "How long the referee waits for a summoned seat.", ge=1, le=86_400)] = 180

    metrics_port: Annotated[int, _about(
        "A port for Prometheus metrics. 0 means none.", ge=0, le=65535)] = 0
    metrics_bind: Annotated[str, _about("The address for the metrics.")] = "127.0.0.1"
    log_level: Annotated[Literal["debug", "info", "warning", "error"], _about(
        "How much is logged to standard error.")] = "info"

    max_frame_bytes: Annotated[int, _about(
        "The largest frame.", ge=52 * 1024, le=MAX_FRAME_BYTES)] = MAX_FRAME_BYTES
    messages_per_second: Annotated[int, _about(
        "What one connection may send, with ten seconds' worth at once. Each 4 KiB counts as "
        "one more message.", ge=2)] = 1000
    max_connections: Annotated[int, _about("Connections in all.", ge=1)] = 20_000
    connections_per_address: Annotated[int, _about(
        "Connections from one address, or one IPv6 /64. A player needs up to three.", ge=1)] = 512
    tables_per_address: Annotated[int, _about(
        "Rooms that one address may have opened at a time.", ge=1)] = 128
    sign_ups_per_address: Annotated[int, _about(
        "Guests who may sign up for one event from one address, at a lobby that is open to all.",
        ge=1)] = 60
    wrong_invites_per_minute: Annotated[int, _about(
        "How often one address may give a wrong member code or a code that names no room, "
        "even to open it.", ge=1)] = 60
    idle_seconds: Annotated[int, _about(
        "How long a connection may stay with no message of its own or of its table.",
        ge=1)] = 12 * 3600
    send_buffer_bytes: Annotated[int, _about(
        "What is kept for a peer that stops reading. All such peers share 16 times this.",
        ge=2 * MAX_FRAME_BYTES)] = 8 * 2**20
    max_record_bytes: Annotated[int, _about(
        "The largest record that the ladder takes.", ge=1024)] = 8 * 2**20

    @property
    def is_club(self) -> bool:
        """Whether the lobby knows people by their keys."""
        return bool(self.data) or self.membership != "open"

    @property
    def has_public_page(self) -> bool:
        return self.membership == "open" or self.public_page

    @property
    def listens_everywhere(self) -> bool:
        return self.bind.strip("[]") in ("", "0.0.0.0", "::")
# fmt: on


DEFAULTS: Final = LobbySettings()
FIELDS: Final[dict[str, tuple[Any, Meta]]] = {
    name: get_args(annotation) for name, annotation in LobbySettings.__annotations__.items()
}
"""Each setting's type, and its description and bounds."""


def read_member(line: str) -> tuple[bytes, str]:
    """The key and the name in an item of `members`."""
    match = re.fullmatch(r"([0-9a-fA-F]{64})(?:\s+(.*))?", line.strip())
    if not match:
        raise PitchError(f"{shown(line)} is not a key of 64 hex digits and then a name.")
    key = bytes.fromhex(match[1])
    return key, clean_name(match[2] or stand_in_name(key))


def stand_in_name(key: bytes) -> str:
    """For a key that came with no name: the start of its fingerprint."""
    return fingerprint(key)[:9]
