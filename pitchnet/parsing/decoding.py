"""The one reader of text files as people save them: bytes to text, JSON or TOML.

Every refusal is a `DecodeError` that names the cause and, where there is one, the place.
"""

import codecs
import json
import re
import tomllib
from typing import Any, Final

from pitchnet.errors import PitchError

MAX_FILE_BYTES: Final = 10_000_000
MAX_NESTING: Final = 32
MAX_DIGITS: Final = 40
MAX_TOML_CHARS: Final = 100_000
"""Not counting comments and blank lines. The TOML parser is too slow for megabytes."""
_MAX_TOML_LINES: Final = 1_000_000
_MAX_MENDED_CHARS: Final = 1_000_000

_BOMS: Final = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_CONTROL: Final = re.compile(r"[\x00-\x08\x0e-\x1f]")
# What word processors and web pages put in place of quotes and spaces.
_AS_TYPED: Final = str.maketrans("“”„‘’\u00a0\u2009\u202f\u3000", '"""\'\'    ')
_STRING: Final = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"?'
_STRUCTURE: Final = (
    rf"(?P<open>[\[{{])|(?P<close>[\]}}])|(?P<number>(?:\d|0x)[\da-fA-F_]{{{MAX_DIGITS}}})"
)
_JSON_TOKEN: Final = re.compile(rf"(?P<string>{_STRING})(?P<key>\s*:)?|{_STRUCTURE}")
_TOML_TOKEN: Final = re.compile(rf"{_STRING}|'[^'\n]*'?|#.*|(?P<dot>\.)|(?P<end>\n)|{_STRUCTURE}")
_JSON_SLIP: Final = re.compile(
    rf"{_STRING}|(?P<word>(?i:true|false|null))|(?P<spare>(?://|#).*|,(?=\s*[\]}}]))"
)
_CODE_FENCE: Final = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
_TOML_LINE: Final = re.compile(r"\s*(?P<key>\w[\w -]*)[=:](?P<value>[^#]*)(?:#.*)?")


class DecodeError(PitchError):
    """A file that is too large, cut off, or not in the format that it should be."""


