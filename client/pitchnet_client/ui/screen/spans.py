"""Styled text, and functions that measure, cut, pad and wrap it.

Every width is in terminal cells, of which a wide character takes two and a combining mark none.
"""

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
"""Anything that can be drawn: a plain string, or a mix of spans and plain strings."""

_LEFT_TO_RIGHT_MARK: Final = "\u200e"
_VARIATION_SELECTORS: Final = frozenset("\ufe0e\ufe0f")


def spans(text: Text, style: str = "") -> Line:
    """Return the text as a list of spans, with `style` added to each."""
    parts = [text] if isinstance(text, str) else text
    line: Line = []
    for part in parts:
        if isinstance(part, str):
            line.append((style, part))
        else:
            own_style, words = part
            line.append((f"{style} {own_style}".strip(), words))
    return line


def joined(texts: Iterable[Text], separator: Text = " ") -> Line:
    """Join texts into one line, with the separator between them."""
    line: Line = []
    for text in texts:
        if line:
            line += spans(separator)
        line += spans(text)
    return line


@lru_cache(maxsize=4096)
def cells(text: str) -> tuple[str, ...]:
    """Split text into cells: a character with its combining marks, then "" if it is a wide one.

    Control and formatting characters are dropped, so a `Canvas`, which draws cells, shows none.
    """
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
    """Return how many cells the text takes."""
    if isinstance(text, str):
        return len(cells(text))
    return sum([len(cells(part if isinstance(part, str) else part[1])) for part in text])


def _head(text: str, width: int) -> str:
    """Return as much of the start of the text as fits."""
    parts = cells(text)
    if len(parts) <= width:
        return text
    end = max(width, 0)
    if parts[end] == "":  # The cut would split a wide character.
        end -= 1
    return "".join(parts[:end])


def shortened(text: str, width: int) -> str:
    """Return a plain string, cut with an ellipsis if it is wider than `width`."""
    return text if len(cells(text)) <= width else _cut(text, width)


def _cut(text: str, width: int) -> str:
    return _head(text, width - 1) + "…" if width > 0 else ""


def fitted(text: Text, width: int) -> Line:
    """Return styled text as a line, cut with an ellipsis if it is wider than `width`."""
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
    """Return the text cut or padded to exactly `width`. `align` is `left`, `centre` or `right`."""
    line = fitted(text, width)
    spare = width - width_of(line)
    before = {"left": 0, "centre": spare // 2, "right": spare}[align]
    return [("", " " * before), *line, ("", " " * (spare - before))]


def wrap(text: Text, width: int, indent: int = 0) -> list[Line]:
    """Break text into lines of at most `width`, at spaces and at newlines.

    A line that carries on from the one before is indented. A word too long for a line is split.
    The width is raised if it would leave no room beside the indent.
    """
    width = max(width, indent + 2)
    lines: list[Line] = [[]]
    used = 0
    starts_paragraph = True
    for word in _words(spans(text)):
        size = width_of(word)
        _, first_part = word[0]
        overflows = used + size > width
        if first_part == "\n":
            lines.append([])
            used = 0
            starts_paragraph = True
            continue
        if first_part.startswith(" ") and overflows:
            used = width  # Drop the spaces, and make the next word start a line.
            continue
        if overflows and not starts_paragraph and size <= width - indent:
            lines.append([("", " " * indent)])
            used = indent
        for style, part in word:
            while used + len(cells(part)) > width:
                start = _head(part, width - used)
                lines[-1].append((style, start))
                lines.append([("", " " * indent)])
                part = "".join(cells(part)[len(cells(start)) :])
                used = indent
            lines[-1].append((style, part))
            used += len(cells(part))
        starts_paragraph = False
    return lines


def _words(line: Line) -> list[Line]:
    """Split a line into runs of spaces, newlines, and words. A word may span several styles."""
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
