"""Encoding and decoding of msgpack, for every network message and stored binary file.

The input to a `Decoder` is untrusted. It is held to the limits below, and then checked against a
type.
"""

from typing import Annotated, Any, Final, Generic, TypeAlias, TypeVar

import msgpack
import msgspec
from msgspec import Meta

from pitchnet.errors import RulesError, WireError

MAX_FRAME_BYTES: Final = 64 * 1024
MAX_DEPTH: Final = 12
MAX_ARRAY_ITEMS: Final = 1024
MAX_MAP_ITEMS: Final = 64
MAX_STRING_BYTES: Final = 4096

Bytes32: TypeAlias = Annotated[bytes, Meta(min_length=32, max_length=32)]
Key: TypeAlias = Bytes32
"""A public identity key."""
Signature: TypeAlias = Annotated[bytes, Meta(min_length=64, max_length=64)]
Name: TypeAlias = Annotated[str, Meta(max_length=80)]
"""A name as a peer sent it. Pass it through `clean_name` before showing it."""

T = TypeVar("T")


class Message(msgspec.Struct, frozen=True, tag_field="type", tag=str.lower):
    """The base class of messages. Each is encoded as a map, with a `type` key that names it.

    The type is the class name in lower case, unless the class gives a `tag`. Unknown keys are
    ignored.
    """


class UnknownMessageError(WireError):
    """A message is of a type that we do not know, as a later release may send."""


def encode(value: object) -> bytes:
    """Encode a message, a struct or a plain value as msgpack."""
    return msgspec.msgpack.encode(value)


class Decoder(Generic[T]):
    """A callable that decodes bytes as one type, or as one of a union of `Message` types.

    Make it as `Decoder[A | B](A | B)`: once for the type checker, and once for run time.
    """

    def __init__(self, kind: Any, max_bytes: int = MAX_FRAME_BYTES) -> None:
        self.kind = kind
        # msgspec analyses a union again on every call, but a struct's fields only once. So it is
        # faster to decode the value as the only field of a struct.
        self._holder: Any = msgspec.defstruct("Holder", [("value", kind)], array_like=True)
        self._max_bytes = max_bytes

    def __call__(self, data: bytes | str) -> T:
        """Return the decoded value, or raise `WireError`.

        The time and memory that this takes are bounded by the size of the input.
        """
        if not isinstance(data, bytes):
            raise WireError("The message is text, not msgpack.")
        if len(data) > self._max_bytes:
            raise WireError(f"The message is larger than {self._max_bytes} bytes.")
        try:
            plain = msgpack.unpackb(
                data,
                max_str_len=MAX_STRING_BYTES,
                max_array_len=min(MAX_ARRAY_ITEMS, len(data)),
                max_map_len=MAX_MAP_ITEMS,
                max_ext_len=0,
            )
        except (ValueError, msgpack.UnpackException):
            raise WireError("The message is not msgpack within the limits.") from None
        _check_depth(plain, MAX_DEPTH)
        try:
            value: T = msgspec.convert([plain], self._holder, builtin_types=(bytes,)).value
        except (msgspec.ValidationError, RulesError) as error:
            # Take the holder out of the path that msgspec reports.
            reason = str(error).replace(" - at `$[0]`", "").replace("`$[0]", "`$")
            raise _malformed(reason) from None
        return value


def _malformed(reason: str) -> WireError:
    """Build the error for a value that msgspec refused. The reason may quote the peer's text."""
    message = f"The message is malformed: {ascii(reason)[1:-1][:200]}"
    is_unknown_type = reason.startswith("Invalid value") and reason.endswith("at `$.type`")
    return UnknownMessageError(message) if is_unknown_type else WireError(message)


def _check_depth(value: object, levels_left: int) -> None:
    """Raise `WireError` if lists and maps are nested more than `levels_left` deep."""
    if isinstance(value, dict):
        children: Any = value.values()
    elif isinstance(value, list):
        children = value
    else:
        return
    if not levels_left:
        raise WireError(f"The message is nested more than {MAX_DEPTH} deep.")
    for child in children:
        if isinstance(child, (dict, list)):
            _check_depth(child, levels_left - 1)
