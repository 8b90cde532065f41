"""Defines every setting of a lobby, with its type, bounds, description and default.

`config.py` makes the flags, the environment variables and the sample file from these definitions.
"""

import re
from typing import Annotated, Any, Final, Literal, get_args

from msgspec import Meta, Struct

from pitchnet.errors import PitchError
from pitchnet.identity import fingerprint
from pitchnet.parsing.typed import describe_value
from pitchnet.wire.codec import MAX_FRAME_BYTES
from pitchnet.wording.text import clean_name

DEFAULT_PORT: Final = 7424
MAX_MOTD_CHARS: Final = 400
"""The longest message of the day."""


class LobbySettings(Struct, frozen=True, forbid_unknown_fields=True):
    """A lobby's settings. Each field's name is a key of the TOML file, and a flag."""

    # The network
    bind: Annotated[
        str, Meta(description="The address to listen on. Empty means all, IPv4 and IPv6.")
    ] = ""
    port: Annotated[
        int, Meta(description="The port to listen on. 0 picks a free one.", ge=0, le=65535)
    ] = DEFAULT_PORT
    path: Annotated[
        str, Meta(description="The sub-path under which players reach the lobby, such as /pitch.")
    ] = ""
    hosts: Annotated[
        tuple[str, ...],
        Meta(
            description=(
                "The names by which players reach the lobby. A sign-in made for any other is "
                "refused. Empty means this machine's own names and addresses, or any if the lobby "
                "is open and stores nothing."
            )
        ),
    ] = ()
    trusted_proxies: Annotated[
        tuple[str, ...],
        Meta(description="Addresses or networks of proxies whose X-Forwarded-For is believed."),
    ] = ()
    tls_certificate: Annotated[
        str, Meta(description="A PEM certificate chain, to serve wss:// without a proxy.")
    ] = ""
    tls_key: Annotated[
        str, Meta(description="The certificate's private key, unless it is in the same file.")
    ] = ""
    rooms_only: Annotated[
        bool,
        Meta(description="Serve rooms and no hall, as one of several processes behind a proxy."),
    ] = False

    # The club
    name: Annotated[str, Meta(description="The club's name.", max_length=60)] = ""
    motd: Annotated[
        str,
        Meta(description="The message of the day.", max_length=MAX_MOTD_CHARS),
    ] = ""
    timezone: Annotated[
        str,
        Meta(
            description=(
                "The club's time zone, such as America/Chicago. Empty means this machine's."
            )
        ),
    ] = ""
    rules: Annotated[
        str,
        Meta(
            description="The house rules, for players who ask for none: a preset or a rules file."
        ),
    ] = ""
    rule: Annotated[
        tuple[str, ...], Meta(description="Changes to the house rules, each as KEY=VALUE.")
    ] = ()
    membership: Annotated[
        Literal["open", "invitation"],
        Meta(description="Who may come in: anyone (open), or members only (invitation)."),
    ] = "open"
    members: Annotated[
        tuple[str, ...],
        Meta(
            description=(
                "Members who need no code, each as a public key in hex, then a space and a name."
            )
        ),
    ] = ()
    data: Annotated[
        str,
        Meta(
            description=(
                "The folder of the club's database, for members, events and the ladder. Empty "
                "means that nothing is stored."
            )
        ),
    ] = ""
    ladder: Annotated[bool, Meta(description="Rate games and referee rated tables.")] = False
    public_page: Annotated[
        bool,
        Meta(
            description="Show the club's web page to all, even where membership is by invitation."
        ),
    ] = False
    forfeit_seconds: Annotated[
        int, Meta(description="How long the referee waits for a summoned seat.", ge=1, le=86_400)
    ] = 180

    # Monitoring
    metrics_port: Annotated[
        int, Meta(description="A port for Prometheus metrics. 0 means none.", ge=0, le=65535)
    ] = 0
    metrics_bind: Annotated[str, Meta(description="The address for the metrics.")] = "127.0.0.1"
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"],
        Meta(description="How much is logged to standard error."),
    ] = "info"

    # Limits
    max_frame_bytes: Annotated[
        int, Meta(description="The largest frame.", ge=52 * 1024, le=MAX_FRAME_BYTES)
    ] = MAX_FRAME_BYTES
    messages_per_second: Annotated[
        int,
        Meta(
            description=(
                "What one connection may send, with ten seconds' worth at once. Each 4 KiB counts "
                "as one more message."
            ),
            ge=2,
        ),
    ] = 1000
    max_connections: Annotated[int, Meta(description="Connections in all.", ge=1)] = 20_000
    connections_per_address: Annotated[
        int,
        Meta(
            description=(
                "Connections from one address, or one IPv6 /64. A player needs up to three."
            ),
            ge=1,
        ),
    ] = 512
    tables_per_address: Annotated[
        int, Meta(description="Rooms that one address may have opened at a time.", ge=1)
    ] = 128
    sign_ups_per_address: Annotated[
        int,
        Meta(
            description=(
                "Guests who may sign up for one event from one address, at a lobby that is open "
                "to all."
            ),
            ge=1,
        ),
    ] = 60
    wrong_invites_per_minute: Annotated[
        int,
        Meta(
            description=(
                "How often one address may give a wrong member code or a code that names no room, "
                "even to open it."
            ),
            ge=1,
        ),
    ] = 60
    idle_seconds: Annotated[
        int,
        Meta(
            description=(
                "How long a connection may stay with no message of its own or of its table."
            ),
            ge=1,
        ),
    ] = 12 * 3600
    send_buffer_bytes: Annotated[
        int,
        Meta(
            description=(
                "What is kept for a peer that stops reading. All such peers share 16 times this."
            ),
            ge=2 * MAX_FRAME_BYTES,
        ),
    ] = 8 * 2**20
    max_record_bytes: Annotated[
        int, Meta(description="The largest record that the ladder takes.", ge=1024)
    ] = 8 * 2**20

    @property
    def is_club(self) -> bool:
        """Whether the lobby knows people by their keys: it stores data, or is for members only."""
        return bool(self.data) or self.membership != "open"

    @property
    def has_public_page(self) -> bool:
        """Whether anyone may see the club's web page, without the members' link."""
        return self.membership == "open" or self.public_page

    @property
    def listens_everywhere(self) -> bool:
        """Whether `bind` means all of this machine's addresses."""
        return self.bind.strip("[]") in ("", "0.0.0.0", "::")


DEFAULTS: Final = LobbySettings()
FIELDS: Final[dict[str, tuple[Any, Meta]]] = {
    name: get_args(annotation) for name, annotation in LobbySettings.__annotations__.items()
}
"""Each setting's type, and its description and bounds."""


def read_member(line: str) -> tuple[bytes, str]:
    """Parse one item of the setting `members`, and return the member's key and name."""
    match = re.fullmatch(r"([0-9a-fA-F]{64})(?:\s+(.*))?", line.strip())
    if not match:
        raise PitchError(f"{describe_value(line)} is not a key of 64 hex digits and then a name.")
    key = bytes.fromhex(match[1])
    return key, clean_name(match[2] or placeholder_name(key))


def placeholder_name(key: bytes) -> str:
    """Return a name for a key that came without one: the start of its fingerprint."""
    return fingerprint(key)[:9]
