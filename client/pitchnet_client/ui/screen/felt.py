"""The felt as a player sits at it: own cards at the bottom, and the others clockwise."""

from typing import Final, NamedTuple

from pitchnet.actions import Bid, Discard, Misdeal, Pass, bid_name
from pitchnet.cards import SUIT_NAMES, SUIT_SIGNS
from pitchnet.engine import Hand
from pitchnet.wording.narration import in_order
from pitchnet.wording.text import counted, those
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.cards import card_row, draw_card, inked
from pitchnet_client.ui.screen.own_cards import draw_buttons, draw_own_cards, rows_needed
from pitchnet_client.ui.screen.scene import Scene
from pitchnet_client.ui.screen.spans import Line, fitted, joined, shortened, width_of, wrap

# Where each seat sits, clockwise from the bottom: (column, row), from -1 to 1.
_PLACES: Final = {
    2: ((0, 1), (0, -1)),
    3: ((0, 1), (-1, 0), (1, 0)),
    4: ((0, 1), (-1, 0), (0, -1), (1, 0)),
    5: ((0, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)),
    6: ((0, 1), (-1, 1), (-1, -1), (0, -1), (1, -1), (1, 1)),
}
_PLATE_ROWS: Final = 3
_ONE_LINE_PLATE: Final = 40


class _Scale(NamedTuple):
    least: tuple[int, int]
    """The felt that it needs."""
    played: tuple[int, int]
    held: tuple[int, int]


_SCALES: Final = (
    _Scale((72, 30), (9, 7), (9, 7)),
    _Scale((60, 23), (7, 5), (7, 5)),
    _Scale((0, 0), (5, 3), (5, 4)),
)


