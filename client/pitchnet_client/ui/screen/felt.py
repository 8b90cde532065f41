"""Draws the felt: the green table with the seats round it, and the cards that lie on it.

The viewer sits at the bottom, and the other seats follow clockwise. Each seat has a *nameplate*,
with its name, its role in the hand and the cards that it holds.
"""

from typing import Final, NamedTuple

from pitchnet.actions import Bid, Discard, Misdeal, Pass, bid_name
from pitchnet.cards import SUIT_NAMES, SUIT_SIGNS
from pitchnet.engine import Hand
from pitchnet.wording.narration import sort_for_display
from pitchnet.wording.text import counted, true_keys
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.cards import card_row, colour_cards, draw_card
from pitchnet_client.ui.screen.own_cards import draw_buttons, draw_own_cards, rows_needed
from pitchnet_client.ui.screen.scene import Scene
from pitchnet_client.ui.screen.spans import Line, fitted, joined, shortened, width_of, wrap

# By the number of players, each seat's (column, row), from -1 to 1, clockwise from the bottom.
_POSITIONS: Final = {
    2: ((0, 1), (0, -1)),
    3: ((0, 1), (-1, 0), (1, 0)),
    4: ((0, 1), (-1, 0), (0, -1), (1, 0)),
    5: ((0, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)),
    6: ((0, 1), (-1, 1), (-1, -1), (0, -1), (1, -1), (1, 1)),
}
_NAMEPLATE_ROWS: Final = 3
_WIDE_NAMEPLATE: Final = 40
"""A nameplate of this width has the name and the role on one line."""
_MAX_SIDE_NAMEPLATE_WIDTH: Final = 26
_MIN_NAME_WIDTH: Final = 6


class _CardSizes(NamedTuple):
    """How large the cards are on a felt of some size. Each field is (width, height)."""

    min_felt: tuple[int, int]
    played: tuple[int, int]
    held: tuple[int, int]


_CARD_SIZES: Final = (
    _CardSizes(min_felt=(72, 30), played=(9, 7), held=(9, 7)),
    _CardSizes(min_felt=(60, 23), played=(7, 5), held=(7, 5)),
    _CardSizes(min_felt=(0, 0), played=(5, 3), held=(5, 4)),
)


def draw_felt(canvas: Canvas, scene: Scene) -> None:
    """Draw the scene's felt over the canvas, which should be 54 by 20 or more.

    A larger canvas gets larger cards.
    """
    canvas = canvas.filled("felt")
    felt = canvas.box(_contract(scene))
    sizes = _largest_cards_for(felt)
    above_own_cards = felt.part(0, 0, None, felt.height - sizes.held[1] - 3)
    seats = scene.rules.clockwise_from(scene.bottom)
    for seat, position in zip(seats, _POSITIONS[scene.rules.players], strict=True):
        _draw_seat(above_own_cards, scene, seat, position, sizes.played)
    _draw_bottom_seat(felt, scene, sizes.held)
    nameplate = _name_and_role(scene, scene.bottom)
    canvas.inset(1).write_centred(canvas.height - 1, [" ", *nameplate, " "])


def _largest_cards_for(felt: Canvas) -> _CardSizes:
    return next(
        sizes
        for sizes in _CARD_SIZES
        if felt.width >= sizes.min_felt[0] and felt.height >= sizes.min_felt[1]
    )


