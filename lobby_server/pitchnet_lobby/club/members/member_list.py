"""The names in a secretary's list of members: a spreadsheet's CSV, or one name on each line."""

import csv
import io
import re
from typing import Final, NamedTuple

from pitchnet.parsing.typed import fold, shown
from pitchnet_lobby.club.database import ClubError

MAX_NAMES: Final = 10_000
_MAX_TITLE_ROWS: Final = 30
_WHOLE: Final = ("name", "names", "fullname", "membername", "playername", "displayname")
_ROLES: Final = ("member", "members", "player", "players")
_FIRST: Final = ("firstname", "first", "givenname", "forename")
_LAST: Final = ("lastname", "last", "surname", "familyname")
_FORM_WORDS: Final = re.compile(r"(?i)^(please )?(what is |what's |enter )?your |[\s:*?]+$")
_HEADING_SIGNS: Final = re.compile(
    r"(?i)\b(names?|members?|membership|players|list|roster|club|team|league|who|people|person"
    r"|attendees?|participants?|entrants?|guests|e-?mail|nom|nombre|nome|naam|navn|namn|namen"
    r"|spieler|mitglied(er)?|joueurs?|membres?|jugador(es)?)\b|\d{4}|[:?]$"
)


class _Row(NamedTuple):
    """A row's cells, with the line on which it starts."""

    line: int
    cells: list[str]
    has_open_quote: bool

    @property
    def width(self) -> int:
        return sum(map(bool, self.cells))

    def joined(self, columns: list[int]) -> str:
        return " ".join(self.cells[it] for it in columns if it < len(self.cells)).strip()


def read_member_list(text: str, heading: str | None = None) -> dict[int, str]:
    """Give each name by its line. `heading` names their column, where the usual words do not."""
    readings = [_rows(text, separator) for separator in ",;\t|"]
    headed = [
        (rows, at)
        for rows in readings
        for at, row in enumerate(rows[:_MAX_TITLE_ROWS])
        if _name_columns(row, heading)
    ]
    if headed:
        rows, at = max(headed, key=lambda found: _likeness_to_headings(found[0][found[1]]))
        _check_quotes(rows)
        names = _below_headings(rows[at], rows[at + 1 :], heading)
    else:
        _check_quotes(readings[0])
        if heading or any(row.width > 1 for rows in readings for row in rows):
            raise ClubError(
                f"No column is headed {shown(heading or 'Name')}. "
                "Add that heading, or give the right one with --column."
            )
        names = _plain_list(readings[0])
    if not names:
        raise ClubError("There is no name in it.")
    for line, name in names.items():
        if "\n" in name:
            raise ClubError(f"The name on line {line} runs over several lines. Check its quotes.")
        if not heading and _is_number_or_address(name):
            raise ClubError(
                f"Line {line}: {shown(name)} does not look like a name. Correct it, or give "
                "the heading of the names with --column."
            )
    return {line: " ".join(name.split()) for line, name in names.items()}


def _likeness_to_headings(row: _Row) -> tuple[int, bool]:
    """A title such as "Members" may stand above the real headings, which say more."""
    return row.width, any(_heading_word(cell) not in _ROLES for cell in row.cells if cell)


def _plain_list(rows: list[_Row]) -> dict[int, str]:
    names = {row.line: "".join(row.cells) for row in rows if not _is_total(row)}
    for line, name in list(names.items())[:_MAX_TITLE_ROWS]:
        if _HEADING_SIGNS.search(name) and not _is_number_or_address(name):
            raise ClubError(
                f"Line {line}, {shown(name)}, looks like a heading. Put a line that says Name "
                "just above the first name."
            )
    return names


def _below_headings(header: _Row, rows: list[_Row], heading: str | None) -> dict[int, str]:
    people = [row for row in rows if not (_is_total(row) or _name_columns(row, heading))]
    choices = _name_columns(header, heading)
    of_names = [
        columns
        for columns in choices
        if sum(_is_number_or_address(row.joined(columns)) for row in people) <= len(people) / 2
    ]
    if len(of_names) > 1:
        one, other = (shown(header.joined(columns)) for columns in of_names[:2])
        raise ClubError(
            f"The names could be under {one} or {other}. Give the right heading with --column, "
            "or delete the other column."
        )
    columns = (of_names or choices)[0]
    for row in people:
        if not row.joined(columns):
            raise ClubError(f"Line {row.line} has no name. Fill it in, or delete the row.")
        if any(row.cells[len(header.cells) :]):
            raise ClubError(f"Line {row.line} has more cells than the headings. Check its commas.")
    return {row.line: row.joined(columns) for row in people}


def _rows(text: str, separator: str) -> list[_Row]:
    lines = io.StringIO(text).readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = []
    lines_read = 0
    try:
        for cells in reader:
            own_lines = lines[lines_read : reader.line_num]
            has_open_quote = len(own_lines) > 1 and not _is_strict_csv(own_lines, separator)
            row = _Row(lines_read + 1, [cell.strip() for cell in cells], has_open_quote)
            lines_read = reader.line_num
            if row.width and not "".join(row.cells).startswith(("sep=", "```")):
                rows.append(row)
            if len(rows) > MAX_NAMES:
                raise ClubError(f"A list may have {MAX_NAMES} rows at most.")
    except csv.Error:
        raise ClubError(f"Line {lines_read + 1} is not CSV. Check its quotes.") from None
    return rows


def _is_strict_csv(lines: list[str], separator: str) -> bool:
    try:
        list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def _check_quotes(rows: list[_Row]) -> None:
    """Refuse a quote that is never closed, in any column, since it swallows the rows below."""
    for row in rows:
        if row.has_open_quote:
            raise ClubError(f"Line {row.line} opens a quote and does not close it.")


def _name_columns(row: _Row, heading: str | None) -> list[list[int]]:
    """Taking the row as headings, list the columns that could hold the names, alone or joined."""
    words = [_heading_word(cell) for cell in row.cells]

    def headed(*headings: str) -> list[list[int]]:
        return [[at] for at, word in enumerate(words) if word in headings]

    if heading:
        return headed(_heading_word(heading))[:1]
    first_names = headed(*_FIRST) or headed("name")
    last_names = headed(*_LAST)
    if first_names and last_names:
        return [first_names[0] + last_names[0]]
    return headed(*_WHOLE) or first_names or headed(*_ROLES)


def _heading_word(cell: str) -> str:
    """Reduce a heading to its word, also where a form asked "What is your name?"."""
    return fold(_FORM_WORDS.sub("", cell[:200]))


def _is_number_or_address(cell: str) -> bool:
    digits = sum(map(str.isdigit, cell))
    return digits > sum(map(str.isalpha, cell)) or bool(re.search(r"\w@[\w-]+\.\w", cell[:200]))


def _is_total(row: _Row) -> bool:
    return fold(next(filter(None, row.cells))).rstrip(":") in ("total", "totals")
