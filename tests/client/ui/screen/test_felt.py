"""The felt and the panels round it, drawn from hands of every preset and of random rules."""

import random
import re

import pytest

from pitchnet.engine import OpenHand, deal_out, score_hand
from pitchnet.rules.presets import PRESETS
from pitchnet.rules.read import read_rules
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.panels import draw_table, point_lines
from pitchnet_client.ui.screen.picker import Picker
from pitchnet_client.ui.screen.scene import Scene
from pitchnet_client.ui.screen.spans import width_of
from pitchnet_client.ui.screen.summary import score_sheet, summary_lines
from pitchnet_client.ui.screen.theme import printable
from tests.support.hands import after, dealt
from tests.support.rules import random_hand, random_rules

NAMES = ("Ann", "山田太郎山田太郎山田太郎", "Cleopatra of the Nile", "שרה", "Eve", "Flo")


def drawn(position, size=(80, 24), seats=None):
    hand, rules = position.hand, position.hand.rules
    scores = (0,) * rules.sides
    view = position.view(hand.turn, scores)
    scene = Scene(
        rules=rules,
        names=NAMES[: rules.players],
        scores=scores,
        me=hand.turn,
        hand=hand,
        cards={seat: position.layout.held[seat] for seat in seats or [hand.turn]},
        picker=Picker(view, print) if view.on_turn else None,
    )
    canvas = Canvas(*size)
    areas = draw_table(canvas, scene, [], print)
    felt = "\n".join("".join(row[: areas.felt.width]) for row in canvas.chars)
    return scene, canvas, felt


def check_hand(rules, rng, size):
    _, positions = random_hand(rules, 0, rng)
    discards = [p for p in positions if p.hand.phase == "discard"]
    for position in [*positions[::5], *discards[-1:]]:
        hand = position.hand
        _, canvas, felt = drawn(position, size)
        lying = hand.trick or (hand.tricks[-1].plays if hand.tricks else ())
        seen = {card for card in rules.deck if card.pretty in felt}
        known = {*position.layout.held[hand.turn], *(card for _, card in lying), hand.called}
        if hand.phase == "call":
            seen -= set(hand.trumps.order) - known  # They are on the buttons.
        assert seen == known - {None}, felt
        assert all(row[-1] in "│┤" for row in canvas.chars[2 : size[1] - 4])
        signs = {printable(cell, True, "utf-8") for row in canvas.chars for cell in row}
        assert {sign[0] for sign in signs if not sign.isascii()} <= set("".join(NAMES))
    scene, _, _ = drawn(positions[-1])
    result = score_hand(positions[-1].hand, scene.scores)
    hands = [(scene.narrator, result), (scene.narrator, None)]
    lines = summary_lines(scene, result, 72) + score_sheet(scene, hands, 72)
    assert max(map(width_of, lines)) <= 72


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_shows_each_own_and_played_card_and_no_other(preset):
    check_hand(PRESETS[preset], random.Random(1), (80, 24))


@pytest.mark.parametrize("size", [(80, 24), (100, 30), (120, 40)])
def test_so_do_rules_mixed_at_random(size):
    rng = random.Random(size[0])
    for _ in range(10):
        check_hand(random_rules(rng), rng, size)


@pytest.mark.parametrize(
    ("card", "script", "contract", "partners"),
    [
        ("KS", "AS", "Called K♠ · Ann bid 2 ", ""),
        ("KS", "AS 2D", "Called K♠ · Ann bid 2 ", "Ann"),
        ("KS", "AS 2D KS", "Called K♠ · Ann bid 2 with Cleopatr…", "山田"),
        ("AS", "AS", "Called A♠ · Ann bid 2 alone", "Cleo Eve"),
    ],
)
def test_the_called_card_is_shown_and_the_partner_once_known(card, script, contract, partners):
    options = {"players": 5, "teams": False, "trump": "named", "partner": "called"}
    state = dealt("family", "AS", "2D", "KS", "3D", "4D", **options)
    state = after(state, f"bid 2, pass, pass, pass, pass, trump S, call {card}, {script}")
    _, _, felt = drawn(state)
    assert contract in felt and felt.count("with") == contract.count("with")
    assert bool(partners) == ("(partner)" in felt)
    assert all(re.search(rf"{name}\S* \(partner\)", felt) for name in partners.split())


