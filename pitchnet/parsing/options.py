"""The one reader of named options as people type them: rules, a player's settings, a lobby's."""

import json
from collections.abc import Collection, Iterable, Mapping
from typing import Annotated, Any, get_args, get_origin

from msgspec import Meta

from pitchnet.errors import PitchError
from pitchnet.parsing.typed import (
    find_name,
    nearest_name,
    read_name,
    shown,
    whole_number,
    yes_or_no,
)
from pitchnet.wording.text import listed


class UnfitError(PitchError):
    """A value of the wrong kind. The message is what it must be, such as `a whole number`."""


class NewerFileError(PitchError):
    """A file of a later version, which must be left as it is."""


class OptionReader:
    """Reads each option by its kind, and refuses it with `error`, calling it a `noun`.

    A kind is a function that reads the value, or a type: `bool`, `int`, `str` or a `Literal`,
    which may be `Annotated` with the bounds of a `msgspec.Meta`.
    """

    def __init__(self, noun: str, error: type[PitchError], kinds: Mapping[str, Any]) -> None:
        self._noun, self._error, self._kinds = noun, error, kinds

    def read(
        self, pairs: Iterable[tuple[str, object]], faults: list[str] | None = None
    ) -> dict[str, Any]:
        """Each name and value in its one right spelling. `faults` collects instead of raising."""
        options: dict[str, Any] = {}
        for key, typed in pairs:
            try:
                name, value = self._read_one(key, typed)
                if options.setdefault(name, value) != value:
                    raise PitchError(f"The {self._noun} {name} is given twice.")
            except PitchError as error:
                if faults is None:
                    raise self._error(str(error)) from None
                faults.append(str(error))
        return options

    def _read_one(self, key: str, typed: object) -> tuple[str, Any]:
        name = read_name(key, self._kinds, self._noun)
        try:
            return name, read_value(self._kinds[name], typed)
        except UnfitError as wanted:
            choices = [word for word in get_args(self._kinds[name]) if isinstance(word, str)]
            near = nearest_name(typed, choices)
            advice = f" Did you mean {near}?" if near else ""
            raise PitchError(f"{name} must be {wanted}, not {shown(typed)}.{advice}") from None


def read_value(kind: Any, typed: object) -> Any:
    kind, meta = get_args(kind) if get_origin(kind) is Annotated else (kind, Meta())
    value: Any
    if kind is bool:
        value, wanted = yes_or_no(typed), "true or false"
    elif kind is int:
        value, wanted = whole_number(typed), "a whole number"
        if meta.ge is not None:
            wanted += f" from {meta.ge} " + (f"to {meta.le}" if meta.le else "up")
            value = value if value is not None and meta.ge <= value <= (meta.le or 2**40) else None
    elif kind is str:
        longest = meta.max_length or 4096
        text = typed if isinstance(typed, str) else whole_number(typed)
        value, wanted = str(text).strip(), f"text of at most {longest} characters"
        value = None if text is None or "\0" in value or len(value) > longest else value
    elif choices := get_args(kind):
        value, wanted = find_name(typed, choices), listed(choices, "or")
    else:
        return kind(typed)
    if value is None:
        raise UnfitError(wanted)
    return value


def without_version(
    pairs: Collection[tuple[str, Any]], known: int, key: str = "version"
) -> list[tuple[str, Any]]:
    """Check a file's version first, since a newer file's other keys may mean nothing here."""
    for typed in (value for name, value in pairs if find_name(name, [key])):
        if (whole_number(typed) or 0) > known:
            raise NewerFileError("The file was saved by a newer pitchnet. Upgrade to use it.")
        if whole_number(typed) != known:
            raise PitchError(f"{key} must be {known}, not {shown(typed)}.")
    return [(name, value) for name, value in pairs if not find_name(name, [key])]


def write_options(options: Mapping[str, object]) -> str:
    """As lines of TOML."""
    return "".join(
        f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in options.items()
    )
