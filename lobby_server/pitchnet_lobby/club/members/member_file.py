"""Reads the file for `members invite --from`, and settles which encoding it is in.

If the file is not Unicode, the person at the terminal is asked which code page gives the right
names. `member_list.py` finds the names in the decoded text.
"""

import codecs
import sys
from contextlib import suppress
from pathlib import Path
from typing import Final

from pitchnet.errors import PitchError
from pitchnet.parsing.decoding import MAX_FILE_BYTES, decode_text
from pitchnet.parsing.typed import describe_value, whole_number
from pitchnet.wording.text import clean_text
from pitchnet_lobby.club.database import ClubError
from pitchnet_lobby.club.members.member_list import read_member_list

_WORKBOOK_SIGNATURES: Final = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BYTE_ORDER_MARKS: Final = (codecs.BOM_UTF8, codecs.BOM_LE, codecs.BOM_BE, codecs.BOM_UTF32_BE)
_CODE_PAGES: Final = ("windows-1252", "mac-roman", "windows-1250", "windows-1251", "cp850")
_NAMES_SHOWN: Final = 6


def read_member_file(path: Path, heading: str | None, encoding: str | None) -> dict[int, str]:
    """Return the names in a file, by line number.

    `heading` names their column, if it is not a usual one. `encoding` is used only for a file that
    is not Unicode.
    """
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if data.startswith(_WORKBOOK_SIGNATURES):
        raise ClubError("This is a workbook. Save it as CSV first.")
    if len(data) > MAX_FILE_BYTES or _is_unicode(data):  # `decode_text` refuses a file too large.
        return read_member_list(decode_text(data), heading)
    if encoding:
        return _read_as(data, heading, encoding)
    readings = _readings(data, heading)
    return readings[_choose_code_page(readings)]


def _is_unicode(data: bytes) -> bool:
    """Return whether the data has a byte-order mark, or is UTF-8 with no NUL inside."""
    with suppress(UnicodeDecodeError):
        return data.startswith(_BYTE_ORDER_MARKS) or "\x00" not in data.decode().rstrip("\x00")
    return False


def _read_as(data: bytes, heading: str | None, encoding: str) -> dict[int, str]:
    try:
        converted = data.decode(encoding).encode("utf-8-sig")
    except LookupError:
        raise ClubError(
            f"There is no encoding {describe_value(encoding)}. Some are {', '.join(_CODE_PAGES)}."
        ) from None
    except UnicodeError:
        raise ClubError(f"It is not in the encoding {describe_value(encoding)}.") from None
    return read_member_list(decode_text(converted), heading)


def _readings(data: bytes, heading: str | None) -> dict[str, dict[int, str]]:
    """Read the list in each usual code page. Return the distinct results, by code page."""
    readings: dict[str, dict[int, str]] = {}
    fault = PitchError()
    for code_page in _CODE_PAGES:
        try:
            names = _read_as(data, heading, code_page)
        except PitchError as error:
            fault = error  # The last code page takes any byte, so its fault is the list's own.
        else:
            if names not in readings.values():
                readings[code_page] = names
    if not readings:
        raise fault
    return readings


def _choose_code_page(readings: dict[str, dict[int, str]]) -> str:
    """Show the names that depend on the code page, and have the person at the terminal pick."""
    code_pages = list(readings)
    first = readings[code_pages[0]]
    doubtful = [
        line
        for line, name in first.items()
        if not name.isascii() or any(other.get(line) != name for other in readings.values())
    ]
    if not doubtful:
        return code_pages[0]
    choices = "The file is not Unicode, so its accented names can be read in several ways:\n"
    for number, (code_page, names) in enumerate(readings.items(), 1):
        examples = (clean_text(names.get(line, ""), 40) for line in doubtful[:_NAMES_SHOWN])
        choices += f"  {number}. {code_page:13} {', '.join(examples)}\n"
    advice = "Save it as CSV UTF-8, or name its encoding, as in --encoding mac-roman."
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        raise ClubError(f"{choices}{advice}")
    print(choices, end="", file=sys.stderr)
    while True:
        print("Type the right one's number, or Enter if none is: ", end="", file=sys.stderr)
        sys.stderr.flush()
        answer = sys.stdin.readline().strip()
        if not answer:
            raise ClubError(f"Nobody was invited. {advice}")
        chosen = whole_number(answer) or 0
        if 1 <= chosen <= len(code_pages):
            return code_pages[chosen - 1]
