"""Makes the README's picture from the real screen of a real game: `python -m docs.make_picture`.

It plays a practice game on a pseudo-terminal, taking the hint at each turn, until a turn comes
that shows the table well. It writes that screen to docs/table.svg, and prints it as text.
"""

import re
import sys
import tempfile
from html import escape
from itertools import groupby
from pathlib import Path

from tests.support.seeded import SEEDED
from tests.support.terminal import Terminal

SIZE = (104, 31)
CELL_WIDTH = 8.4
CELL_HEIGHT = 17
BASELINE = 13
MARGIN = 12
FOREGROUND = "e4e4e4"
BACKGROUND = "161616"
FONTS = "ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace"
ASKED = re.compile(r"Enter (pass|bid|play|go on|leave)")
# Fonts leave gaps between box signs, so these are drawn as lines. Each has an arm, or not, from the
# middle of its cell to each edge: (left, right, up, down).
ARMS = {
    **dict.fromkeys("─━", (1, 1, 0, 0)),
    **dict.fromkeys("│┃", (0, 0, 1, 1)),
    **dict.fromkeys("╭┏", (0, 1, 0, 1)),
    **dict.fromkeys("╮┓", (1, 0, 0, 1)),
    **dict.fromkeys("╰┗", (0, 1, 1, 0)),
    **dict.fromkeys("╯┛", (1, 0, 1, 0)),
    "├": (0, 1, 1, 1),
    "┤": (1, 0, 1, 1),
}


def shows_the_table_well(text):
    """Check for a later hand, with points taken and the three others' cards on the felt."""
    moves = re.findall(r"(led|played|took the trick)", text.partition("Moves")[2])
    second_trick = moves.count("led") == 2 and moves[-3:] == ["led", "played", "played"]
    return "verified" in text and second_trick and "or trump" in text


def play_to_a_good_turn(terminal):
    """Play hinted moves, through as many games as it takes, until the screen is worth showing."""
    while True:
        asked = terminal.wait_until(ASKED.search)[1]
        if asked == "leave":
            terminal.press("r")
            terminal.wait_gone("Game over")
            continue
        if asked != "go on":
            terminal.press("h")
            if shows_the_table_well(terminal.wait_for("Hint: ")):
                return
        before = terminal.text
        terminal.press("enter")
        terminal.wait_until(before.__ne__)


def colour(name):
    """Return the SVG colour for one of pyte's foreground colours."""
    return f"#{FOREGROUND if name == 'default' else name}"


def stroke(sign, x, y):
    """Return the SVG path of a box sign in the cell at (x, y)."""
    middle = f"{(x + 0.5) * CELL_WIDTH:.1f} {(y + 0.5) * CELL_HEIGHT:.1f}"
    edges = [(x, y + 0.5), (x + 1, y + 0.5), (x + 0.5, y), (x + 0.5, y + 1)]
    ends = [
        f"{across * CELL_WIDTH:.1f} {down * CELL_HEIGHT:.1f}"
        for (across, down), arm in zip(edges, ARMS[sign], strict=True)
        if arm
    ]
    if sign in "╭╮╰╯":
        return f"M{ends[0]}Q{middle} {ends[1]}"
    return f"M{ends[0]}L{middle} {ends[1]}" + "".join(f"M{middle}L{end}" for end in ends[2:])


def background_rects(row, y):
    """Yield a rectangle for each run of cells that share a background colour."""
    for background, run in groupby(range(len(row)), lambda x: row[x].bg):
        columns = list(run)
        if background != "default":
            yield (
                f'<rect x="{columns[0] * CELL_WIDTH:.1f}" y="{y * CELL_HEIGHT}" '
                f'width="{len(columns) * CELL_WIDTH:.1f}" height="{CELL_HEIGHT}" '
                f'fill="#{background}"/>'
            )


def text_runs(row, y):
    """Yield a text element for each run of characters that share a style."""
    letters = [x for x, cell in enumerate(row) if cell.data not in (" ", *ARMS)]
    for (foreground, bold), run in groupby(letters, lambda x: (row[x].fg, row[x].bold)):
        columns = list(run)
        places = " ".join(f"{x * CELL_WIDTH:.1f}" for x in columns)
        weight = ' font-weight="bold"' if bold else ""
        text = escape("".join(row[x].data for x in columns))
        yield (
            f'<text x="{places}" y="{y * CELL_HEIGHT + BASELINE}" '
            f'fill="{colour(foreground)}"{weight}>{text}</text>'
        )


def box_paths(rows):
    """Yield one path for all the box signs of each colour and thickness."""
    paths = {}
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            if cell.data in ARMS:
                pen = (colour(cell.fg), 2.4 if cell.data in "━┃┏┓┗┛" else 1)
                paths[pen] = paths.get(pen, "") + stroke(cell.data, x, y)
    for (ink, thickness), path in paths.items():
        yield f'<path d="{path}" fill="none" stroke="{ink}" stroke-width="{thickness}"/>'


def svg(screen):
    """Return a pyte screen as an SVG document."""
    rows = [[screen.buffer[y][x] for x in range(screen.columns)] for y in range(screen.lines)]
    backgrounds = []
    texts = []
    for y, row in enumerate(rows):
        backgrounds += background_rects(row, y)
        texts += text_runs(row, y)
    width = round(screen.columns * CELL_WIDTH + 2 * MARGIN)
    height = screen.lines * CELL_HEIGHT + 2 * MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
            f'width="{width}" height="{height}" font-family="{FONTS}" font-size="14">',
            "<title>A game of Pitch in pitchnet</title>",
            f'<rect x="0.5" y="0.5" width="{width - 1}" height="{height - 1}" rx="8" '
            f'fill="#{BACKGROUND}" stroke="#767676"/>',
            f'<g transform="translate({MARGIN} {MARGIN})">',
            '<g shape-rendering="crispEdges">',
            *backgrounds,
            "</g>",
            *box_paths(rows),
            *texts,
            "</g></svg>\n",
        ]
    )


def capture(size):
    """Play a seeded game in a window of this size, and return its terminal at a good turn."""
    game = ("play", "--name", "Ann", "--level", "normal", "--pace", "0.05")
    with (
        tempfile.TemporaryDirectory() as home,
        Terminal(*SEEDED, *game, module=None, home=home, size=size) as terminal,
    ):
        play_to_a_good_turn(terminal)
        return terminal


def main():
    terminal = capture(SIZE)
    Path(__file__).with_name("table.svg").write_text(svg(terminal.screen), encoding="utf-8")
    sys.stdout.write(terminal.text + "\n")


if __name__ == "__main__":
    main()
