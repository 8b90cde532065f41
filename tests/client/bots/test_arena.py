"""`pitchnet arena`: duplicate deals, whole games, several processes and its refusals."""

import json
import sys

import pytest

from pitchnet_client.bots.arena import Mean
from pitchnet_client.cli import main


def arena(capsys, words):
    assert main(["arena", *words.split(), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_standard_error():
    assert Mean.of([1, 3]) == Mean(2, pytest.approx(1))
    assert Mean.of([1]) == Mean(1, None)


@pytest.mark.parametrize("preset", ["family", "cutthroat", "six-player"])
def test_duplicate_deals_cancel_all_luck_between_equals(capsys, preset):
    result = arena(capsys, f"easy easy --deals 4 --jobs 1 --rules {preset}")
    assert (result["net_points"], result["standard_error"]) == pytest.approx((0, 0))


def test_the_result_does_not_depend_on_the_number_of_processes(capsys):
    alone, shared = (arena(capsys, f"easy random --deals 15 --jobs {jobs}") for jobs in (1, 2))
    assert alone == shared and alone["deals"] == 15 and alone["net_points"] > 0
    assert arena(capsys, "random easy --deals 15 --jobs 1")["net_points"] == -alone["net_points"]


def test_whole_games(capsys):
    assert arena(capsys, "easy random --games 3 --jobs 1")["win_rate"] > 0.5
    assert arena(capsys, "easy easy --games 1 --jobs 1")["win_rate"] == 0.5


def test_a_terminal_gets_a_progress_bar_and_the_result_in_words(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert main(["arena", "easy", "easy", "--deals", "2", "--jobs", "1"]) == 0
    out, err = capsys.readouterr()
    assert out.startswith("easy against easy: +0.00 net points a hand (standard error 0.00)")
    assert "#---" in err and "1/2" in err


def test_refusals(capsys):
    assert main(["arena", "easy", "hard"]) == 2
    assert "'hard' is not a level" in capsys.readouterr().err
    assert main(["arena", "easy", "exec:./no-such-bot", "--jobs", "2"]) == 1
    assert "could not be started" in capsys.readouterr().err
