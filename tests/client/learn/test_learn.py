"""The tutorial agrees with the engine, and can be finished as lines and on a terminal."""

import json
import re
import subprocess

import pytest

from pitchnet.actions import Play
from pitchnet.sheet import read_sheet
from pitchnet_client.learn.tutor import LEARNER, pages
from pitchnet_client.runtime.errors import InputError
from pitchnet_client.ui.plain.learn import run_tutorial
from tests.support.clients import PITCHNET
from tests.support.folders import DATA_FOLDER
from tests.support.plain import Transcribed
from tests.support.terminal import Terminal

PAGES = pages()
QUESTIONS = [page for page in PAGES if page.question]


def test_the_first_hand_is_the_worked_one():
    first = (DATA_FOLDER / "worked.jsonl").read_text().splitlines()[0]
    worked = read_sheet(json.dumps(json.loads(first)["sheet"]).encode()).hands[0]
    last = next(page for page in PAGES if page.result)
    assert PAGES[0].position.layout.held == worked.layout.held
    assert tuple(action for _, action in last.position.hand.actions) == worked.actions


def test_the_scores_that_the_lesson_states_are_the_engines():
    assert [page.result.scores for page in PAGES if page.result] == [(1, 3), (5, 3)]


def test_every_other_legal_move_has_its_own_explanation():
    for page in QUESTIONS:
        assert page.position.hand.turn == LEARNER and page.answer in page.view.legal
        for action in page.view.legal:
            assert bool(page.objection(action)) == (action != page.answer)


def test_no_card_is_dealt_twice():
    for page in PAGES:
        cards = [card for held in page.position.layout.held for card in held]
        assert len(cards) == len(set(cards))


async def test_in_lines_a_wrong_move_is_explained_and_asked_again():
    lines = Transcribed("bid 3\nhuh\nhint\npass\n8h\ncards\n2s\n5♠\n")
    with pytest.raises(InputError, match="ended before the lesson did"):
        await run_tutorial(lines)
    for said in [
        "That is brave",
        "Type a move such as",
        "Hint: pass.",
        "You passed.",
        "You must follow with a trump: 5♠ or 2♠.",
        "On the table: Ben A♠, Cleo J♠, Dev 10♣.",
        "the 2♠ is the lowest trump",
        "You played 5♠.",
    ]:
        await lines.hears(said)


def test_a_pipe_finishes_the_lesson_with_one_line_a_move():
    moves = "".join(f"{page.answer}\n" for page in QUESTIONS).encode()
    done = subprocess.run([*PITCHNET, "learn", "--ascii"], input=moves, capture_output=True)
    assert done.returncode == 0 and done.stdout.isascii()
    assert b"Score: you and Cleo 5; Ben and Dev 3." in done.stdout


def keys_for(action):
    if isinstance(action, Play):
        return str(action.card).replace("T", "10").lower()
    return "p" if str(action) == "pass" else str(action.value)


def shows(terminal, text, ascii):
    """Whether the screen has all of the text, however it is wrapped."""
    text = text.translate(str.maketrans("♣♦♥♠", "CDHS")) if ascii else text
    return terminal.wait_until(lambda screen: text in " ".join(screen.split()), repr(text))


def test_the_whole_lesson_on_a_terminal(look, home):
    size, flags = look
    with Terminal("learn", *flags, home=home, size=size) as terminal:
        for number, page in enumerate(PAGES, start=1):
            terminal.wait_for(f" {number} of {len(PAGES)}")
            shows(terminal, page.text, flags)
            if page.question:
                wrong = {page.objection(action): action for action in page.view.legal}
                for objection, action in wrong.items():
                    if objection:
                        terminal.type(keys_for(action) + "\r")
                        shows(terminal, objection, flags)
                terminal.type(keys_for(page.answer) + "\r")
            else:
                terminal.press("right")
        assert terminal.wait_exit() == 0 and terminal.restored
        assert terminal.output.isascii() == bool(flags)


def test_enter_alone_answers_nothing_and_the_learner_can_go_back_or_be_shown(home):
    with Terminal("learn", home=home) as terminal:
        terminal.wait_for("Welcome to Pitch", re.compile("A♠ 10♠"))
        terminal.press(*["right"] * 4)
        terminal.wait_for("Your move")
        terminal.press("space", "enter")
        terminal.wait_for("Choose with the arrow keys")
        terminal.press("h")
        terminal.wait_for("The move is to pass.")
        terminal.press("enter")
        terminal.wait_for("Right. With no ace")
        terminal.press("b")
        terminal.wait_for("What do you say?")
        terminal.press("?")
        terminal.wait_for("Keys and rules")
        terminal.press("c-c")
        assert terminal.wait_exit() == 130 and terminal.restored
