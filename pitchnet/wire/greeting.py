"""How every connection to a lobby begins, and how it is refused.

The lobby sends a `LobbyChallenge`, the client a `Hello`, and the lobby a `Welcome` in the hall or
an `Entered` in a room. A `Refused` may come at any point, and is the last message.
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
"""Programs play together only if this is the same. It goes up with any change to play."""

Intent: TypeAlias = Literal["open", "join", "return"]
Sentence: TypeAlias = Annotated[str, Meta(max_length=1000)]


class RefusalCode(StrEnum):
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


_PASSING: Final = frozenset({RefusalCode.LIMIT, RefusalCode.UNAVAILABLE})


class Person(Struct, frozen=True):
    key: Key
    name: Name


class LobbyChallenge(Message, frozen=True, tag="challenge"):
    version: int
    nonce: Bytes32
    release: Name = __version__


class Hello(Message, frozen=True):
    version: int
    key: Key
    name: Name
    host: Annotated[str, Meta(max_length=255)]
    signature: Signature
    intent: Intent = "join"
    member_code: Annotated[str, Meta(max_length=200)] = ""
    release: Name = __version__

    def answers(self, nonce: bytes, path: str) -> bool:
        signed = (nonce, self.host.encode(), path.encode())
        return is_signed(self.key, self.signature, "lobby-hello", *signed)


class Refused(Message, frozen=True):
    """A refusal, for a `RefusalCode`. With `retry`, the same may succeed later."""

    reason: Annotated[str, Meta(max_length=40)]
    message: Sentence
    retry: bool = False


class RefusedError(PitchError):
    """A `Refused`, raised: by the lobby to send it, and by a client that got it."""

    def __init__(self, refused: Refused) -> None:
        super().__init__(clean_text(refused.message, 400))
        self.refused = refused


def refusal(reason: RefusalCode, message: str) -> RefusedError:
    return RefusedError(Refused(reason.value, message, reason in _PASSING))


class _Versioned(Struct):
    """All that the first message of any version is sure to have in common with ours."""

    version: int | None = None
    release: Name = ""


_OURS: Final = _Versioned(PROTOCOL_VERSION, __version__)
_decode_version: Final = Decoder[_Versioned](_Versioned)
_decode_opener: Final = Decoder[LobbyChallenge | Refused](LobbyChallenge | Refused)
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
    release: Name = __version__,
) -> Hello:
    """The reply to a lobby's first frame. Raises `RefusedError` or `WireError`.

    The signature covers the `host` that was dialled and the `path` below the lobby's URL, so
    that one lobby cannot use a visitor's answer to get into another.
    """
    check_version(frame, "the host or lobby")
    challenge = _decode_opener(frame)
    if isinstance(challenge, Refused):
        raise RefusedError(challenge)
    signature = identity.sign("lobby-hello", challenge.nonce, host.encode(), path.encode())
    return Hello(PROTOCOL_VERSION, identity.key, name, host, signature, intent, member_code)


def read_hello(frame: bytes | str, nonce: bytes, path: str) -> Hello:
    """A hello whose key is proven. Raises `RefusedError`."""
    try:
        theirs = _decode_version(frame)
        if theirs.version not in (None, PROTOCOL_VERSION):
            raise _mismatch(reader=theirs, other=_OURS, other_name="the host or lobby")
        hello = _decode_hello(frame)
    except WireError as error:
        raise refusal(RefusalCode.MALFORMED, str(error)) from None
    if not hello.answers(nonce, path):
        raise refusal(RefusalCode.BAD_PROOF, "The hello is not signed by the key that it names.")
    return hello


def check_version(first_frame: bytes | str, sender: str) -> None:
    """Raise a `RefusedError` that says who must upgrade, if the sender's version is not ours."""
    theirs = _decode_version(first_frame)
    if theirs.version not in (None, PROTOCOL_VERSION):
        raise _mismatch(reader=_OURS, other=theirs, other_name=sender)


def _mismatch(reader: _Versioned, other: _Versioned, other_name: str) -> RefusedError:
    """Build the sentence for the player whose version is `reader`."""
    reader_is_older = (reader.version or 0) < (other.version or 0)
    older = "your pitchnet" if reader_is_older else other_name
    return refusal(
        RefusalCode.VERSION,
        f"You have {_described(reader)} and {other_name} has {_described(other)}, "
        f"so {older} needs an upgrade.",
    )


def _described(program: _Versioned) -> str:
    release = clean_text(program.release, 20)
    protocol = f"protocol version {program.version}"
    return f"pitchnet {release} ({protocol})" if release else protocol
