"""The colours of each named style, and the fallbacks for terminals with fewer colours or signs.

A style is named for its role, such as `warn`. A key of several names, such as `felt warn`, applies
to text that has them all.

Text on the terminal's own background uses only colours that read on both white and black. Felt,
cards and bars bring their own background. No style says anything that the text does not.
"""

import os
from functools import lru_cache
from typing import Final

from prompt_toolkit.output import ColorDepth
from prompt_toolkit.styles import Style

_NO_COLOURS: Final = {
    "bold": "bold",
    "accent": "bold",
    "key": "bold",
    "good": "",
    "bad": "bold",
    "warn": "bold",
    "dim": "",
    "frame": "",
    "bar": "reverse",
    "selected": "reverse bold",
    "field": "underline",
    "card": "bold",
    "card edge": "nobold",
    "card idle": "nobold",
    "card chosen": "reverse",
    "turn": "reverse bold",
}
_SIXTEEN_COLOURS: Final = _NO_COLOURS | {
    "accent": "ansicyan bold",
    "key": "ansicyan bold",
    "good": "ansigreen",
    "bad": "ansibrightred bold",
    "warn": "ansimagenta bold",
    "frame": "ansibrightblack",
    "hearts": "ansibrightred",
    "diamonds": "ansibrightred",
    # The bar is reversed, so a colour there would become its background.
    **{
        f"bar {role}": "ansidefault"
        for role in ("accent", "key", "good", "bad", "warn", "hearts", "diamonds", "clubs")
    },
    "card": "bg:ansiwhite ansiblack nobold",
    "card hearts": "ansired",
    "card diamonds": "ansired",
    "card idle": "bg:ansigray",
    "card chosen": "bg:ansibrightyellow noreverse",
    "back": "ansicyan",
    "turn": "bg:ansibrightyellow ansiblack noreverse nobold",
}
_MANY_COLOURS: Final = _SIXTEEN_COLOURS | {
    "accent": "#008787 bold",
    "key": "#008787 bold",
    "good": "#008700",
    "bad": "#d7005f bold",
    "warn": "#af5f00 bold",
    "dim": "#767676",
    "frame": "#767676",
    "hearts": "#ff0000",
    "diamonds": "#ff0000",
    "selected": "bg:#ffd75f #000000 noreverse",
    "turn": "bg:#ffd75f #000000 noreverse bold",
    "bar": "bg:#303030 #eeeeee noreverse",
    "felt": "bg:#005f00 #ffffff",
    **{
        f"{background} {role}": colour
        for background in ("felt", "bar")
        for role, colour in {
            "accent": "#ffd75f",
            "key": "#ffd75f",
            "good": "#afffaf",
            "bad": "#ffafaf",
            "warn": "#ffd75f",
            "dim": "#afd7af",
            "frame": "#87af87",
            "hearts": "#ffafaf",
            "diamonds": "#ffafaf",
        }.items()
    },
    "card": "bg:#ffffff #000000 bold",
    "card edge": "#a8a8a8 nobold",
    "card note": "#585858 nobold",
    "card hearts": "#d70000",
    "card diamonds": "#d70000",
    "card idle": "bg:#bcbcbc nobold",
    "card idle edge": "#8a8a8a",
    "card chosen": "bg:#ffffaf noreverse",
    "card chosen edge": "#af5f00 bold",
    "back": "bg:#005f87 #87afd7",
}
_FOUR_COLOUR_DECK: Final = {
    ColorDepth.DEPTH_4_BIT: {
        "diamonds": "ansibrightblue",
        "clubs": "ansigreen",
        "card diamonds": "ansiblue",
        "card clubs": "ansigreen",
    },
    ColorDepth.DEPTH_8_BIT: {
        "diamonds": "#0087ff",
        "clubs": "#008700",
        **{f"{background} diamonds": "#afd7ff" for background in ("felt", "bar")},
        **{f"{background} clubs": "#87ff87" for background in ("felt", "bar")},
        "card diamonds": "#0000d7",
        "card clubs": "#008700",
    },
}
_PLAIN_TERMINALS: Final = ("xterm", "screen", "tmux", "linux", "ansi", "rxvt", "vt100", "vt220")
_IN_ASCII: Final = {
    sign: letter
    for signs, letters in {
        "♣♦♥♠★": "CDHS*",
        "╭╮╰╯├┤┬┴─│": "++++++++-|",
        "┏┓┗┛━┃": "####=#",
        "←→↑↓◂▸▴▾": "<>^v<>^v",
        "·•…–—✓✗×░▒█": "-*~--+xx:##",
        "▁▂▃▄▅▆▇": "_.-~=+*",
    }.items()
    for sign, letter in zip(signs, letters, strict=True)
}


def colour_depth() -> ColorDepth:
    """Guess from the environment how many colours the terminal has: none, 16 or 256."""
    term = os.environ.get("TERM", "")
    if os.environ.get("NO_COLOR"):
        return ColorDepth.DEPTH_1_BIT
    has_few_colours = term in _PLAIN_TERMINALS or term.endswith(("-16color", "-color"))
    if has_few_colours and not os.environ.get("COLORTERM"):
        return ColorDepth.DEPTH_4_BIT
    return ColorDepth.DEPTH_8_BIT


@lru_cache
def style_sheet(depth: ColorDepth, four_colour: bool) -> Style:
    """Return the styles for a colour depth. `four_colour` makes diamonds blue and clubs green."""
    sheets = {ColorDepth.DEPTH_1_BIT: _NO_COLOURS, ColorDepth.DEPTH_4_BIT: _SIXTEEN_COLOURS}
    deck = _FOUR_COLOUR_DECK.get(depth, {}) if four_colour else {}
    rules = sheets.get(depth, _MANY_COLOURS) | deck
    # Later rules win: `felt warn` beats the bare `warn`, and a card beats the felt under it.
    ordered = sorted(rules.items(), key=lambda rule: (rule[0].count(" "), "card" in rule[0]))
    return Style(ordered)


def printable(cell: str, ascii_signs: bool, encoding: str) -> str:
    """Return one cell as a terminal with this encoding can show it, or else `?`.

    With `ascii_signs`, suits and lines become ASCII even if the encoding has them.
    """
    if ascii_signs and cell in _IN_ASCII:
        return _IN_ASCII[cell]
    for form in (cell, cell[:1]):
        if form.encode(encoding, "ignore").decode(encoding) == form:
            return form
    return _IN_ASCII.get(cell, "?")
