"""The bot protocol from both ends: running a bot program, and `pitchnet bot --stdio`."""

import io
import json
import random
import re
import shlex
import subprocess
import sys
from contextlib import closing

import pytest
from msgspec.structs import replace

from pitchnet.actions import parse_action
from pitchnet.bots.protocol import MAX_LINE_BYTES, read_request, write_request
from pitchnet.errors import PitchError
from pitchnet.rules import PRESETS, Rules
from pitchnet_client.bots import BotError, make_bot, serve_stdio
from pitchnet_client.bots.arena import duplicate_deal
from pitchnet_client.bots.program import BotProgram
from tests.support.bots import holding, views_on_turn
from tests.support.folders import DOCS_FOLDER
from tests.support.rules import random_hand

VIEW = holding("JS 7D 4H 9H 3C 8C", "bid 2", scores=(3, 5))
REQUEST = json.loads(write_request(VIEW))


def python(code):
    words = [sys.executable, "-c", code]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def test_a_request_has_the_documented_fields():
    assert set(REQUEST["rules"]) == set(Rules.__struct_fields__)
    assert {key: value for key, value in REQUEST.items() if key != "rules"} == {
        "seat": 1,
        "dealer": 3,
        "scores": [3, 5],
        "played": 0,
        "cards": ["JS", "7D", "4H", "9H", "3C", "8C"],
        "actions": [[0, "bid 2"]],
        "legal": ["pass", "bid 3", "bid 4"],
    }


@pytest.mark.parametrize("preset", ["family", "draw", "ten-point", "kitty", "pedro"])
def test_a_request_carries_the_view_and_no_other_card(preset):
    _, states = random_hand(PRESETS[preset], 1, random.Random(2))
    for view in views_on_turn(states, (1, 2)):
        line = write_request(view)
        assert read_request(line) == view
        named = set(re.findall(r"\b(?:[2-9TJQKA][CDHS]|[HL]J)\b", line.decode()))
        assert named == set(map(str, (*view.cards, *view.discarded, *view.hand.played)))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seat": 9}, "from 0 to 3"),
        ({"seat": 2}, "not the turn of seat 2"),
        ({"played": -1}, "played"),
        ({"scores": [1]}, "2 numbers"),
        ({"scores": [10**30, 0]}, "scores"),
        ({"cards": ["JS"]}, "should hold 6 cards"),
        ({"cards": ["JS"] * 6}, "JS appears twice"),
        ({"cards": ["HJ", "7D", "4H", "9H", "3C", "8C"]}, "not in this deck"),
        ({"actions": [[0, "bid 9"]]}, "Action 0: You may pass"),
        ({"actions": [[2, "pass"]]}, "Action 0: It is the turn of seat 0"),
        ({"rules": {"players": 7}}, "players must be"),
        ({"rules": {"follow": 1}}, "follow"),
        ({"rules": {"preset": []}}, "preset"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(change, message):
    with pytest.raises(PitchError, match=message):
        read_request(json.dumps(REQUEST | change).encode())


def test_a_request_says_how_many_hands_were_played_and_leaving_it_out_means_none():
    line = write_request(replace(VIEW, hands_played=7))
    assert json.loads(line)["played"] == read_request(line).hands_played == 7
    bare = {key: value for key, value in REQUEST.items() if key != "played"} | {"rules": {}}
    assert read_request(json.dumps(bare).encode()) == VIEW


def test_unknown_keys_are_ignored():
    request = REQUEST | {"clock": 3, "rules": {"players": 4, "...": "every option"}}
    assert read_request(json.dumps(request).encode()) == VIEW


def test_the_server_answers_every_line_and_outlives_bad_ones(monkeypatch, capsysbinary):
    good = write_request(VIEW)
    lines = [good, b"\xff{\n", b"[" * 5000 + b"\n", b"x" * 3 * MAX_LINE_BYTES + b"\n", b"\n", good]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"".join(lines))))
    assert serve_stdio("easy") == 1
    answers = [json.loads(line) for line in capsysbinary.readouterr().out.splitlines()]
    assert [list(answer) for answer in answers] == [["action"], *[["error"]] * 3, ["action"]]


def test_our_own_program_plays_as_the_level_does():
    command = python("from pitchnet_client.cli import main; main(['bot', '--stdio'])")
    views = views_on_turn(random_hand(PRESETS["draw"], 0, random.Random(1))[1], (0, 0))
    with closing(make_bot(f"exec:{command}")) as program:
        assert list(map(program.choose, views)) == list(map(make_bot("normal").choose, views))


@pytest.mark.parametrize("preset", ["family", "draw"])
def test_the_example_in_the_docs_plays(preset):
    page = (DOCS_FOLDER / "bots.md").read_text("utf-8")
    code = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    assert len(code.splitlines()) <= 10
    with closing(make_bot(f"exec:{python(code)}")) as example:
        nets = [duplicate_deal(PRESETS[preset], example, make_bot("easy"), 1, n) for n in range(15)]
    assert sum(nets) < 0


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("input(); raise SystemExit('no luck')", "exited with status 1 .* It said: no luck"),
        ("input(); print('hello')", "answered `hello`. That is not an answer"),
        ('input(); print(\'{"action": "fold"}\')', "'fold' is not an action"),
        ('input(); print(\'{"action": "bid 2"}\')', "chose `bid 2`, which is illegal. You may"),
        ("input(); print('x' * 10**6)", "That is not an answer"),
    ],
)
def test_a_program_that_fails_gets_a_clear_message(code, message):
    with closing(BotProgram(python(code))) as program, pytest.raises(BotError, match=message):
        program.choose(VIEW)


def test_a_program_that_hangs_is_ended():
    program = BotProgram(python("import time; time.sleep(600)"), answer_seconds=0.1)
    with pytest.raises(BotError, match=r"gave no answer in 0\.1 seconds"):
        program.choose(VIEW)
    with pytest.raises(BotError, match="exited"):
        program.choose(VIEW)


def test_a_program_that_talks_a_lot_on_its_error_stream_is_not_stalled():
    code = "import sys; input(); sys.stderr.write('hm\\n' * 10**5); print('{\"action\": \"PASS\"}')"
    with closing(BotProgram(python(code))) as program:
        assert program.choose(VIEW) == parse_action("pass")


@pytest.mark.parametrize(
    ("level", "message"),
    [("exec:", "needs a command"), ("exec:./no-such-bot", "could not be started")],
)
def test_a_program_that_cannot_start(level, message):
    with pytest.raises(BotError, match=message):
        make_bot(level)
