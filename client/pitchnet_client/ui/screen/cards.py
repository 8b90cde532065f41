"""Draws a playing card in any size, and colours the cards that a line of text names."""

import re
from collections.abc import Iterable
from typing import Final, Literal, TypeAlias

from pitchnet.cards import HIGH_JOKER, SUIT_NAMES, SUIT_SIGNS, Card
from pitchnet.engine import Hand
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.spans import Line, joined

CardLook: TypeAlias = Literal["", "idle", "chosen"]
"""How a card is drawn: as usual, greyed out, or highlighted with a heavy border."""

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


def _suit_style(card: Card) -> str:
    return SUIT_NAMES.get(card.suit, "")


def card_row(cards: Iterable[Card], style: str = "") -> Line:
    """Return the cards' names as one line, each in its suit's colour."""
    return joined([(f"{style} {_suit_style(card)}", card.pretty)] for card in cards)


def colour_cards(sentence: str, style: str = "") -> Line:
    """Return the sentence as a line in `style`, with each card and suit sign in its colour."""
    line: Line = []
    for index, part in enumerate(_CARD_IN_TEXT.split(sentence)):
        is_card = index % 2 == 1  # `split` puts the matches between the other text.
        if is_card:
            line.append((f"{style} {_STYLE_OF_SIGN[part[-1]]}", part))
        elif part:
            line.append((style, part))
    return line


def draw_card(canvas: Canvas, card: Card, hand: Hand, look: CardLook = "") -> None:
    """Fill the canvas with this card. A canvas of one row gets only the card's name.

    A card that is a trump in `hand` bears a star, which a small card has on its lower edge.
    """
    face = canvas.filled(f"card {look}")
    if canvas.height == 1:
        face.write(0, 0, card.pretty, _suit_style(card))
        return
    _draw_border(face, heavy=look == "chosen")
    inside = face.inset(1, 1)
    _draw_face(inside, card)
    if hand.trump is not None and card in hand.trumps:
        if inside.height >= 2:
            inside.write(0, inside.height - 1, "★")
        else:
            face.write(1, 2, "★")


def _draw_border(canvas: Canvas, *, heavy: bool) -> None:
    top, middle, bottom = ("┏━┓", "┃ ┃", "┗━┛") if heavy else ("╭─╮", "│ │", "╰─╯")
    patterns = [top, *[middle] * (canvas.height - 2), bottom]
    rows = [pattern[0] + pattern[1] * (canvas.width - 2) + pattern[2] for pattern in patterns]
    canvas.write_lines(0, rows, "edge")


def _draw_face(inside: Canvas, card: Card) -> None:
    """Draw the card's name in its corners, and between them as many pips as there is room for."""
    sign = SUIT_SIGNS.get(card.suit, "★")
    colour = _suit_style(card)
    inside.write(0, 0, card.pretty, colour)
    if inside.height >= 5:
        if card.rank:
            middle_rows = [row.replace("o", sign) for row in _PIPS[card.rank]]
        else:
            middle_rows = ["high" if card == HIGH_JOKER else "low", "joker"]
        for y, row in enumerate(middle_rows, start=1):
            inside.write_centred(y, row, colour)
    elif inside.height >= 3:
        inside.write_centred(1, sign if card.rank else "joker", colour)
    if inside.height >= 2:
        inside.write_right(inside.height - 1, card.pretty if inside.height >= 3 else sign, colour)
