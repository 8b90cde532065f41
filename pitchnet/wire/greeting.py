"""The handshake that begins every connection to a lobby, and the lobby's refusals.

The lobby sends a `LobbyChallenge`. The client proves its key with a signed `Hello`. The lobby then
sends a `Welcome` in the hall, or an `Entered` in a room. A `Refused` may come at any point, and is
the last message.
"""

from enum import StrEnum
from typing import Annotated, Final, Literal, TypeAlias

from msgspec import Meta, Struct

from pitchnet.errors import PitchError, WireError
from pitchnet.identity import Identity, is_signed
from pitchnet.version import __version__
from pitchnet.wire.codec import Bytes32, Decoder, Key, Message, Name, Signature
from pitchnet.wording.text import clean_text

PROTOCOL_VERSION: Final = 3
"""Programs play together only if they have the same version. Any change to play raises it."""

Intent: TypeAlias = Literal["open", "join", "return"]
"""What a client expects of a room.

`open` creates a new room. `join` enters one that exists. `return` does whichever is needed, and
replaces any earlier connection of the same key.
"""
Sentence: TypeAlias = Annotated[str, Meta(max_length=1000)]
"""Text from a peer that is meant for people. Pass it through `clean_text` before showing it."""


class RefusalCode(StrEnum):
    """Why a lobby refuses a connection. docs/lobby-protocol.md explains each code."""

    VERSION = "version"
    MALFORMED = "malformed"
    BAD_PROOF = "bad-proof"
    NOT_A_MEMBER = "not-a-member"
    BANNED = "banned"
    NO_TABLE = "no-table"
    CODE_TAKEN = "code-taken"
    DUPLICATE = "duplicate"
    REPLACED = "replaced"
    IDLE = "idle"
    ROOM_FULL = "room-full"
    TOO_LARGE = "too-large"
    LIMIT = "limit"
    UNAVAILABLE = "unavailable"


_TEMPORARY_REFUSALS: Final = frozenset({RefusalCode.LIMIT, RefusalCode.UNAVAILABLE})


class Person(Struct, frozen=True):
    """Someone connected to a lobby: their public key, and the name that they go by."""

    key: Key
    name: Name


class LobbyChallenge(Message, frozen=True, tag="challenge"):
    """The lobby's first message, with a random `nonce` for the client to sign.

    `version` is the lobby's `PROTOCOL_VERSION`, and `release` is its pitchnet release, such as
    0.2.0.
    """

    version: int
    nonce: Bytes32
    release: Name = __version__


class Hello(Message, frozen=True):
    """The client's reply to a `LobbyChallenge`, which proves that it owns `key`."""

    version: int
    key: Key
    name: Name
    host: Annotated[str, Meta(max_length=255)]
    """The host name or address that the client dialled."""
    signature: Signature
    intent: Intent = "join"
    member_code: Annotated[str, Meta(max_length=200)] = ""
    """A code from the club that makes this key a member, if the player has one."""
    release: Name = __version__

    def is_signed_for(self, nonce: bytes, path: str) -> bool:
        """Return whether `key` signed this hello for this challenge's nonce and this path."""
        signed = (nonce, self.host.encode(), path.encode())
        return is_signed(self.key, self.signature, "lobby-hello", *signed)


class Refused(Message, frozen=True):
    """The lobby's last message on a connection that it refuses or drops.

    `reason` is the value of a `RefusalCode`, and `message` is for the player. `retry` says that
    trying again later may succeed.
    """

    reason: Annotated[str, Meta(max_length=40)]
    message: Sentence
    retry: bool = False


class RefusedError(PitchError):
    """An exception that carries a `Refused`.

    The lobby raises it in order to send the refusal, and a client raises it on receiving one.
    """

    def __init__(self, refused: Refused) -> None:
        super().__init__(clean_text(refused.message, 400))
        self.refused = refused


def refusal(reason: RefusalCode, message: str) -> RefusedError:
    """Build the error that refuses a connection, allowing a retry if the reason is temporary."""
    return RefusedError(Refused(reason.value, message, reason in _TEMPORARY_REFUSALS))


class _VersionInfo(Struct):
    """The only fields that the first message is sure to have in every protocol version."""

    version: int | None = None
    release: Name = ""


_OUR_VERSION: Final = _VersionInfo(PROTOCOL_VERSION, __version__)
_decode_version: Final = Decoder[_VersionInfo](_VersionInfo)
_decode_challenge: Final = Decoder[LobbyChallenge | Refused](LobbyChallenge | Refused)
_decode_hello: Final = Decoder[Hello](Hello)


def answer_challenge(
    frame: bytes | str,
    identity: Identity,
    *,
    name: str,
    host: str,
    path: str,
    intent: Intent = "join",
    member_code: str = "",
) -> Hello:
    """Build the signed reply to a lobby's first frame, or raise `RefusedError` or `WireError`.

    The signature covers the `host` that was dialled and the `path` below the lobby's URL, so that
    one lobby cannot use a visitor's answer to get into another.
    """
    check_version(frame, "the host or lobby")
    challenge = _decode_challenge(frame)
    if isinstance(challenge, Refused):
        raise RefusedError(challenge)
    signature = identity.sign("lobby-hello", challenge.nonce, host.encode(), path.encode())
    return Hello(PROTOCOL_VERSION, identity.key, name, host, signature, intent, member_code)


def read_hello(frame: bytes | str, nonce: bytes, path: str) -> Hello:
    """Decode a client's first frame and check its version and signature, for the lobby.

    `nonce` is that of the challenge which was sent. Any fault raises `RefusedError`.
    """
    try:
        theirs = _decode_version(frame)
        if theirs.version not in (None, PROTOCOL_VERSION):
            raise _version_refusal(
                reader=theirs, other=_OUR_VERSION, other_name="the host or lobby"
            )
        hello = _decode_hello(frame)
    except WireError as error:
        raise refusal(RefusalCode.MALFORMED, str(error)) from None
    if not hello.is_signed_for(nonce, path):
        raise refusal(RefusalCode.BAD_PROOF, "The hello is not signed by the key that it names.")
    return hello


def check_version(first_frame: bytes | str, sender: str) -> None:
    """Raise a `RefusedError` that says who must upgrade, if the sender's version is not ours."""
    theirs = _decode_version(first_frame)
    if theirs.version not in (None, PROTOCOL_VERSION):
        raise _version_refusal(reader=_OUR_VERSION, other=theirs, other_name=sender)


def _version_refusal(reader: _VersionInfo, other: _VersionInfo, other_name: str) -> RefusedError:
    """Build a refusal that tells the player whose version is `reader` who must upgrade."""
    reader_is_older = (reader.version or 0) < (other.version or 0)
    older = "your pitchnet" if reader_is_older else other_name
    return refusal(
        RefusalCode.VERSION,
        f"You have {_describe_version(reader)} and {other_name} has {_describe_version(other)}, "
        f"so {older} needs an upgrade.",
    )


def _describe_version(program: _VersionInfo) -> str:
    release = clean_text(program.release, 20)
    protocol = f"protocol version {program.version}"
    return f"pitchnet {release} ({protocol})" if release else protocol