@pytest.mark.parametrize("preset", ["family", "call-partner"])
@pytest.mark.parametrize(("number", "words"), [(3, "hand 3 of 8"), (9, "hand 9, a tie-break")])
def test_a_game_of_fixed_length_shows_how_far_it_has_come(preset, number, words):
    rules = read_rules({"preset": preset, "hands": 8})
    scores, canvas = (-10,) * rules.sides, Canvas(80, 24)
    scene = Scene(rules=rules, names=NAMES, scores=scores, number=number)
    draw_table(canvas, scene, [], print)
    assert words in "".join(canvas.chars[0]).lower()


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_pitcher_who_took_the_stock_sees_every_card_and_can_click_it(players):
    rules = read_rules({"preset": "ten-point", "players": players, "teams": False, "moon": False})
    _, positions = random_hand(rules, 0, random.Random(2))
    position = [p for p in positions if p.hand.phase == "discard"][-1]
    held = position.layout.held
    stock = tuple(card for card in rules.deck if card not in held[position.hand.turn])
    count = {2: 48, 3: 36, 4: 27}[players]
    cards = (*held[position.hand.turn], *stock)[:count]
    layout = type(position.layout)((cards,) * players, ())
    scene, canvas, felt = drawn(OpenHand(position.hand, layout, position.discarded))
    for card in cards:
        y, row = next((y, r) for y, r in enumerate(felt.split("\n")) if card.pretty in r)
        canvas.target_at(row.index(card.pretty), y)()
        assert scene.picker.cursor == card


@pytest.mark.parametrize("preset", ["family", "six-player", "ten-point"])
def test_open_hands_show_every_card(preset):
    rules = PRESETS[preset]
    position = OpenHand.start(rules, 0, deal_out(rules, 0, rules.deck))
    _, _, felt = drawn(position, seats=range(rules.players))
    assert all(card.pretty in felt for cards in position.layout.held for card in cards), felt


@pytest.mark.parametrize("players", [{}, {"players": 2, "teams": False}])
def test_every_trump_keeps_its_mark_however_many_cards_are_held(players):
    rules, crowded = read_rules({"preset": "ten-point", **players}), 0
    for seed in range(8):
        for position in random_hand(rules, 0, random.Random(seed))[1]:
            held, hand = position.layout.held[position.hand.turn], position.hand
            if hand.phase == "discard" and len(held) > 16:
                assert drawn(position)[2].count("★") == len(hand.trumps.among(held))
                crowded += 1
    assert crowded


def test_the_points_panel_never_cuts_a_team_into_halves_of_names():
    rules, names = PRESETS["six-player"], ("Ann", "Heron", "Plover", "Dev", "Swift", "Kestrel")
    seen = set()
    for position in random_hand(rules, 0, random.Random(2))[1]:
        scene = Scene(rules=rules, names=names, scores=(0, 0, 0), me=0, hand=position.hand)
        for line in point_lines(scene, 22):
            assert width_of(line) <= 22
            seen |= set(re.findall(r"\w+\+[\w…]+", "".join(text for _, text in line)))
    assert "Heron+Swift" in seen
    assert seen <= {"Heron+Swift", "Heron+…", "Plover+Kestrel", "Plover+…"}


@pytest.mark.parametrize(("name", "shown"), [("Plover", "Plover 1"), ("Plover" * 5, "Plov… 1")])
def test_a_name_beside_its_score_is_cut_only_where_the_bar_is_full(name, shown):
    names = ("Ann", "Finch", "Heron", name, "Lark")
    scene = Scene(rules=PRESETS["call-partner"], names=names, scores=(-42, 1, 1, 1, -42), me=0)
    canvas = Canvas(80, 24)
    draw_table(canvas, scene, [], print)
    assert f"You -42  Finch 1  Heron 1  {shown}  Lark -42" in "".join(canvas.chars[0])