def decode_text(data: bytes) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252, as text whose lines end in `\\n`."""
    if len(data) > MAX_FILE_BYTES:
        raise DecodeError(f"The file is too large: the limit is {MAX_FILE_BYTES // 10**6} MB.")
    encoding = _encoding_of(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if error.end == len(data) and "invalid" not in error.reason:
            raise DecodeError(f"The file is cut off at byte {len(data)}.") from None
        if encoding != "utf-8":
            raise DecodeError(f"The file is not text: see byte {error.start}.") from None
        text = data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x00\x1a")
    text = text.replace("\ufeff", "").replace("\u200b", "")
    if control := _CONTROL.search(text):
        raise DecodeError(f"The file is not text: see {_place(text, control.start())}.")
    return text


def _encoding_of(data: bytes) -> str:
    for mark, encoding in _BOMS:
        if data.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows in the zero half of each of the first characters.
    zeros = [byte == 0 for byte in data[:4]]
    if zeros == [False, True, False, True]:
        return "utf-16-le"
    return "utf-16-be" if zeros == [True, False, True, False] else "utf-8"


def decode_json(data: bytes) -> Any:
    """JSON, forgiving curly quotes, `True`, comments and a comma after the last item."""
    text = _unfenced(data)
    if not text.strip():
        raise DecodeError("The file is empty.")
    try:
        return _load_json(text)
    except json.JSONDecodeError:
        if len(text) <= _MAX_MENDED_CHARS:
            text = _JSON_SLIP.sub(_mend_json, text.translate(_AS_TYPED))
    try:
        return _load_json(text)
    except json.JSONDecodeError as error:
        # No whole token follows the fault, inside a document that had begun.
        rest = text[error.pos :].rstrip()
        unterminated = error.msg.startswith("Unterminated") or re.fullmatch(r"[\w.\\-]*", rest)
        if unterminated and error.msg != "Extra data" and text.lstrip().startswith(("[", "{")):
            place = _place(text, len(text.rstrip()))
            raise DecodeError(f"The file is cut off: the JSON stops short at {place}.") from None
        cause = error.msg.removesuffix(" at").lower()
        raise DecodeError(
            f"The file is not valid JSON: {cause} at {_place(text, error.pos)}."
        ) from None


def _unfenced(data: bytes) -> str:
    """Without the lines of backticks that come along when text is copied from a chat."""
    return _CODE_FENCE.sub("", decode_text(data))


def _mend_json(match: re.Match[str]) -> str:
    if match["spare"]:
        return " " * len(match[0])
    return match[0].lower() if match["word"] else match[0]


def _load_json(text: str) -> Any:
    """The parser goes first, since it finds the end of a large, cut-off file much sooner."""
    try:
        value = json.loads(text, strict=False)
    except json.JSONDecodeError:
        raise
    except (RecursionError, ValueError):
        _check_shape(text, _JSON_TOKEN)
        raise DecodeError("The file is nested too deeply, or holds too long a number.") from None
    _check_shape(text, _JSON_TOKEN)
    return value


def decode_toml(data: bytes) -> dict[str, Any]:
    """TOML, forgiving curly quotes, `True`, and words that lack their quotes."""
    lines = _unfenced(data).split("\n")
    if len(lines) > _MAX_TOML_LINES:
        raise DecodeError(f"The file is too large: over {_MAX_TOML_LINES} lines.")
    if sum(len(line) for line in lines if not line.lstrip().startswith("#")) > MAX_TOML_CHARS:
        _check_shape("\n".join(lines)[:MAX_TOML_CHARS], _TOML_TOKEN)
        raise DecodeError(f"The file is too large: over {MAX_TOML_CHARS} characters of settings.")
    try:
        return _load_toml("\n".join(lines))
    except tomllib.TOMLDecodeError:
        text = "\n".join(_mend_toml(line.translate(_AS_TYPED)) for line in lines)
    try:
        return _load_toml(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).removesuffix(")").rpartition(" (at ")
        last_line = text.rstrip().count("\n") + 1
        if cause.startswith("Cannot overwrite"):
            line = place.partition(",")[0] if place.startswith("line") else f"line {last_line}"
            raise DecodeError(f"The key on {line} is given twice.") from None
        if not place.startswith("line"):
            raise DecodeError(
                f"The file is cut off: the TOML stops short at line {last_line}."
            ) from None
        raise DecodeError(
            f"The file is not valid TOML: {cause[:1].lower()}{cause[1:80]} at {place}."
        ) from None


def _load_toml(text: str) -> dict[str, Any]:
    _check_shape(text, _TOML_TOKEN)
    return tomllib.loads(text)


def _mend_toml(line: str) -> str:
    """Rewrite `min bid: 3`, `steal = True` or `points = [high, low]` as TOML."""
    match = _TOML_LINE.fullmatch(line)
    if not match:
        return line
    key, value = match["key"].strip(), match["value"].strip()
    if value.lower() in ("true", "false"):
        value = value.lower()
    elif re.fullmatch(r"\[[\w\s,-]*\]", value) and re.search(r"[^\W\d]", value):
        value = json.dumps([word.strip() for word in value[1:-1].split(",") if word.strip()])
    elif re.fullmatch(r"\w[\w\s,-]*", value) and not re.fullmatch(r"0|[1-9][0-9]*", value):
        value = json.dumps(value)
    else:
        value = line[match.start("value") :]
    return f"{key if re.fullmatch(r'[A-Za-z0-9_-]+', key) else json.dumps(key)} ={value}"


def _check_shape(text: str, tokens: re.Pattern[str]) -> None:
    """Refuse, with its place, what overflows a parser or is silently dropped by it."""
    keys_by_level: list[set[str]] = []
    dots = 0
    for token in tokens.finditer(text):
        fault = ""
        match token.lastgroup:
            case "open":
                keys_by_level.append(set())
            case "close" if keys_by_level:
                keys_by_level.pop()
            case "dot":
                dots += 1
            case "end":
                dots = 0
            case "number":
                fault = f"A number has more than {MAX_DIGITS} digits"
            case "key" if keys_by_level:
                if token["string"] in keys_by_level[-1]:
                    fault = f"The key {token['string'][1:-1][:30]!a} is given twice"
                keys_by_level[-1].add(token["string"])
        if len(keys_by_level) + dots > MAX_NESTING:
            fault = f"The file is nested too deeply, more than {MAX_NESTING} levels,"
        if fault:
            raise DecodeError(f"{fault} at {_place(text, token.start())}.")


def _place(text: str, offset: int) -> str:
    line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
    return f"line {line}, column {column}"