def draw_felt(canvas: Canvas, scene: Scene) -> None:
    """Fill the canvas, which should be 54 by 20 or more. Cards grow with it."""
    canvas = canvas.filled("felt")
    felt = canvas.box(_contract(scene))
    scale = next(s for s in _SCALES if felt.width >= s.least[0] and felt.height >= s.least[1])
    bottom, hand = scene.bottom, scene.hand
    cards = in_order(scene.cards.get(bottom, ()), hand) if hand else ()
    table = felt.part(0, 0, None, felt.height - scale.held[1] - 3)
    for seat, place in zip(
        scene.rules.clockwise_from(bottom), _PLACES[scene.rules.players], strict=True
    ):
        _draw_seat(table, scene, seat, place, scale.played)
    own = felt.part(0, felt.height - rows_needed(cards, scale.held, felt.width))
    above = felt.part(0, felt.height - own.height - 1, None, 1)
    if hand and cards:
        draw_own_cards(own, hand, cards, scale.held, scene.picker)
    elif hand:
        own.centre(own.height // 2, _backs(0 if bottom in scene.cards else hand.counts[bottom]))
    if scene.picker and (scene.picker.buttons or scene.picker.discarding):
        above.filled("felt")
        draw_buttons(felt.part(0, felt.height - own.height - 1, None, 2), scene.picker)
    elif trick := scene.lying_trick:
        above.centre(0, f"{scene.narrator.seat(trick.winner)} took the trick", "accent")
    canvas.inset(1).centre(canvas.height - 1, [" ", *_one_line_plate(scene, bottom), " "])


def _contract(scene: Scene) -> Line:
    """`Trump ♠ spades · Ben bid 3`, or `Trump ♠ · Called A♠ · Ben bid 7 with Dev`."""
    hand = scene.hand
    if hand is None or hand.auction.high is None:
        return [("", "Bidding")] if hand and hand.phase == "bid" else []
    who = shortened(scene.narrator.seat(hand.pitcher), 16 if hand.called is None else 9)
    bid = f"{who} bid {bid_name(hand.auction.high)}"
    if hand.trump is None:
        return [("", f"Bidding · {bid}" if hand.phase == "bid" else bid)]
    if hand.called is None:
        return inked(f"Trump {SUIT_SIGNS[hand.trump]} {SUIT_NAMES[hand.trump]} · {bid}")
    if hand.partner is not None:
        bid += f" with {shortened(scene.narrator.seat(hand.partner, capital=False), 9)}"
    elif hand.camps_known:
        bid += " alone"
    return inked(f"Trump {SUIT_SIGNS[hand.trump]} · Called {hand.called.pretty} · {bid}")


def _draw_seat(
    table: Canvas, scene: Scene, seat: int, place: tuple[int, int], size: tuple[int, int]
) -> None:
    (column, row), (width, height) = place, size
    spare = max(0, table.height - _PLATE_ROWS - 2 * height - 1)
    gap = min(spare, 1)
    top = _PLATE_ROWS + (spare - gap + 1) // 2
    stride = width + 1 + 2 * (table.width >= 72)
    x = (table.width - width) // 2 + column * stride
    y = top + (row + 1) * (height + gap) // 2
    _draw_play(table.part(x, y, width, height), scene, seat)
    if column:
        room = min((table.width - width) // 2 - stride - 1, 26)
        left = x - room - 1 if column < 0 else x + width + 1
        y += (height - _PLATE_ROWS) // 2 - (row < 0)
        rows = height + gap + 1 if row < 0 else None
        _draw_plate(table.part(left, y, room, rows), scene, seat)
    elif row < 0:
        _draw_plate(table.part(1, top - _PLATE_ROWS, table.width - 2, 3), scene, seat)


def _draw_plate(canvas: Canvas, scene: Scene, seat: int) -> None:
    hand, top = scene.hand, 1 if canvas.width >= _ONE_LINE_PLATE else 2
    if top == 1:
        canvas.centre(0, _one_line_plate(scene, seat))
    else:
        canvas.centre(0, _name(scene, seat, canvas.width))
        canvas.centre(1, _standing(scene, seat, canvas.width))
    if hand and seat in scene.cards:
        row = card_row(in_order(scene.cards[seat], hand), "card")
        lines = wrap(row, canvas.width)
        if len(lines) > (rows := canvas.height - top) > 0:
            lines[rows - 1] = fitted(joined(lines[rows - 1 :]), canvas.width)
        for y, line in enumerate(lines, start=top):
            canvas.centre(y, line)
    elif hand:
        canvas.centre(top, _backs(hand.counts[seat], canvas.width))


def _one_line_plate(scene: Scene, seat: int) -> Line:
    return joined(filter(None, [_name(scene, seat, 30), _standing(scene, seat)]), " · ")


def _backs(count: int, room: int = 40) -> Line:
    if 2 * count > room:
        return [("back", "▒"), ("dim", f" {count} cards")]
    return joined([[("back", "▒")]] * count)


def _name(scene: Scene, seat: int, room: int) -> Line:
    hand, me, partner = scene.hand, scene.me, seat in scene.partners
    words = those({"you": seat == me, "partner": partner, "bot": seat in scene.bots})
    if len(", ".join(words)) + 4 + min(width_of(scene.names[seat]), 6) > room:
        words = words[:1]
    tag = f" ({', '.join(words)})" if words else ""
    name = shortened(scene.names[seat], max(room - 1 - len(tag), 6))
    lingers = scene.lying_trick and scene.picker is None
    if hand and hand.phase != "over" and hand.turn == seat and not lingers:
        return [("turn", f"▸{name}"), ("dim", tag)]
    return [("bold", name), ("dim", tag)]


def _standing(scene: Scene, seat: int, room: int = 40) -> Line:
    """`pitcher · 2 tricks`, with the most that fits."""
    if alert := scene.alerts.get(seat):
        return [("warn", alert)]
    if (hand := scene.hand) is None:
        return []
    tricks = sum(trick.winner == seat for trick in hand.tricks)
    facts = {
        "pitcher": hand.phase != "bid" and hand.auction.bidder == seat,
        "called": seat == hand.partner,
        "out": seat in hand.out,
        counted(tricks, "trick"): tricks,
        scene.hints.get(seat, ""): seat in scene.hints,
        "dealer": hand.dealer == seat,
    }
    shown = [
        [("accent" if fact in ("pitcher", "called") else "dim", fact)] for fact in those(facts)
    ]
    while width_of(line := joined(shown, [("dim", ", ")])) > room:
        shown.pop()
    return line


def _draw_play(canvas: Canvas, scene: Scene, seat: int) -> None:
    """What a seat has put before it: a card, or before play starts, its last word."""
    if (hand := scene.hand) is None:
        return
    lying = scene.lying_trick
    card = dict(lying.plays if lying else hand.trick).get(seat)
    if card is not None:
        state = "chosen" if lying and lying.winner == seat else ""
        draw_card(canvas, card, hand, state)
        if not lying and hand.trick[0][0] == seat:
            canvas.write(1, 0, "led", "card note")
    elif not hand.played:
        lines = _last_word(hand, seat)
        for y, line in enumerate(lines, start=(canvas.height - 1) // 2):
            canvas.centre(y, line)


def _last_word(hand: Hand, seat: int) -> list[Line]:
    said = [action for who, action in hand.actions if who == seat]
    for action in reversed(said):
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
