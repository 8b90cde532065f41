"""Cards that look like cards, in any size, and cards inside a line of text."""

import re
from collections.abc import Iterable
from typing import Final

from pitchnet.cards import HIGH_JOKER, SUIT_NAMES, SUIT_SIGNS, Card
from pitchnet.engine import Hand
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.spans import Line, joined

_STYLE_OF_SIGN: Final = {sign: SUIT_NAMES[suit] for suit, sign in SUIT_SIGNS.items()}
_CARD_IN_TEXT: Final = re.compile(r"((?:\b(?:10|[2-9JQKA]))?[♣♦♥♠])")
# The middle three rows of a large card. `o` is the suit's sign.
_PIPS: Final = {
    "A": ("", "o", ""),
    "2": ("o", "", "o"),
    "3": ("o", "o", "o"),
    "4": ("o   o", "", "o   o"),
    "5": ("o   o", "o", "o   o"),
    "6": ("o   o", "o   o", "o   o"),
    "7": ("o   o", "o o o", "o   o"),
    "8": ("o o o", "o   o", "o o o"),
    "9": ("o o o", "o o o", "o o o"),
    "T": ("o o o", "o o o o", "o o o"),
    **{rank: ("╭───╮", f"│{rank} o│", "╰───╯") for rank in "JQK"},
}


def ink(card: Card) -> str:
    return SUIT_NAMES.get(card.suit, "")


def card_row(cards: Iterable[Card], style: str = "") -> Line:
    return joined([(f"{style} {ink(card)}", card.pretty)] for card in cards)


def inked(sentence: str, style: str = "") -> Line:
    """A sentence with each card and suit sign in its suit's colour."""
    parts = _CARD_IN_TEXT.split(sentence)
    return [
        (f"{style} {_STYLE_OF_SIGN[part[-1]]}" if index % 2 else style, part)
        for index, part in enumerate(parts)
        if part
    ]


def draw_card(canvas: Canvas, card: Card, hand: Hand, state: str = "") -> None:
    """Fill the canvas with this card. `state` is "", `idle` or `chosen`.

    A trump bears a star, which a small card has on its lower edge.
    """
    trump = hand.trump is not None and card in hand.trumps
    face = canvas.filled(f"card {state}")
    if canvas.height == 1:
        face.write(0, 0, card.pretty, ink(card))
        return
    top, side, bottom = ("┏━┓", "┃", "┗━┛") if state == "chosen" else ("╭─╮", "│", "╰─╯")
    inner = canvas.width - 2
    rows = [top[0] + top[1] * inner + top[2]]
    rows += [side + " " * inner + side] * (canvas.height - 2)
    face.lines(0, [*rows, bottom[0] + bottom[1] * inner + bottom[2]], "edge")
    inside, sign, colour = face.inset(1, 1), SUIT_SIGNS.get(card.suit, "★"), ink(card)
    inside.write(0, 0, card.pretty, colour)
    if inside.height >= 5:
        joker = ("high" if card == HIGH_JOKER else "low", "joker", "")
        pips = [row.replace("o", sign) for row in _PIPS[card.rank]] if card.rank else joker
        for y, row in enumerate(pips, start=1):
            inside.centre(y, row, colour)
    elif inside.height >= 3:
        inside.centre(1, sign if card.rank else "joker", colour)
    if inside.height >= 2:
        inside.right(inside.height - 1, card.pretty if inside.height >= 3 else sign, colour)
    if trump and inside.height >= 2:
        inside.write(0, inside.height - 1, "★")
    elif trump:
        face.write(1, 2, "★")
