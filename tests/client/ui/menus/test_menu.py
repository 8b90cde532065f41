"""The first menu, the rules editor and the settings: on a terminal, and as lines."""

import re
import subprocess
import sys

import pytest

from pitchnet.rules import PRESETS, Rules
from pitchnet.rules.read import read_rules
from pitchnet_client.cli import build_parser
from pitchnet_client.cli.commands.menu import open_menu
from pitchnet_client.runtime.errors import NoAnswerError
from pitchnet_client.session import unfinished_games
from pitchnet_client.storage.house_rules import load_rules, save_rules
from pitchnet_client.storage.settings import Settings, load_settings, settings_path
from pitchnet_client.ui.menus.rules_editor import edit_rules
from pitchnet_client.ui.plain.dialogs import PlainDialogs
from tests.support.clients import LOOPBACK, PITCHNET, practising
from tests.support.plain import Transcribed
from tests.support.seeded import SEEDED
from tests.support.terminal import Terminal


def typing(*lines):
    transcript = Transcribed("".join(f"{line}\n" for line in lines))
    return PlainDialogs(Settings(), transcript), transcript


async def at_the_menu(*lines):
    dialogs, transcript = typing(*lines, "quit")
    await open_menu(dialogs, build_parser(["menu"]).parse_args(["menu", *LOOPBACK]))
    return transcript.text


def test_the_first_run_and_house_rules_on_a_terminal(look, home):
    size, flags = look
    with Terminal(*LOOPBACK, *flags, home=home, size=size) as terminal:
        terminal.wait_for("What should the other players call you?")
        terminal.type("Ann\r")
        items = ["Play", "Learn", "Host", "Join", "Watch", "Lobby", "History", "Settings", "Quit"]
        assert "Resume" not in terminal.wait_for("Ann", "Family Pitch to 12", *items)
        terminal.click("Rules")
        terminal.wait_for("Presets")
        terminal.press("p")
        terminal.wait_for("More points", "ten-point")
        terminal.press("down", "enter")
        terminal.wait_for("Classic Pitch to 21")
        terminal.click("Players")
        terminal.wait_for("How many sit at the table.", "accept")
        terminal.type("\x159\r")
        terminal.wait_for("Choose a number from 2 to 6.")
        terminal.type("\x153\r")
        terminal.wait_for("cannot work: teams need 4 or 6 players, not 3.")
        terminal.press("down", "enter")
        terminal.wait_for("each plays alone", "Now: cutthroat with players=3")
        terminal.press("s")
        terminal.wait_for("A name for these rules")
        terminal.type("Three of us\r")
        terminal.wait_for("--rules")
        terminal.press("q")
        terminal.wait_gone("Saved as")
        terminal.press("d")
        terminal.wait_for("House Pitch to 21", "Quit")
        terminal.press("q")
        assert terminal.wait_exit() == 0 and terminal.restored
        assert terminal.output.isascii() == bool(flags)
    ours = read_rules({"preset": "cutthroat", "players": 3})
    assert load_settings() == (Settings(name="Ann", rules=ours), "")
    assert load_rules("three-of-us") == ours


def test_a_game_that_was_left_is_resumed_from_the_menu(named):
    with Terminal(*SEEDED, *LOOPBACK, module=None, home=named) as terminal:
        terminal.wait_for("against easy bots")
        terminal.press("s")
        terminal.wait_for("Letters for suits")
        terminal.click("Letters for suits")
        terminal.wait_for(re.compile(r"> Letters for suits +on"))
        terminal.press("q")
        terminal.wait_for("AS", "Quit")
        terminal.press("p")
        terminal.wait_for("Your turn")
        terminal.press("c-c")
        assert terminal.wait_exit() == 130 and terminal.restored
    with Terminal(*SEEDED, *LOOPBACK, module=None, home=named) as terminal:
        terminal.wait_for("> r  Resume")
        terminal.press("r")
        terminal.wait_for("Ann, Finch, Heron and Plover")
        terminal.press("enter")
        terminal.wait_for("Your turn")


def test_hosting_with_no_server_shows_the_invite(named):
    with Terminal(*LOOPBACK, "--port", "0", home=named) as terminal:
        terminal.wait_for("Quit")
        terminal.press("h")
        assert "Rated" not in terminal.wait_for("on this network", "Turn timer")
        terminal.press("o")
        terminal.wait_for(re.compile(r"\w+-\w+-\d\d@127\.0\.0\.1:\d+"))