def _draw_bottom_seat(felt: Canvas, scene: Scene, card_size: tuple[int, int]) -> None:
    """Draw the viewer's cards, and above them any buttons, or who took the trick."""
    hand = scene.hand
    cards = sort_for_display(scene.cards.get(scene.bottom, ()), hand) if hand else ()
    card_area = felt.part(0, felt.height - rows_needed(cards, card_size, felt.width))
    if hand and cards:
        draw_own_cards(card_area, hand, cards, card_size, scene.picker)
    elif hand:
        face_down = 0 if scene.bottom in scene.cards else hand.counts[scene.bottom]
        card_area.write_centred(card_area.height // 2, _card_backs(face_down))
    y = felt.height - card_area.height - 1
    row_above = felt.part(0, y, None, 1)
    if scene.picker and (scene.picker.buttons or scene.picker.discarding):
        row_above.filled("felt")
        draw_buttons(felt.part(0, y, None, 2), scene.picker)
    elif trick := scene.finished_trick:
        row_above.write_centred(0, f"{scene.narrator.seat(trick.winner)} took the trick", "accent")


def _contract(scene: Scene) -> Line:
    """Return the felt's title: `Trump ♠ spades · Ben bid 3`, with any called card and partner."""
    hand = scene.hand
    if hand is None or hand.auction.high is None:
        return [("", "Bidding")] if hand and hand.phase == "bid" else []
    who = shortened(scene.narrator.seat(hand.pitcher), 16 if hand.called is None else 9)
    bid = f"{who} bid {bid_name(hand.auction.high)}"
    if hand.trump is None:
        return [("", f"Bidding · {bid}" if hand.phase == "bid" else bid)]
    if hand.called is None:
        return colour_cards(f"Trump {SUIT_SIGNS[hand.trump]} {SUIT_NAMES[hand.trump]} · {bid}")
    if hand.partner is not None:
        bid += f" with {shortened(scene.narrator.seat(hand.partner, capital=False), 9)}"
    elif hand.camps_known:
        bid += " alone"
    return colour_cards(f"Trump {SUIT_SIGNS[hand.trump]} · Called {hand.called.pretty} · {bid}")


def _draw_seat(
    table: Canvas, scene: Scene, seat: int, position: tuple[int, int], card_size: tuple[int, int]
) -> None:
    """Draw a seat's card near the middle, and its nameplate on the outer side of that card."""
    column, row = position
    width, height = card_size
    spare_rows = max(0, table.height - _NAMEPLATE_ROWS - 2 * height - 1)
    row_gap = min(spare_rows, 1)
    top = _NAMEPLATE_ROWS + (spare_rows - row_gap + 1) // 2
    column_gap = 3 if table.width >= 72 else 1
    stride = width + column_gap
    middle = (table.width - width) // 2
    x = middle + column * stride
    y = top + (row + 1) * (height + row_gap) // 2
    _draw_play(table.part(x, y, width, height), scene, seat)

    is_top_row = row < 0
    if column:
        plate_width = min(middle - stride - 1, _MAX_SIDE_NAMEPLATE_WIDTH)
        plate_x = x - plate_width - 1 if column < 0 else x + width + 1
        plate_y = y + (height - _NAMEPLATE_ROWS) // 2
        plate_height = None
        if is_top_row:  # It must end above the nameplate of the seat below.
            plate_y -= 1
            plate_height = height + row_gap + 1
        _draw_nameplate(table.part(plate_x, plate_y, plate_width, plate_height), scene, seat)
    elif is_top_row:
        plate = table.part(1, top - _NAMEPLATE_ROWS, table.width - 2, _NAMEPLATE_ROWS)
        _draw_nameplate(plate, scene, seat)


def _draw_nameplate(canvas: Canvas, scene: Scene, seat: int) -> None:
    if canvas.width >= _WIDE_NAMEPLATE:
        canvas.write_centred(0, _name_and_role(scene, seat))
        cards_y = 1
    else:
        canvas.write_centred(0, _name(scene, seat, canvas.width))
        canvas.write_centred(1, _role(scene, seat, canvas.width))
        cards_y = 2
    hand = scene.hand
    if hand and seat in scene.cards:
        lines = wrap(card_row(sort_for_display(scene.cards[seat], hand), "card"), canvas.width)
        rows = canvas.height - cards_y
        if 0 < rows < len(lines):  # End the last row that shows with an ellipsis.
            lines[rows - 1] = fitted(joined(lines[rows - 1 :]), canvas.width)
        for y, line in enumerate(lines, start=cards_y):
            canvas.write_centred(y, line)
    elif hand:
        canvas.write_centred(cards_y, _card_backs(hand.counts[seat], canvas.width))


def _name_and_role(scene: Scene, seat: int) -> Line:
    return joined(filter(None, [_name(scene, seat, 30), _role(scene, seat)]), " · ")


def _card_backs(count: int, room: int = 40) -> Line:
    if 2 * count > room:
        return [("back", "▒"), ("dim", f" {count} cards")]
    return joined([[("back", "▒")]] * count)


def _name(scene: Scene, seat: int, room: int) -> Line:
    """Return `▸Ben (partner, bot)`, shortened to `room`. The arrow marks the seat on turn."""
    name = scene.names[seat]
    tags = true_keys(
        {"you": seat == scene.me, "partner": seat in scene.partners, "bot": seat in scene.bots}
    )
    if len(", ".join(tags)) + len("▸ ()") + min(width_of(name), _MIN_NAME_WIDTH) > room:
        tags = tags[:1]
    suffix = f" ({', '.join(tags)})" if tags else ""
    name = shortened(name, max(room - 1 - len(suffix), _MIN_NAME_WIDTH))
    hand = scene.hand
    is_on_turn = hand and hand.phase != "over" and hand.turn == seat
    is_showing_trick = scene.finished_trick and scene.picker is None
    if is_on_turn and not is_showing_trick:
        return [("turn", f"▸{name}"), ("dim", suffix)]
    return [("bold", name), ("dim", suffix)]


def _role(scene: Scene, seat: int, room: int = 40) -> Line:
    """Return as much of `pitcher, 2 tricks, dealer` as fits, or the seat's alert if it has one."""
    if alert := scene.alerts.get(seat):
        return [("warn", alert)]
    hand = scene.hand
    if hand is None:
        return []
    tricks = sum(trick.winner == seat for trick in hand.tricks)
    labels = {
        "pitcher": hand.phase != "bid" and hand.auction.bidder == seat,
        "called": seat == hand.partner,
        "out": seat in hand.out,
        counted(tricks, "trick"): tricks,
        scene.hints.get(seat, ""): seat in scene.hints,
        "dealer": hand.dealer == seat,
    }
    parts: list[Line] = []
    for label in true_keys(labels):
        style = "accent" if label in ("pitcher", "called") else "dim"
        parts.append([(style, label)])
    separator = [("dim", ", ")]
    while width_of(joined(parts, separator)) > room:
        parts.pop()
    return joined(parts, separator)


def _draw_play(canvas: Canvas, scene: Scene, seat: int) -> None:
    """Draw the seat's card in the trick or, before play starts, its last bid or discard."""
    hand = scene.hand
    if hand is None:
        return
    finished = scene.finished_trick
    plays = dict(finished.plays if finished else hand.trick)
    if seat in plays:
        has_won = finished and finished.winner == seat
        draw_card(canvas, plays[seat], hand, "chosen" if has_won else "")
        if not finished and hand.trick[0][0] == seat:
            canvas.write(1, 0, "led", "card note")
    elif not hand.played:
        for y, line in enumerate(_last_action_words(hand, seat), start=(canvas.height - 1) // 2):
            canvas.write_centred(y, line)


def _last_action_words(hand: Hand, seat: int) -> list[Line]:
    actions = [action for who, action in hand.actions if who == seat]
    for action in reversed(actions):
        match action:
            case Pass():
                return [[("dim", "pass")]]
            case Misdeal():
                return [[("warn", "mis-")], [("warn", "deal")]]
            case Bid(value):
                style = "accent" if hand.auction.bidder == seat else "dim"
                words = [f"bid {value}"] if value < 10 else ["bid", bid_name(value)]
                return [[(style, word)] for word in words]
            case Discard(cards):
                return [[("dim", "threw")], [("dim", str(len(cards) or "none"))]]
    return []
