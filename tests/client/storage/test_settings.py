"""The settings file: reading a faulty one, and changing one that a person has edited."""

import argparse
import io
import sys

import pytest
from msgspec.structs import asdict, replace

from pitchnet.rules import PRESETS, Rules
from pitchnet_client import bots
from pitchnet_client.cli.flags.display import add_display_arguments, settings_from
from pitchnet_client.storage.settings import (
    LEVEL_DESCRIPTIONS,
    Settings,
    SettingsError,
    load_settings,
    read_settings,
    remember,
    save_settings,
    set_aside_settings,
    settings_path,
    write_settings,
)

CHOSEN = Settings(
    name='Zoë "Z" \\ 😀',
    lobby="cards.example.org",
    level="expert",
    pace=1.25,
    ascii=True,
    four_colour=True,
    bell=False,
    confirm=True,
    plain=True,
    rules=Rules(target=7, points=("high", "low", "game")),
)
FIRST_RELEASE = """\
version = 1
name = "Ann"
pace = "fast"
four_colour = true

[rules]
preset = "classic"
"""
FIRST_RELEASE_MEANS = Settings(name="Ann", pace=0.3, four_colour=True, rules=PRESETS["classic"])


def test_every_setting_survives_the_file():
    assert read_settings(write_settings(CHOSEN)) == (CHOSEN, [])


@pytest.mark.parametrize(
    "data",
    [
        FIRST_RELEASE.encode(),
        FIRST_RELEASE.encode("utf-8-sig"),
        FIRST_RELEASE.replace("\n", "\r\n").encode("utf-16"),
        b'Name = Ann\nPACE = "0,3"\nFour-Color = "yes"\nrules = "Classic"',
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(data):
    assert read_settings(data) == (FIRST_RELEASE_MEANS, [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("bel = false", "Unknown setting 'bel'. Did you mean bell?"),
        ('bell = "loud"', "bell must be true or false, not 'loud'."),
        ("pace = 99", "pace must be instant, fast, normal, slow or 0 to 10 seconds"),
        ("pace = nan", "pace must be"),
        ('level = "exec:rm x"', "level must be easy, normal or expert"),
        ("bell = true\nBell = false", "The setting bell is given twice."),
        ("[rules]\nplayers = 3", "teams need 4 or 6 players"),
    ],
)
def test_a_faulty_setting_is_named_and_the_rest_are_used(text, message):
    settings_path().write_text(f'name = "Ann"\n{text}')
    settings, fault = load_settings()
    assert settings.name == "Ann"
    assert message in fault and str(settings_path()) in fault


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'version = 2\nname = "Ann"', "saved by a newer pitchnet"),
        (b'name = "An', "cut off"),
        (b"\x00\xff\x00\x01\x02", "The file"),
        (b"bel = false", "Unknown setting"),
    ],
)
def test_a_faulty_file_is_never_overwritten(data, message):
    settings_path().write_bytes(data)
    remember(name="Ben")
    with pytest.raises(SettingsError, match=message):
        save_settings(bell=False)
    assert settings_path().read_bytes() == data


def test_mending_keeps_the_faulty_file_and_what_was_sound():
    for round in (1, 2):
        settings_path().write_text(faulty := f'name = "Ann"\nbel = {round}')
        assert set_aside_settings().read_text() == faulty
        assert load_settings() == (Settings(name="Ann"), "")
    assert len(list(settings_path().parent.glob("settings-faulty-*"))) == 2


def test_remembering_changes_only_what_was_used():
    save_settings(bell=False, lobby="a.example")
    remember(name="Ann", lobby=None, rules=PRESETS["smear"])
    expected = Settings(name="Ann", lobby="a.example", bell=False, rules=PRESETS["smear"])
    assert load_settings() == (expected, "")


def test_a_file_names_the_levels_that_there_are():
    assert (tuple(LEVEL_DESCRIPTIONS), Settings().level) == (bots.LEVELS, bots.DEFAULT_LEVEL)


class Stream(io.TextIOWrapper):
    def __init__(self, terminal, encoding="utf-8"):
        super().__init__(io.BytesIO(), encoding)
        self.isatty = lambda: terminal


@pytest.mark.parametrize(
    ("flags", "stdin", "stdout", "term", "expected"),
    [
        ([], Stream(True), Stream(True), "xterm", Settings()),
        (["--pace", "slow"], Stream(True), Stream(True), "xterm", Settings(pace=1.5)),
        (["--plain", "--ascii"], Stream(True), Stream(True), "", Settings(plain=True, ascii=True)),
        ([], Stream(True), Stream(True), "dumb", Settings(plain=True)),
        ([], Stream(True), Stream(False), "xterm", Settings(plain=True)),
        ([], Stream(True), Stream(True, "latin-1"), "xterm", Settings(ascii=True)),
        ([], Stream(False), Stream(True), "xterm", Settings(plain=True, pace=0)),
        (["--pace", "2"], None, Stream(True), "xterm", Settings(plain=True, pace=2)),
    ],
)
def test_the_flags_and_the_terminal_decide(flags, stdin, stdout, term, expected, monkeypatch):
    add_display_arguments(parser := argparse.ArgumentParser())
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", stdin)
        patch.setattr(sys, "stdout", stdout)
        patch.setenv("TERM", term)
        assert settings_from(parser.parse_args(flags)) == expected


COMMENTED = """\
# Mine, from my dotfiles
Name = "Ann"  # not Annie
pace = "fast"

[rules]  # what we play
# Grandpa's way
preset = "classic"
Target = 15  # a longer game
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_change_keeps_the_rest_of_the_file(line_end):
    settings_path().write_text(COMMENTED, newline=line_end)
    remember(name="Ben", rules=replace(PRESETS["classic"], target=17))
    expected = COMMENTED.replace('Ann"', 'Ben"').replace("15", "17").replace("\n", line_end)
    assert settings_path().read_bytes() == expected.encode()


@pytest.mark.parametrize(
    "data",
    [
        COMMENTED.encode("utf-16"),
        "# Mine\nName: Zoë\nrules = Classic\nBell = True".encode("cp1252"),
        b"# Mine\nrules = {preset = 'smear', target = 9}\nbell = true",
        b"# Mine\nrules.preset = 'smear'\nbell = true\nrules.target = 9\n",
        b"# Mine\nrules.preset = 'smear'\nbell = true\n",
        b"# Mine",
    ],
)
def test_any_file_that_can_be_read_can_be_changed(data):
    settings_path().write_bytes(data)
    for wanted in (CHOSEN, Settings()):
        save_settings(**asdict(wanted))
        assert load_settings() == (wanted, "")
        assert settings_path().read_text("utf-8").startswith("# Mine")


@pytest.mark.posix
def test_a_link_stays_a_link(tmp_path):
    (real := tmp_path / "dotfile.toml").write_text(COMMENTED)
    settings_path().symlink_to(real)
    remember(name="Ben")
    assert settings_path().is_symlink() and '"Ben"  # not Annie' in real.read_text()
