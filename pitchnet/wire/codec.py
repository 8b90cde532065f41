"""The one encoder and the one decoder, for the network and for stored files."""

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
Signature: TypeAlias = Annotated[bytes, Meta(min_length=64, max_length=64)]
Name: TypeAlias = Annotated[str, Meta(max_length=80)]
"""As a peer sent it: pass it through `clean_name` before showing it."""

T = TypeVar("T")


class Message(msgspec.Struct, frozen=True, tag_field="type", tag=str.lower):
    """A map whose `type` is the class name in lower case. Unknown keys are ignored."""


class UnknownMessageError(WireError):
    """A well-formed message of a type that this version lacks. A later version may send one."""


def encode(value: object) -> bytes:
    return msgspec.msgpack.encode(value)


class Decoder(Generic[T]):
    """Reads one type, or one union of `Message` types: `Decoder[A | B](A | B)`."""

    def __init__(self, kind: Any, max_bytes: int = MAX_FRAME_BYTES) -> None:
        self.kind = kind
        # msgspec studies a union anew on every call, but a struct's fields only once.
        self._holder: Any = msgspec.defstruct("Holder", [("value", kind)], array_like=True)
        self._max_bytes = max_bytes

    def __call__(self, data: bytes | str) -> T:
        """Give a checked value or raise `WireError`, in time and memory bounded by the input."""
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
            reason = str(error).replace(" - at `$[0]`", "").replace("`$[0]", "`$")
            unknown = reason.startswith("Invalid value") and reason.endswith("at `$.type`")
            refusal = UnknownMessageError if unknown else WireError
            raise refusal(f"The message is malformed: {ascii(reason)[1:-1][:200]}") from None
        return value


def _check_depth(value: object, levels_left: int) -> None:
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
