"""`pitchnet rules`, and the `--rules` and `--rule` flags."""

import argparse
import json
import os
import subprocess
import sys

import pytest

from pitchnet.rules import PRESETS, Rules
from pitchnet.rules.read import read_rules
from pitchnet_client.cli import main
from pitchnet_client.cli.flags.rules import add_rules_arguments, rules_from_args


@pytest.fixture
def rules(capsys):
    def run(*words):
        status = main(["rules", *map(str, words)])
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize("name", PRESETS)
def test_json_prints_every_option_of_a_preset(rules, name):
    status, out, err = rules(name.upper(), "--json")
    assert (status, err, tuple(json.loads(out))) == (0, "", Rules.__struct_fields__)
    assert read_rules(json.loads(out)) == PRESETS[name]


def test_no_flags_ask_for_no_rules():
    parser = argparse.ArgumentParser()
    add_rules_arguments(parser)
    assert rules_from_args(parser.parse_args([])) is None
    assert rules_from_args(parser.parse_args(["--rule", "Target = '7'"])) == Rules(target=7)


def test_flags_complete_and_override_a_file(rules, tmp_path):
    file = tmp_path / "ours.toml"
    file.write_text("players = 3\ntarget = 5")
    assert rules("--rules", file) == (
        1,
        "",
        f"{file}: teams need 4 or 6 players, not 3. Set teams = false.\n",
    )
    out = rules("--rules", file, "--rule", "teams=no", "--rule", "target=9", "--json")[1]
    assert read_rules(json.loads(out)) == Rules(players=3, teams=False, target=9)


def test_saved_rules_are_loaded_listed_and_changed_by_name(rules, home):
    assert rules("classic", "--rule", "target=15", "--save", "Friday Night")[0] == 0
    saved = home / "rules" / "friday-night.toml"
    assert saved.read_text() == 'version = 1\npreset = "classic"\ntarget = 15\n'
    assert rules("friday night", "--rule", "steal=off", "--save", "FRIDAY_NIGHT")[0] == 0
    assert "friday-night    classic with steal=false, target=15\n" in rules("--list")[1]
    assert "Did you mean friday-night?" in rules("friday-nite")[2]


def test_saving_again_loses_nothing_that_was_written_by_hand(rules, home):
    rules("--save", "ours")
    saved = home / "rules" / "ours.toml"
    saved.write_text('# Grandpa\'s\npreset = "classic"\nTarget = 15  # long\nsteal = false\n')
    assert rules("classic", "--rule", "target=17", "--save", "ours")[0] == 0
    assert (
        saved.read_text() == '# Grandpa\'s\npreset = "classic"\nTarget = 17  # long\nversion = 1\n'
    )
    saved.write_text("targt = 15")
    assert rules("classic", "--save", "ours")[0] == rules("ours")[0] == 0
    assert saved.with_suffix(".old-1").read_text() == "targt = 15"


def test_rules_saved_under_the_name_of_a_later_preset_keep_it(rules, home):
    assert "pedro is a preset" in rules("--save", "pedro")[2]
    (home / "rules").mkdir(parents=True, exist_ok=True)
    (home / "rules" / "pedro.toml").write_text('version = 1\npreset = "family"\ntarget = 7\n')
    assert json.loads(rules("pedro", "--json")[1])["target"] == 7
    assert rules("pedro", "--rule", "target=8", "--save", "pedro")[0] == 0


def test_rules_that_may_never_end_are_explained_with_a_warning(rules):
    status, out, err = rules("--rule", "defenders_score=no", "--rule", "min_bid=3")
    assert (status, "Scoring" in out, "may never end" in err) == (0, True, True)


def test_rules_saved_by_a_newer_release_are_left_untouched(rules, home):
    rules("--save", "ours")
    saved = home / "rules" / "ours.toml"
    saved.write_text("version = 2\nnovelty = true\n")
    for words in (["ours"], ["--save", "ours"]):
        status, _, err = rules(*words)
        assert (status, "newer pitchnet" in err) == (1, True)
    assert saved.read_text() == "version = 2\nnovelty = true\n"
    assert "newer pitchnet" in rules("--list")[1]


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["clasic"], 2, "Did you mean classic?"),
        (["x" * 5000], 2, "Unknown preset"),
        ([""], 2, "Unknown preset"),
        (["--rule", "target"], 2, "KEY=VALUE"),
        (["--rule", "stael=yes"], 2, "Did you mean steal?"),
        (["--rule", "min_bid=9"], 2, "above the highest bid"),
        (["smear", "--rules", "draw"], 2, "not both"),
        (["--save", "../up"], 2, "cannot name rules"),
        (["--save", "Classic"], 2, "is a preset"),
        (["--rules", "absent.toml"], 1, "absent.toml: The file cannot be read"),
        (["--rules", "."], 1, "cannot be read"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_refusal_is_one_sentence(rules, words, status, message):
    found, out, err = rules(*words)
    assert (found, out, err.count("\n")) == (status, "", 1)
    assert message in err


def test_options_lists_the_choices(rules):
    assert "low=held\n    Who scores the lowest trump.\n" in rules("smear", "--options")[1]


def test_it_runs_on_an_ascii_terminal_without_heavy_imports():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "pitchnet_client", "rules", "--save", "zoë"],
        env=os.environ | {"PYTHONIOENCODING": "ascii", "PYTHONUTF8": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.startswith("Family Pitch to 12")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "msgspec" in imported
    assert not imported & {"numpy", "prompt_toolkit", "websockets", "zeroconf", "nacl"}
