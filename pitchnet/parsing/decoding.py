"""Decoding files that people wrote or edited by hand: bytes to text, JSON or TOML.

Sheets, rules files and settings are all read here. A valid file is read by the standard parser
alone. If the parser stops at a *slip*, one of the small mistakes that docs/formats.md forgives,
that place is mended and the parser tries again. Any other fault raises `DecodeError`.
"""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Callable
from typing import Any, Final

from pitchnet.errors import PitchError
from pitchnet.parsing.typed import describe_value

MAX_FILE_BYTES: Final = 10_000_000
MAX_TOML_CHARS: Final = 100_000
"""The size limit of a TOML file, less its comment lines. The parser is too slow for megabytes."""
MAX_TOML_DOTS: Final = 500
"""The most full stops on one line of TOML.

The parser's time and memory grow with the square of a dotted key's length.
"""
BACKSLASH_HINT: Final = "Write a path with backslashes in single quotes, as in 'C:\\club'."

_ENCODINGS: Final = ["utf_8", "utf_16", "utf_32", "cp1252"]
_NOISE: Final = r"```\w*|[\u00a0\u2009\u200b\u202f\u3000\ufeff]"
"""A Markdown code fence or an unusual space, as text copied from a chat or a web page has."""
_JSON_SLIP: Final = (
    r'[“”„](?P<quoted>[^"\n]*?)["“”](?=\s*[,:\]}/#]|\s*\Z)|(?P<word>(?i:true|false|null))'
    rf"|(?://|#).*|,(?=\s*[\]}}])|{_NOISE}"
)
"""A string in curly quotes, a keyword in any case, a comment, a trailing comma, or noise."""
_UNQUOTED_WORDS: Final = r" *[\w/~.][\w .,:/@'’!?&\u00a0\u200b-]*"
"""A TOML value that is plainly text, but lacks its quotes."""

_CURLY_TOML_STRING: Final = (
    r"""(?P<quote>[“”„‘’])(?P<content>.*?)["'“”‘’](?=[^\S\n]*([,:=\]}#\n]|\Z))"""
)
_TOML_LINE: Final = (
    r"""[ \t]*(?P<key>"[^"\n]*"|\w[\w -]*)[ \t]*(?P<separator>[=:])(?P<value>[^#\n]*)"""
)


class DecodeError(PitchError):
    """A file that is too large, cut off, or not in the format that it should be."""


def decode_text(data: bytes) -> str:
    """Decode a text file, and make every line end in `\\n`.

    The file may be UTF-8, Windows-1252, or UTF-16 or UTF-32 with a byte-order mark.
    """
    from charset_normalizer import from_bytes  # Slow to import, and many commands read no file.

    if len(data) > MAX_FILE_BYTES:
        raise DecodeError(f"The file is too large: the limit is {MAX_FILE_BYTES // 10**6} MB.")
    # With no sample to judge, an encoding need only fit. Judged as prose, short files are misread.
    match = from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    text = str(match).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x00\x1a")
    if match is None or "\x00" in text:
        raise DecodeError("The file is not text, or is cut off. Save it as UTF-8.")
    return text


def decode_json(data: bytes) -> Any:
    """Parse a JSON file, forgiving curly quotes, `True`, comments and a trailing comma."""
    text = decode_text(data)
    if not text.strip():
        raise DecodeError("The file is empty.")
    return _parse(text, "JSON", _load_json, _mend_json, reread_budget=100_000_000)


def decode_toml(data: bytes) -> dict[str, Any]:
    """Parse a TOML file, forgiving curly quotes, `True`, `:` for `=`, and missing quotes."""
    return decode_toml_with_text(data)[0]


def decode_toml_with_text(data: bytes) -> tuple[dict[str, Any], str]:
    """Return what `decode_toml` does, and also the mended text, for a program to edit."""
    text = decode_text(data)
    settings = re.sub(r"(?m)^[ \t]*#.*\n?", "", text)
    if len(settings) > MAX_TOML_CHARS:
        raise DecodeError(f"The file is too large: over {MAX_TOML_CHARS} characters of settings.")
    if any(line.count(".") > MAX_TOML_DOTS for line in settings.split("\n")):
        raise DecodeError(f"The file has a line with over {MAX_TOML_DOTS} full stops.")
    values, mended = _parse(text, "TOML", _load_toml, _mend_toml, reread_budget=5_000_000)
    return values, mended


class _ParserError(Exception):
    """The JSON or TOML parser stopped, for `reason`, at `offset` in the text."""

    def __init__(self, reason: str, offset: int) -> None:
        super().__init__(reason, offset)
        self.reason = reason
        self.offset = offset


