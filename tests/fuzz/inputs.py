"""Inputs that are nearly right: values made from a decoder's own type, and then spoiled."""

import msgpack
from msgspec import inspect

NUMBERS = (0, 0, 0, 1, 1, 2, 3, 4, 5, 6, 63, 64, 255, -1, 2**32, 2**64 - 1, -(2**63))
WORDS = ("", "Ann", "pass", "bid 2", "bid 4", "play AS", "play JH", "trump S", "out", "JA", "high")
ODD_WORDS = ("\x1b[2J", "\u202eabc", "bid ٣", "a" * 5000, "\x00", "💥" * 80)
ODDITIES = (None, True, 1.5, float("nan"), [], {}, [[]], {1: 1}, b"", msgpack.ExtType(1, b""))
HEADERS = (b"\xdc\x04\x00", b"\xdd\xff\xff\xff\xff", b"\xde\x00\x40", b"\xc6\xff\xff\xff\xff")
MARKERS = (b"\x91", b"\x81", b"\xc1", b"\xc0", b"\xd6\xff", b"\xc7\x00\xff", b"\xa1\xff")


def sample(kind, rng, known=()):
    """A plain value of this type. Bytes come from `known` where one fits, to get past checks."""
    match kind:
        case inspect.UnionType():
            return sample(rng.choice(kind.types), rng, known)
        case inspect.StructType():
            return _sample_struct(kind, rng, known)
        case inspect.LiteralType():
            return rng.choice(kind.values)
        case inspect.EnumType():
            return rng.choice(list(kind.cls)).value
        case inspect.TupleType():
            return [sample(item, rng, known) for item in kind.item_types]
        case inspect.CollectionType():
            count = rng.randint(kind.min_length or 0, min(kind.max_length or 4, 6))
            return [sample(kind.item_type, rng, known) for _ in range(count)]
        case inspect.BytesType():
            fitting = [data for data in known if len(data) >= (kind.min_length or 0)]
            fitting = [data for data in fitting if len(data) <= (kind.max_length or len(data))]
            return rng.choice([*fitting, rng.randbytes(kind.min_length or 8)])
        case inspect.IntType() | inspect.FloatType():
            return rng.choice(NUMBERS[: rng.choice((9, 9, len(NUMBERS)))])
        case inspect.StrType():
            return rng.choice(WORDS if rng.random() < 0.9 else ODD_WORDS)
        case inspect.BoolType():
            return rng.random() < 0.5
    return None


def _sample_struct(kind, rng, known):
    if kind.array_like:
        return [sample(field.type, rng, known) for field in kind.fields]
    chance = 2 / max(len(kind.fields), 4)
    fields = [field for field in kind.fields if field.required or rng.random() < chance]
    value = {field.encode_name: sample(field.type, rng, known) for field in fields}
    return {kind.tag_field: kind.tag, **value} if kind.tag_field else value


def spoiled_value(value, rng):
    """The same with one part replaced or left out."""
    if isinstance(value, dict | list) and value and rng.random() < 0.85:
        copy = value.copy()
        key = rng.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
        if rng.random() < 0.1:
            del copy[key]
        else:
            copy[key] = spoiled_value(copy[key], rng)
        return copy
    return rng.choice(rng.choice((NUMBERS, WORDS, ODD_WORDS, ODDITIES)))


def spoiled_bytes(data, rng):
    """The same with a few bytes flipped, cut, repeated or put in."""
    at = rng.randint(0, len(data))
    end = at + rng.choice((0, 1, 1, 4, len(data)))
    flipped = bytes(byte ^ 1 << rng.randrange(8) for byte in data[at : at + 1])
    nested = rng.choice(HEADERS + MARKERS) * rng.choice((1, 1, 13, 2000))
    middle = rng.choice((flipped, flipped, b"", rng.randbytes(3), nested, data[at:end] * 2))
    return data[:at] + middle + data[end:]


def nearly(value, rng):
    """This value as msgpack: as it is, or spoiled in one way or the other."""
    way = rng.randrange(4)
    data = msgpack.packb(spoiled_value(value, rng) if way == 0 else value)
    return spoiled_bytes(data, rng) if way == 1 else data