def test_the_menu_opens_without_the_network_the_table_or_the_bots(named):
    probe = (
        "import sys; from pitchnet_client.cli import main; main(['--lobby', 'a.invalid']); "
        "print({'websockets', 'zeroconf', 'numpy', 'prompt_toolkit'} & {*sys.modules})"
    )
    done = subprocess.run([sys.executable, "-c", probe], input=b"quit\n", capture_output=True)
    assert b"players at a.invalid" in done.stdout and done.stdout.strip().endswith(b"set()")


def test_with_no_input_the_menu_says_what_to_do():
    done = subprocess.run(PITCHNET, stdin=subprocess.DEVNULL, capture_output=True)
    assert done.returncode == 2 and b"1. Play" in done.stdout
    assert b"Run pitchnet in a terminal, or see pitchnet --help." in done.stderr


def test_a_whole_game_from_the_menu_as_lines(named):
    command = [sys.executable, *SEEDED, *LOOPBACK, "--rule", "target=7", "--rule", "deal=3"]
    typed = b"play\nautoplay\nhistory\nback\nquit\n"
    done = subprocess.run(command, input=typed, capture_output=True)
    assert done.returncode == 0
    assert re.search(rb"won the game(.*\n)+2\. .*: (won|lost) ", done.stdout)


async def test_lines_take_numbers_letters_and_names_and_tell_only_what_changed():
    said = await at_the_menu("nonsense", "?2", "SETT", "bell", "bots", "3", "back", "y")
    assert "'nonsense' is not on this menu." in said and "Learn: new to Pitch?" in said
    assert "6. Bell: off\nEnter lists the whole menu." in said and "No games yet." in said
    assert load_settings()[0] == Settings(bell=False, level="expert")


async def test_a_faulty_settings_file_stays_until_the_player_mends_it():
    settings_path().write_text(faulty := "bel = false")
    said = await at_the_menu("settings", "bell", "back")
    assert "Your settings file has a fault." in said and "Did you mean bell?" in said
    assert settings_path().read_text() == faulty
    await at_the_menu("settings", "mend", "bell", "back")
    assert load_settings() == (Settings(bell=False), "")


async def test_a_game_can_be_abandoned_and_a_damaged_one_is_explained(seeded):
    async with practising(Rules()):
        pass
    await at_the_menu("resume", "abandon", "1")
    assert not unfinished_games()
    (settings_path().parent / "journals/old.journal").write_text("junk")
    said = await at_the_menu("resume", "1")
    assert "cannot be read" in said and unfinished_games()[0].problem in said


@pytest.mark.parametrize(
    ("typed", "options"),
    [
        (["presets", "ten-point"], {"preset": "ten-point"}),
        (["play to", "0", "21.0"], {"target": 21}),
        (["ranks", "9 10 j q k a"], {"ranks": "9TJQKA"}),
        (["following", "2", "smudge"], {"follow": "suit", "smudge": True}),
        (["points", "game", "off-jack", "back"], {"points": "high low jack off_jack"}),
        (["smudge", "shoot", "save", "done", "go on", "smudge"], {"moon": True}),
        (["play to", "9", "players", "5", "done", "drop", "?"], {"target": 9}),
    ],
)
async def test_the_editor_gives_rules_that_work(typed, options):
    dialogs, _ = typing(*typed, "done")
    assert await edit_rules(dialogs, Rules()) == read_rules(options)


async def test_presets_come_in_groups_and_an_endless_game_is_warned_of():
    dialogs, lines = typing("presets", "pedro", "defenders", "lowest bid", "9", "done")
    rules = await edit_rules(dialogs, Rules())
    assert rules == read_rules({"preset": "pedro", "defenders_score": False, "min_bid": 9})
    assert "robs the pack:\n16. pedro: 14 points" in lines.text
    assert lines.text.count("may never end") == 1


async def test_saved_rules_are_offered_and_replaced_only_on_request():
    save_rules("ours", PRESETS["smear"])
    dialogs, lines = typing("save", "Ours", "keep", "save", "classic", "presets", "ours", "done")
    assert await edit_rules(dialogs, Rules()) == PRESETS["smear"]
    assert "classic is a preset" in lines.text
    await edit_rules(typing("save", "ours", "replace", "done")[0], Rules())
    assert load_rules("ours") == Rules()


async def test_the_end_of_input_leaves_every_menu():
    with pytest.raises(NoAnswerError):
        await edit_rules(typing("players", "5", "points")[0], Rules())
