"""The one reader of text files as people save them: bytes to text, JSON or TOML.

A valid file is read by its parser alone. If the parser stops at a slip that docs/formats.md
forgives, that place is mended and the parser tries again. Any other fault is a `DecodeError`.
"""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Callable
from typing import Any, Final

from pitchnet.errors import PitchError
from pitchnet.parsing.typed import shown

MAX_FILE_BYTES: Final = 10_000_000
MAX_TOML_CHARS: Final = 100_000
"""Not counting comment lines. The TOML parser is too slow for megabytes."""
MAX_TOML_DOTS: Final = 500
"""On one line. The parser's time and memory grow with the square of a dotted key's length."""
BACKSLASH_HINT: Final = "Write a path with backslashes in single quotes, as in 'C:\\club'."

_ENCODINGS: Final = ["utf_8", "utf_16", "utf_32", "cp1252"]
_NOISE: Final = r"```\w*|[\u00a0\u2009\u200b\u202f\u3000\ufeff]"  # From chats and web pages.
_JSON_SLIP: Final = (
    r'[“”„](?P<quoted>[^"\n]*?)["“”](?=\s*[,:\]}/#]|\s*\Z)|(?P<word>(?i:true|false|null))'
    rf"|(?://|#).*|,(?=\s*[\]}}])|{_NOISE}"
)
_WORDS: Final = r" *[\w/~.][\w .,:/@'’!?&\u00a0\u200b-]*"


class DecodeError(PitchError):
    """A file that is too large, cut off, or not in the format that it should be."""


def decode_text(data: bytes) -> str:
    """UTF-8, Windows-1252, or UTF-16 or UTF-32 with its mark, as text whose lines end in `\\n`."""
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
    """JSON, forgiving curly quotes, `True`, comments and a comma after the last item."""
    if not (text := decode_text(data)).strip():
        raise DecodeError("The file is empty.")
    return _parse(text, "JSON", _load_json, _mend_json, most_rereading=100_000_000)


def decode_toml(data: bytes) -> dict[str, Any]:
    """TOML, forgiving curly quotes, `True`, `:` for `=`, and words that lack their quotes."""
    return decode_toml_with_text(data)[0]


def decode_toml_with_text(data: bytes) -> tuple[dict[str, Any], str]:
    """As `decode_toml`, and also give the text with its slips mended, for a program to edit."""
    text = decode_text(data)
    settings = re.sub(r"(?m)^[ \t]*#.*\n?", "", text)
    if len(settings) > MAX_TOML_CHARS:
        raise DecodeError(f"The file is too large: over {MAX_TOML_CHARS} characters of settings.")
    if any(line.count(".") > MAX_TOML_DOTS for line in settings.split("\n")):
        raise DecodeError(f"The file has a line with over {MAX_TOML_DOTS} full stops.")
    values, mended = _parse(text, "TOML", _load_toml, _mend_toml, most_rereading=5_000_000)
    return values, mended


class _StoppedError(Exception):
    """A parser stopped. The arguments are its reason and the offset in the text."""


def _parse(
    text: str,
    language: str,
    load: Callable[[str], Any],
    mend: Callable[[str, int], str],
    most_rereading: int,
) -> Any:
    """Load the text, mending one slip after another, for at most so many characters reread."""
    while True:
        try:
            return load(text)
        except RecursionError:
            raise DecodeError("The file is nested too deeply.") from None
        except ValueError:
            raise DecodeError("The file holds too long a number.") from None
        except _StoppedError as stop:
            reason, at = stop.args
        most_rereading -= len(text)
        if most_rereading < 0 or (mended := mend(text, at)) == text:
            break
        text = mended
    line, column = text.rstrip().count("\n", 0, at) + 1, at - text.rfind("\n", 0, at)
    if reason.startswith("Cannot overwrite"):
        raise DecodeError(f"The key on line {line} is given twice.")
    if not text[at:].strip():
        raise DecodeError(f"The file is cut off: the {language} stops short at line {line}.")
    has_backslash = language == "TOML" and "\\" in text.split("\n")[line - 1]
    hint = f" {BACKSLASH_HINT}" if has_backslash else ""
    fault = f"{reason[:1].lower()}{reason[1:80]} at line {line}, column {column}"
    raise DecodeError(f"The file is not valid {language}: {fault}.{hint}")


def _load_json(text: str) -> Any:
    try:
        return json.loads(text, strict=False, object_pairs_hook=_each_key_once)
    except json.JSONDecodeError as error:
        reason, at = error.msg.removesuffix(" at"), error.pos
    in_last_word = at and reason != "Extra data" and re.fullmatch(r"[\w.\\-]*", text[at:].rstrip())
    raise _StoppedError(reason, len(text) if in_last_word or "Unterminated" in reason else at)


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(table := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise DecodeError(f"The key {shown(key)} is given twice.")
    return table


def _mend_json(text: str, at: int) -> str:
    """Mend the slips from `at` to the next straight quote, so that no valid string is touched."""

    def mended(slip: re.Match[str]) -> str:
        if slip["quoted"] is not None:
            return f'"{slip["quoted"]}"'
        return slip["word"].lower() if slip["word"] else " " * len(slip[0])

    start = len(text[:at].rstrip().removesuffix(","))
    run = re.match(rf'(?:{_JSON_SLIP}|[^"“”„]){{1,10000}}|', text[start:])
    assert run
    return text[:start] + re.sub(_JSON_SLIP, mended, run[0]) + text[start + run.end() :]


def _load_toml(text: str) -> tuple[dict[str, Any], str]:
    try:
        return tomllib.loads(text), text
    except tomllib.TOMLDecodeError as error:
        reason, _, place = str(error).rpartition(" (at ")
    at = len(text)
    if numbers := re.match(r"line (\d+), column (\d+)", place):
        at -= len(text.split("\n", int(numbers[1]) - 1)[-1]) - int(numbers[2]) + 1
    raise _StoppedError(reason, at)


def _mend_toml(text: str, at: int) -> str:
    """Mend the one mark, key or value at `at`."""
    if noise := re.match(_NOISE, text[at:]):
        return f"{text[:at]} {text[at + noise.end() :]}"
    if curly := re.match(r"""([“”„‘’])(.*?)["'“”‘’](?=[^\S\n]*([,:=\]}#\n]|\Z))""", text[at:]):
        quote = "'" if curly[1] in "‘’" else '"'
        return f"{text[:at]}{quote}{curly[2]}{quote}{text[at + curly.end() :]}"
    start = text.rfind("\n", 0, at) + 1
    line = re.match(r"""[ \t]*("[^"\n]*"|\w[\w -]*)[ \t]*([=:])([^#\n]*)""", text[start:])
    if not line:
        return text
    key, value = line[1].strip('" '), line[3].strip()
    if at - start <= line.start(2):
        return f'{text[:start]}"{key}"={text[start + line.end(2) :]}'
    if value.lower() in ("true", "false"):
        value = value.lower()
    elif re.fullmatch(r'"[^"]*[“”]', value):
        value = f'{value[:-1]}"'
    elif re.fullmatch(rf"\[{_WORDS}\]", value):
        value = json.dumps([word.strip() for word in value[1:-1].split(",") if word.strip()])
    elif re.fullmatch(_WORDS, value):
        value = f'"{value}"'
    else:
        return text
    return f"{text[: start + line.end(2)]} {value}{text[start + line.end() :]}"
