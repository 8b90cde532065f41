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
CELL_WIDTH, CELL_HEIGHT, MARGIN = 8.4, 17, 12
INK, PAPER = "e4e4e4", "161616"
FONTS = "ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace"
ASKED = re.compile(r"Enter (pass|bid|play|go on|leave)")
# Fonts leave gaps between box signs, so these are drawn: (left, right, up, down).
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
    """A later hand, with points fallen, and the three others' cards on the felt."""
    moves = re.findall(r"(led|played|took the trick)", text.partition("Moves")[2])
    second_trick = moves.count("led") == 2 and moves[-3:] == ["led", "played", "played"]
    return "verified" in text and second_trick and "or trump" in text


def play_to_a_good_turn(terminal):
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


def colour(name, default):
    return f"#{default if name == 'default' else name}"


def stroke(sign, x, y):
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


def svg(screen):
    grounds, words, lines = [], [], {}
    for y in range(screen.lines):
        row = [(x, screen.buffer[y][x]) for x in range(screen.columns)]
        for ground, run in groupby(row, lambda cell: cell[1].bg):
            columns = [x for x, _ in run]
            if ground != "default":
                grounds.append(
                    f'<rect x="{columns[0] * CELL_WIDTH:.1f}" y="{y * CELL_HEIGHT}" '
                    f'width="{len(columns) * CELL_WIDTH:.1f}" height="{CELL_HEIGHT}" '
                    f'fill="#{ground}"/>'
                )
        for x, cell in row:
            if cell.data in ARMS:
                pen = (colour(cell.fg, INK), 2.4 if cell.data in "━┃┏┓┗┛" else 1)
                lines[pen] = lines.get(pen, "") + stroke(cell.data, x, y)
        letters = [(x, cell) for x, cell in row if cell.data not in (" ", *ARMS)]
        for (ink, bold), run in groupby(letters, lambda cell: (cell[1].fg, cell[1].bold)):
            cells = list(run)
            places = " ".join(f"{x * CELL_WIDTH:.1f}" for x, _ in cells)
            weight = ' font-weight="bold"' * bold
            words.append(
                f'<text x="{places}" y="{y * CELL_HEIGHT + 13}" fill="{colour(ink, INK)}"{weight}>'
                f"{escape(''.join(cell.data for _, cell in cells))}</text>"
            )
    width = round(screen.columns * CELL_WIDTH + 2 * MARGIN)
    height = screen.lines * CELL_HEIGHT + 2 * MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
            f'width="{width}" height="{height}" font-family="{FONTS}" font-size="14">',
            "<title>A game of Pitch in pitchnet</title>",
            f'<rect x="0.5" y="0.5" width="{width - 1}" height="{height - 1}" rx="8" '
            f'fill="#{PAPER}" stroke="#767676"/>',
            f'<g transform="translate({MARGIN} {MARGIN})">',
            '<g shape-rendering="crispEdges">',
            *grounds,
            "</g>",
            *(
                f'<path d="{path}" fill="none" stroke="{ink}" stroke-width="{thickness}"/>'
                for (ink, thickness), path in lines.items()
            ),
            *words,
            "</g></svg>\n",
        ]
    )


def capture(size):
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
