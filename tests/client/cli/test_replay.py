"""`pitchnet replay` with the coach: as lines, as JSON and on a terminal."""

import json
import random
import threading

import pytest

from pitchnet.actions import parse_action
from pitchnet.bots import Remark
from pitchnet.rules import PRESETS
from pitchnet.sheet import Sheet, read_sheet
from pitchnet_client import bots
from pitchnet_client.cli import main
from pitchnet_client.ui.plain.replay import step_replay
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.replay import ReplayScreen
from tests.support.hands import CASES
from tests.support.plain import Transcribed
from tests.support.rules import random_hand
from tests.support.terminal import Terminal

LESSON = CASES[0]["sheet"]
HAND = LESSON["hands"][0]
BLUNDER = {**LESSON, "hands": [{**HAND, "actions": [*HAND["actions"][:7], "play 2S"]}]}
"""South gives Low away under the ace."""


@pytest.fixture
def blunder(tmp_path):
    (path := tmp_path / "blunder.json").write_text(json.dumps(BLUNDER))
    return path


async def test_the_coach_marks_moves_in_lines_and_thinks_off_the_event_loop(monkeypatch):
    def review(game, transcript, seat):
        assert threading.current_thread() is not threading.main_thread()
        moves = [(7, "play 5S", "play 2S", 0.4), (11, "play 2S", "play 3D", 1.5)] * (seat == 0)
        return [Remark(i, parse_action(a), parse_action(b), c, "Because.") for i, a, b, c in moves]

    monkeypatch.setattr(bots, "review", review)
    lines = Transcribed("\n" * 8 + "w\nm\nm\ns\nm\n")
    await step_replay(lines, read_sheet(json.dumps(LESSON).encode()), "lesson", None)
    for said in [
        "West took the trick with A♠.\nCoach: Because. 2♠ was better than 5♠, by 0.4 points.",
        "Hand 1: 3♦ was better than 2♠, by 1.5 points.\nHand 1: 2♠ was better",
        "after move 12",
        "Coach: Because. 3♦ was better",
        "after move 8",
        "nothing to mend in West's play",
    ]:
        await lines.hears(said)


async def test_the_moves_that_cost_most_are_only_the_mistakes(monkeypatch):
    five, two = parse_action("play 5S"), parse_action("play 2S")
    remarks = [Remark(7, five, five, 0, "Well done.", "good"), Remark(11, two, five, 1, "Because.")]
    monkeypatch.setattr(bots, "review", lambda game, transcript, seat: remarks[: 2 - seat])
    lines = Transcribed("w\ns\nw\n")
    await step_replay(lines, read_sheet(json.dumps(LESSON).encode()), "lesson", None)
    assert "5♠ was better than 2♠" in lines.text and "good move" not in lines.text
    assert "nothing to mend in West's play" in lines.text


async def test_any_move_can_be_asked_about():
    lines = Transcribed("y\n" + "\n" * 8 + "y\n")
    await step_replay(lines, read_sheet(json.dumps(BLUNDER).encode()), "lesson", 1)
    await lines.hears("Go forward to a move")
    await lines.hears("In South's place: Save Low: don't drop your 2♠ under their A♠.")
    await lines.hears("It was better to play 5♠")
    await lines.hears("\nplay 2♠: ")


def test_json_lists_the_coachs_marks_only_when_asked(blunder, capsys):
    assert main(["replay", "--json", str(blunder)]) == 0
    plain = json.loads(capsys.readouterr().out)
    assert main(["replay", "--json", "--coach", "0", str(blunder)]) == 0
    coached = json.loads(capsys.readouterr().out)
    (mark,) = coached.pop("coach")
    assert (mark["hand"], mark["action"], mark["better"]) == (0, 7, "play 5S")
    assert mark["cost"] > 0.3 and coached == plain
    assert main(["replay", "--json", "--coach", "5", str(blunder)]) == 2


def test_a_printout_has_the_coach_only_when_asked(blunder, capsys):
    assert main(["replay", str(blunder)]) == 0
    assert "Coach" not in capsys.readouterr().out
    assert main(["replay", "--coach", "0", str(blunder)]) == 0
    assert "Coach: Save Low: don't drop your 2♠ under their A♠." in capsys.readouterr().out
    assert main(["replay", "--coach", "5", str(blunder)]) == 2
    assert "has seats 0 to 3" in capsys.readouterr().err


@pytest.mark.parametrize(
    "preset", ["six-player", "ten-point", "draw", "pitching", "call-partner", "kitty"]
)
def test_every_position_can_be_drawn(preset):
    rules = PRESETS[preset]
    transcript, _ = random_hand(rules, 0, random.Random(1))
    screen = ReplayScreen(Sheet(rules, 0, (0,) * rules.sides, (transcript,)), "game")
    for step in range(len(transcript.actions) + 1):
        screen.draw(canvas := Canvas(80, 24))
        assert f"move {step} " in str(canvas)
        screen.key("right")
    assert "r points" in str(canvas)


def test_forward_back_and_to_the_costly_move_on_a_terminal(look, blunder, home):
    size, flags = look
    spade = "S" if flags else "♠"
    with Terminal("replay", blunder, *flags, home=home, size=size) as terminal:
        terminal.wait_for("move 0 of 8", f"A{spade} 10{spade}", f"J{spade}", "South dealt.")
        terminal.press(*["right"] * 5)
        terminal.wait_for("move 5 of 8", "so spades are trump")
        terminal.press("left")
        terminal.wait_for("move 4 of 8", "West won the bidding", "Hand 1: -")
        terminal.press("m")
        terminal.wait_for("move 8 of 8", "Coach: Save Low", f"5{spade} was better than 2{spade}")
        terminal.press("home", "w")
        terminal.wait_for("The moves that cost most", "move 0 of 8")
        terminal.press("enter")
        terminal.wait_for("move 8 of 8")
        terminal.press("tab")
        terminal.wait_for("Coach for West", "The hand is unfinished.")
        terminal.press("q")
        assert terminal.wait_exit() == 0 and terminal.restored
        assert terminal.output.isascii() == bool(flags)
