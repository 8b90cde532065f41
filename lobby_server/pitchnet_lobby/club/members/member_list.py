"""Finds the names in the text of a list of members: a spreadsheet's CSV, or one name a line.

The separator, the row of headings and the column of names are all worked out from the text. Where
that is in doubt, the list is refused with a sentence that says what to change.
"""

import csv
import io
import re
from typing import Final, NamedTuple

from pitchnet.parsing.typed import describe_value, normalise_name
from pitchnet_lobby.club.database import ClubError

MAX_NAMES: Final = 10_000
"""The most rows that a list may have."""
_MAX_TITLE_ROWS: Final = 30
"""How far down the headings are looked for."""
_FULL_NAME_HEADINGS: Final = (
    "name",
    "names",
    "fullname",
    "membername",
    "playername",
    "displayname",
)
_ROLE_HEADINGS: Final = ("member", "members", "player", "players")
_FIRST_NAME_HEADINGS: Final = ("firstname", "first", "givenname", "forename")
_LAST_NAME_HEADINGS: Final = ("lastname", "last", "surname", "familyname")
_FORM_WORDS: Final = re.compile(r"(?i)^(please )?(what is |what's |enter )?your |[\s:*?]+$")
"""What a form puts round a heading, as in "What is your name?"."""
_HEADING_SIGNS: Final = re.compile(
    r"(?i)\b(names?|members?|membership|players|list|roster|club|team|league|who|people|person"
    r"|attendees?|participants?|entrants?|guests|e-?mail|nom|nombre|nome|naam|navn|namn|namen"
    r"|spieler|mitglied(er)?|joueurs?|membres?|jugador(es)?)\b|\d{4}|[:?]$"
)
"""What gives away a line of a plain list as a title or heading, in several languages."""


class _Row(NamedTuple):
    """A row's cells, with the line on which it starts."""

    line: int
    cells: list[str]
    has_open_quote: bool

    @property
    def width(self) -> int:
        """The number of cells that are not empty."""
        return sum(map(bool, self.cells))

    def joined(self, columns: list[int]) -> str:
        """Return the text in these columns, joined by spaces."""
        return " ".join(
            self.cells[column] for column in columns if column < len(self.cells)
        ).strip()


def read_member_list(text: str, heading: str | None = None) -> dict[int, str]:
    """Return the names by line number, or raise `ClubError`.

    `heading` names their column, where it has none of the usual headings.
    """
    names = _find_names(text, heading)
    if not names:
        raise ClubError("There is no name in it.")
    for line, name in names.items():
        if "\n" in name:
            raise ClubError(f"The name on line {line} runs over several lines. Check its quotes.")
        if not heading and _is_number_or_email(name):
            raise ClubError(
                f"Line {line}: {describe_value(name)} does not look like a name. Correct it, "
                "or give the heading of the names with --column."
            )
    return {line: " ".join(name.split()) for line, name in names.items()}


def _find_names(text: str, heading: str | None) -> dict[int, str]:
    """Split the text at each usual separator, and use the split that has the best headings."""
    readings = [_rows(text, separator) for separator in ",;\t|"]
    possible_headers = [
        (row, rows)
        for rows in readings
        for row in rows[:_MAX_TITLE_ROWS]
        if _name_columns(row, heading)
    ]
    if possible_headers:
        header, rows = max(possible_headers, key=lambda pair: _likeness_to_headings(pair[0]))
        _check_quotes(rows)
        return _below_headings(header, rows[rows.index(header) + 1 :], heading)
    _check_quotes(readings[0])
    has_columns = any(row.width > 1 for rows in readings for row in rows)
    if heading or has_columns:
        raise ClubError(
            f"No column is headed {describe_value(heading or 'Name')}. "
            "Add that heading, or give the right one with --column."
        )
    return _plain_list(readings[0])


def _likeness_to_headings(row: _Row) -> tuple[int, bool]:
    """Score a row as the headings. A title such as "Members" scores below real headings."""
    return row.width, any(_heading_word(cell) not in _ROLE_HEADINGS for cell in row.cells if cell)


def _plain_list(rows: list[_Row]) -> dict[int, str]:
    """Return the names in a list with no headings. Refuse it if a line looks like one."""
    names = {row.line: "".join(row.cells) for row in rows if not _is_total(row)}
    for line, name in list(names.items())[:_MAX_TITLE_ROWS]:
        if _HEADING_SIGNS.search(name) and not _is_number_or_email(name):
            raise ClubError(
                f"Line {line}, {describe_value(name)}, looks like a heading. Put a line that "
                "says Name just above the first name."
            )
    return names


def _below_headings(header: _Row, rows: list[_Row], heading: str | None) -> dict[int, str]:
    """Choose the column of names under a row of headings, and return those names."""
    people = [row for row in rows if not (_is_total(row) or _name_columns(row, heading))]
    choices = _name_columns(header, heading)
    plausible = [columns for columns in choices if _is_mostly_names(people, columns)]
    if len(plausible) > 1:
        one, other = (describe_value(header.joined(columns)) for columns in plausible[:2])
        raise ClubError(
            f"The names could be under {one} or {other}. Give the right heading with --column, "
            "or delete the other column."
        )
    columns = (plausible or choices)[0]
    for row in people:
        if not row.joined(columns):
            raise ClubError(f"Line {row.line} has no name. Fill it in, or delete the row.")
        if any(row.cells[len(header.cells) :]):
            raise ClubError(f"Line {row.line} has more cells than the headings. Check its commas.")
    return {row.line: row.joined(columns) for row in people}


def _is_mostly_names(rows: list[_Row], columns: list[int]) -> bool:
    others = [row for row in rows if _is_number_or_email(row.joined(columns))]
    return len(others) <= len(rows) / 2


def _rows(text: str, separator: str) -> list[_Row]:
    """Split the text as CSV. Empty rows, Excel's `sep=` line and Markdown fences are left out."""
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
    """List the ways in which a row of headings could give names: one column, or two joined."""
    words = [_heading_word(cell) for cell in row.cells]

    def headed(*headings: str) -> list[list[int]]:
        return [[column] for column, word in enumerate(words) if word in headings]

    if heading:
        return headed(_heading_word(heading))[:1]
    first_names = headed(*_FIRST_NAME_HEADINGS) or headed("name")
    last_names = headed(*_LAST_NAME_HEADINGS)
    if first_names and last_names:
        return [first_names[0] + last_names[0]]
    return headed(*_FULL_NAME_HEADINGS) or first_names or headed(*_ROLE_HEADINGS)


def _heading_word(cell: str) -> str:
    """Reduce a heading to the form in which the known headings are listed."""
    return normalise_name(_FORM_WORDS.sub("", cell[:200]))


def _is_number_or_email(cell: str) -> bool:
    digits = sum(map(str.isdigit, cell))
    return digits > sum(map(str.isalpha, cell)) or bool(re.search(r"\w@[\w-]+\.\w", cell[:200]))


def _is_total(row: _Row) -> bool:
    first_cell = next(cell for cell in row.cells if cell)
    return normalise_name(first_cell).rstrip(":") in ("total", "totals")
