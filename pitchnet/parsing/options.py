"""Reading and writing named options, whose names and values people may type loosely.

Rule options, a player's settings and a lobby's settings are all read through `OptionReader`.
"""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Annotated, Any, Final, get_args, get_origin

from msgspec import Meta

from pitchnet.errors import PitchError
from pitchnet.parsing.typed import (
    describe_value,
    find_name,
    nearest_name,
    read_name,
    whole_number,
    yes_or_no,
)
from pitchnet.wording.text import listed

_DEFAULT_MAX_NUMBER: Final = 2**40
_DEFAULT_MAX_CHARS: Final = 4096


class WrongValueError(PitchError):
    """A value is of the wrong kind or out of range.

    The message is only a phrase for what it must be, such as `a whole number`. `OptionReader` makes
    a sentence of it.
    """


class NewerFileError(PitchError):
    """A file was saved by a later release, so it must not be read or overwritten."""


class OptionReader:
    """Reads (name, value) pairs against a table of the known options.

    `kinds` maps each option's name to the kind of its value, as `read_value` takes it. A bad pair
    raises `error`, whose message calls an option a `noun`, such as "setting".
    """

    def __init__(self, noun: str, error: type[PitchError], kinds: Mapping[str, Any]) -> None:
        self._noun = noun
        self._error = error
        self._kinds = kinds

    def read(
        self, pairs: Iterable[tuple[str, object]], faults: list[str] | None = None
    ) -> dict[str, Any]:
        """Return the options as a dict, with each name and value in its standard form.

        If `faults` is given, a bad pair is skipped and its message is appended there, instead of
        being raised.
        """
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
        except WrongValueError as wanted:
            choices = [word for word in get_args(self._kinds[name]) if isinstance(word, str)]
            near = nearest_name(typed, choices)
            advice = f" Did you mean {near}?" if near else ""
            raise PitchError(
                f"{name} must be {wanted}, not {describe_value(typed)}.{advice}"
            ) from None


def read_value(kind: Any, typed: object) -> Any:
    """Convert a typed value to the given kind, or raise `WrongValueError`.

    A kind is `bool`, `int`, `str` or a `Literal`, which may be `Annotated` with the bounds of a
    `msgspec.Meta`. It may also be a function, which is called to read the value.
    """
    bounds = Meta()
    if get_origin(kind) is Annotated:
        kind, bounds = get_args(kind)
    if kind is bool:
        return _read_bool(typed)
    if kind is int:
        return _read_int(typed, bounds)
    if kind is str:
        return _read_str(typed, bounds)
    if choices := get_args(kind):
        return _read_choice(typed, choices)
    return kind(typed)


def _read_bool(typed: object) -> bool:
    value = yes_or_no(typed)
    if value is None:
        raise WrongValueError("true or false")
    return value


def _read_int(typed: object, bounds: Meta) -> int:
    value = whole_number(typed)
    if bounds.ge is None:
        if value is None:
            raise WrongValueError("a whole number")
        return value
    if value is None or not bounds.ge <= value <= (bounds.le or _DEFAULT_MAX_NUMBER):
        upper_end = f"to {bounds.le}" if bounds.le else "up"
        raise WrongValueError(f"a whole number from {bounds.ge} {upper_end}")
    return value


def _read_str(typed: object, bounds: Meta) -> str:
    """Read text. A whole number counts as text too, since its quotes are easily forgotten."""
    longest = bounds.max_length or _DEFAULT_MAX_CHARS
    text_or_number = typed if isinstance(typed, str) else whole_number(typed)
    text = str(text_or_number).strip()
    if text_or_number is None or "\0" in text or len(text) > longest:
        raise WrongValueError(f"text of at most {longest} characters")
    return text


def _read_choice(typed: object, choices: Sequence[str]) -> str:
    choice = find_name(typed, choices)
    if choice is None:
        raise WrongValueError(listed(choices, "or"))
    return choice


def without_version(
    pairs: Collection[tuple[str, Any]], known: int, key: str = "version"
) -> list[tuple[str, Any]]:
    """Check that a file's version, if it gives one, is `known`, and return its other pairs.

    Call this before reading the other keys, which may mean nothing to us in a newer file. A later
    version raises `NewerFileError`.
    """
    other_pairs = []
    for name, typed in pairs:
        if not find_name(name, [key]):
            other_pairs.append((name, typed))
            continue
        version = whole_number(typed)
        if version is not None and version > known:
            raise NewerFileError("The file was saved by a newer pitchnet. Upgrade to use it.")
        if version != known:
            raise PitchError(f"{key} must be {known}, not {describe_value(typed)}.")
    return other_pairs


def write_options(options: Mapping[str, object]) -> str:
    """Return the options as TOML, with one `name = value` on each line."""
    return "".join(
        f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in options.items()
    )