def _parse(
    text: str,
    language: str,
    load: Callable[[str], Any],
    mend: Callable[[str, int], str],
    reread_budget: int,
) -> Any:
    """Load the text, mending one slip after another until it parses.

    Each slip means parsing the text again, so this gives up after `reread_budget` characters.
    """
    while True:
        try:
            return load(text)
        except RecursionError:
            raise DecodeError("The file is nested too deeply.") from None
        except ValueError:
            raise DecodeError("The file holds too long a number.") from None
        except _ParserError as error:
            reason = error.reason
            offset = error.offset
        reread_budget -= len(text)
        mended = mend(text, offset) if reread_budget >= 0 else text
        if mended == text:
            raise DecodeError(_describe_fault(text, language, reason, offset))
        text = mended


def _describe_fault(text: str, language: str, reason: str, offset: int) -> str:
    """Turn the parser's reason into a sentence that tells a person where to look."""
    line = text.rstrip().count("\n", 0, offset) + 1
    column = offset - text.rfind("\n", 0, offset)
    if reason.startswith("Cannot overwrite"):
        return f"The key on line {line} is given twice."
    if not text[offset:].strip():
        return f"The file is cut off: the {language} stops short at line {line}."
    has_backslash = language == "TOML" and "\\" in text.split("\n")[line - 1]
    hint = f" {BACKSLASH_HINT}" if has_backslash else ""
    fault = f"{reason[:1].lower()}{reason[1:80]} at line {line}, column {column}"
    return f"The file is not valid {language}: {fault}.{hint}"


def _load_json(text: str) -> Any:
    try:
        return json.loads(text, strict=False, object_pairs_hook=_dict_of_unique_keys)
    except json.JSONDecodeError as error:
        reason = error.msg.removesuffix(" at")
        offset = error.pos
    # A fault in the last word, or a string that never ends, means that the file was cut off.
    rest_is_one_word = re.fullmatch(r"[\w.\\-]*", text[offset:].rstrip())
    in_last_word = offset > 0 and reason != "Extra data" and rest_is_one_word
    is_cut_off = in_last_word or "Unterminated" in reason
    raise _ParserError(reason, len(text) if is_cut_off else offset)


def _dict_of_unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise DecodeError(f"The key {describe_value(key)} is given twice.")
    return table


def _mend_json(text: str, offset: int) -> str:
    """Mend the slips from `offset` to the next straight quote, so no valid string is touched."""

    def mend_slip(slip: re.Match[str]) -> str:
        if slip["quoted"] is not None:
            return f'"{slip["quoted"]}"'
        return slip["word"].lower() if slip["word"] else " " * len(slip[0])

    # The parser stops after a trailing comma, so step back over one.
    start = len(text[:offset].rstrip().removesuffix(","))
    stretch = re.match(rf'(?:{_JSON_SLIP}|[^"“”„]){{1,10000}}|', text[start:])
    assert stretch
    end = start + stretch.end()
    return text[:start] + re.sub(_JSON_SLIP, mend_slip, stretch[0]) + text[end:]


def _load_toml(text: str) -> tuple[dict[str, Any], str]:
    try:
        return tomllib.loads(text), text
    except tomllib.TOMLDecodeError as error:
        # tomllib gives the place of the fault only as part of its message.
        reason, _, place = str(error).rpartition(" (at ")
    numbers = re.match(r"line (\d+), column (\d+)", place)
    if not numbers:
        raise _ParserError(reason, len(text))
    line, column = map(int, numbers.groups())
    line_start = len(text) - len(text.split("\n", line - 1)[-1])
    raise _ParserError(reason, line_start + column - 1)


def _mend_toml(text: str, offset: int) -> str:
    """Mend the one piece of noise, key or value at `offset`, or return the text unchanged."""
    before = text[:offset]
    rest = text[offset:]
    if noise := re.match(_NOISE, rest):
        return f"{before} {rest[noise.end() :]}"
    if curly := re.match(_CURLY_TOML_STRING, rest):
        quote = "'" if curly["quote"] in "‘’" else '"'
        return f"{before}{quote}{curly['content']}{quote}{rest[curly.end() :]}"
    start = text.rfind("\n", 0, offset) + 1
    line = re.match(_TOML_LINE, text[start:])
    if not line:
        return text
    value_start = start + line.end("separator")
    fault_is_in_value = offset >= value_start
    if not fault_is_in_value:
        key = line["key"].strip('" ')
        return f'{text[:start]}"{key}"={text[value_start:]}'
    value = _mend_toml_value(line["value"].strip())
    if value is None:
        return text
    return f"{text[:value_start]} {value}{text[start + line.end() :]}"


def _mend_toml_value(value: str) -> str | None:
    """Return the value as valid TOML, or None if its fault is not a known slip."""
    if value.lower() in ("true", "false"):
        return value.lower()
    if re.fullmatch(r'"[^"]*[“”]', value):  # Only the closing quote is curly.
        return f'{value[:-1]}"'
    if re.fullmatch(rf"\[{_UNQUOTED_WORDS}\]", value):
        return json.dumps([word.strip() for word in value[1:-1].split(",") if word.strip()])
    if re.fullmatch(_UNQUOTED_WORDS, value):
        return f'"{value}"'
    return None
