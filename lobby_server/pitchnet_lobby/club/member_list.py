"""The names in a secretary's list of members: a spreadsheet's CSV, or one name on each line."""

import csv
import io
from typing import Final, NamedTuple

from pitchnet.parsing.decoding import decode_text
from pitchnet.parsing.typed import fold, shown
from pitchnet_lobby.club.database import ClubError

MAX_NAMES: Final = 10_000
_MAX_TITLE_ROWS: Final = 30
_WHOLE: Final = ("name", "names", "fullname", "membername", "playername", "displayname")
_ROLES: Final = ("member", "members", "player", "players")
_FIRST: Final = ("firstname", "first", "givenname", "forename")
_LAST: Final = ("lastname", "last", "surname", "familyname")


class _Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def width(self) -> int:
        return sum(map(bool, self.cells))

    def joined(self, columns: list[int]) -> str:
        return " ".join(self.cells[it] for it in columns if it < len(self.cells)).strip()


def read_member_list(data: bytes, heading: str | None = None) -> dict[int, str]:
    """Each name by its line. `heading` names their column, where the usual words do not."""
    text = decode_text(data)
    readings = [_rows(text, separator) for separator in ",;\t|"]
    headed = [
        (row, columns, rows[at + 1 :])
        for rows in readings
        for at, row in enumerate(rows[:_MAX_TITLE_ROWS])
        if (columns := _name_columns(row, heading))
    ]
    if not headed:
        if heading or any(row.width > 1 for rows in readings for row in rows):
            raise ClubError(
                f"No column is headed {shown(heading or 'Name')}. "
                "Add that heading, or give the right one with --column."
            )
        return {row.line: "".join(row.cells) for row in readings[0]}
    # A title such as "Members" may stand above the real headings, which fill more cells.
    header, columns, rows = max(headed, key=lambda found: found[0].width)
    for row in rows:
        if not row.joined(columns) and not _is_total(row):
            raise ClubError(f"Line {row.line} has no name. Fill it in, or delete the row.")
        if any(row.cells[len(header.cells) :]):
            raise ClubError(f"Line {row.line} has more cells than the headings. Check its commas.")
    people = (row for row in rows if not (_is_total(row) or _name_columns(row, heading)))
    return {row.line: row.joined(columns) for row in people}


def _rows(text: str, separator: str) -> list[_Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = []
    try:
        for cells in reader:
            row = _Row(reader.line_num, [" ".join(cell.split()) for cell in cells])
            if row.width and not "".join(row.cells).startswith(("sep=", "```")):
                rows.append(row)
            if len(rows) > MAX_NAMES:
                raise ClubError(f"A list may have {MAX_NAMES} rows at most.")
    except csv.Error:
        raise ClubError(f"Line {reader.line_num} is not CSV. Check its quotes.") from None
    return rows


def _name_columns(row: _Row, heading: str | None) -> list[int]:
    words = [fold(cell).rstrip(":*") for cell in row.cells]

    def column(headings: tuple[str, ...]) -> list[int]:
        return [at for at, word in enumerate(words) if word in headings][:1]

    if heading:
        return column((fold(heading).rstrip(":*"),))
    if column(_LAST) and (first := column(_FIRST) or column(("name",))):
        return first + column(_LAST)
    return column(_WHOLE) or column(_FIRST) or column(_ROLES)


def _is_total(row: _Row) -> bool:
    return fold(next(filter(None, row.cells))).rstrip(":") in ("total", "totals")
