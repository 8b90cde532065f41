"""How rules and terms grow without breaking the programs that are already released.

Whatever the first release lacked is a *feature*, named after its field: `hands`, or
`exchange=rob` for one choice among several. To add one, append a field whose default is the game
as it was, or add a choice. Its name, and leaving it out at its default, follow from that.
"""

from collections.abc import Collection, Mapping
from functools import cache, cached_property
from typing import Any, ClassVar, Literal, get_args, get_origin

from msgspec import Struct, structs

_fields = cache(structs.fields)


class Growing(Struct, frozen=True, dict=True):
    """A struct that is signed or compared, so that its released form must keep its bytes."""

    released: ClassVar[Collection[str]]
    """The fields and choices that the first release had. It never changes."""
    lists: ClassVar[Mapping[str, Collection[str]]] = {}
    """For each field that holds several choices at once, those that it may hold."""

    @classmethod
    def features(cls) -> frozenset[str]:
        """Every feature that a value of this type can require."""
        names: set[str] = set()
        for field in _fields(cls):
            names |= {f"{field.name}={word}" for word in cls._choices(field)} or {field.name}
        return frozenset(names.difference(cls.released))

    @cached_property
    def requires(self) -> frozenset[str]:
        """The features that a program must have to understand this value."""
        names: set[str] = set()
        for field, value in zip(_fields(type(self)), structs.astuple(self), strict=True):
            if isinstance(value, Growing):
                names |= value.requires
            elif value != field.default and self._choices(field):
                words = value if field.name in self.lists else [value]
                names |= {f"{field.name}={word}" for word in words}
            elif value != field.default:
                names.add(field.name)
        return frozenset(names.difference(self.released))

    @classmethod
    def _choices(cls, field: structs.FieldInfo) -> Collection[str]:
        is_choice = get_origin(field.type) is Literal
        return get_args(field.type) if is_choice else cls.lists.get(field.name, ())


def trimmed(value: Any) -> Any:
    """The value as it is sent and stored: without the later fields that are at their defaults."""
    if isinstance(value, tuple):
        return tuple(map(trimmed, value))
    if not _can_grow(value.__class__):
        return value
    config = value.__struct_config__
    plain = {config.tag_field: config.tag} if config.tag else {}
    for field, item in zip(_fields(value.__class__), structs.astuple(value), strict=True):
        if item != field.default or not isinstance(value, Growing) or field.name in value.released:
            plain[field.name] = trimmed(item)
    return plain


@cache
def _can_grow(kind: Any) -> bool:
    if isinstance(kind, type) and issubclass(kind, Struct):
        return issubclass(kind, Growing) or any(_can_grow(field.type) for field in _fields(kind))
    return any(map(_can_grow, get_args(kind)))
