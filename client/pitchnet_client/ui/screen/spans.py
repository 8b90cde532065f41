"""Styled text, measured in terminal cells."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Final, TypeAlias

from wcwidth import wcwidth

Span: TypeAlias = tuple[str, str]
"""(style, text). A style is names from `theme`, set apart by spaces."""
Line: TypeAlias = list[Span]
Text: TypeAlias = str | Sequence[Span | str]

_LEFT_TO_RIGHT_MARK: Final = "\u200e"
_VARIATION_SELECTORS: Final = frozenset("\ufe0e\ufe0f")


def spans(text: Text, style: str = "") -> Line:
    parts = [text] if isinstance(text, str) else text
    return [
        (style, part) if isinstance(part, str) else (f"{style} {part[0]}".strip(), part[1])
        for part in parts
    ]


def joined(texts: Iterable[Text], separator: Text = " ") -> Line:
    line: Line = []
    for text in texts:
        line += spans(separator) + spans(text) if line else spans(text)
    return line


@lru_cache(maxsize=4096)
def cells(text: str) -> tuple[str, ...]:
    """What goes in each cell: a character with its marks, then "" if it is a wide one."""
    found: list[str] = []
    base = -1
    for char in text:
        if unicodedata.category(char)[0] == "C" or char in _VARIATION_SELECTORS:
            continue  # Terminals disagree on their width, or would obey them.
        width = wcwidth(char)
        if width > 0:
            base = len(found)
            found += [char, *[""] * (width - 1)]
        elif base >= 0:
            found[base] += char
    # The mark keeps a terminal that reorders right-to-left words from taking in what follows.
    backwards = [i for i, cell in enumerate(found) if cell and _reads_backwards(cell[0])]
    if backwards:
        found[backwards[-1]] += _LEFT_TO_RIGHT_MARK
    return tuple(found)


def _reads_backwards(char: str) -> bool:
    return unicodedata.bidirectional(char) in ("R", "AL", "AN")


def width_of(text: Text) -> int:
    if isinstance(text, str):
        return len(cells(text))
    return sum([len(cells(part if isinstance(part, str) else part[1])) for part in text])


def head(text: str, width: int) -> str:
    """As much of the start as fits."""
    parts = cells(text)
    if len(parts) <= width:
        return text
    end = max(width, 0)
    return "".join(parts[: end - (parts[end] == "")])


def shortened(text: str, width: int) -> str:
    return text if len(cells(text)) <= width else _cut(text, width)


def _cut(text: str, width: int) -> str:
    return head(text, width - 1) + "…" if width > 0 else ""


def fitted(text: Text, width: int) -> Line:
    """The text, cut with an ellipsis if it is wider than this."""
    line = spans(text)
    if width_of(line) <= width:
        return line
    kept: Line = []
    for style, part in line:
        if len(cells(part)) >= width:
            return [*kept, (style, _cut(part, width))]
        kept.append((style, part))
        width -= len(cells(part))
    return kept


def padded(text: Text, width: int, align: str = "left") -> Line:
    line = fitted(text, width)
    spare = width - width_of(line)
    before = {"left": 0, "centre": spare // 2, "right": spare}[align]
    return [("", " " * before), *line, ("", " " * (spare - before))]


def wrap(text: Text, width: int, indent: int = 0) -> list[Line]:
    """Break at spaces and at newlines. A line that carries on is indented."""
    lines: list[Line] = [[]]
    used, fresh = 0, True
    width = max(width, indent + 2)
    for word in _words(spans(text)):
        size, first = width_of(word), word[0][1][0]
        if first == "\n":
            lines.append([])
            used, fresh = 0, True
            continue
        if first == " " and used + size > width:
            used = width
            continue
        if used + size > width and not fresh and size <= width - indent:
            lines.append([("", " " * indent)])
            used = indent
        for style, part in word:
            while used + len(cells(part)) > width:
                start = head(part, width - used)
                lines[-1].append((style, start))
                lines.append([("", " " * indent)])
                part, used = "".join(cells(part)[len(cells(start)) :]), indent
            lines[-1].append((style, part))
            used += len(cells(part))
        fresh = False
    return lines


def _words(line: Line) -> list[Line]:
    """Runs of spaces, newlines, and words, which may change style in the middle."""
    words: list[Line] = []
    in_word = False
    for style, part in line:
        for piece in re.findall(r"\n| +|[^ \n]+", part):
            is_word = piece[0] not in " \n"
            if is_word and in_word:
                words[-1].append((style, piece))
            else:
                words.append([(style, piece)])
            in_word = is_word
    return words
