"""Plain mode against bots: in the test's event loop, and as a real process on pipes."""

import asyncio
import re
import subprocess
import sys

import pytest

from pitchnet.rules import PRESETS, Rules
from pitchnet.rules.read import read_rules
from pitchnet_client import bots
from pitchnet_client.runtime.errors import InputError
from pitchnet_client.session import unfinished_games
from pitchnet_client.storage.settings import load_settings
from pitchnet_client.ui.controls.status import Status
from pitchnet_client.ui.plain.lines import MAX_IDLE_LINES, MAX_LINE_BYTES, Keyboard
from tests.support.clients import QUICK, practising
from tests.support.plain import Transcribed
from tests.support.seeded import SEEDED
from tests.support.terminal import Terminal

pytestmark = pytest.mark.usefixtures("quick_hints", "seeded")
ALWAYS_A_CHOICE = Rules(min_bid=1, steal=True, target=100)
"""Bots stop short of the top bid, so the player's first turn is a choice of bids."""
CARD = r"(?:10|[2-9JQKA])[♣♦♥♠]"


def practice(rules=QUICK):
    return practising(rules)


async def reach_a_card(lines, session):
    """Play on until the player has a choice of cards."""
    await lines.hears("Your turn: ")
    while session.snapshot.turn.view.hand.phase != "play":
        await lines.answers("auto", "Your turn: ")
    return session.snapshot.turn.view


@pytest.mark.parametrize(
    "preset",
    ["family", "draw", "ten-point", "six-player", "cutthroat", "kitty", "call-partner", "pidro"],
)
async def test_a_piped_game_tells_every_move_once_and_reads_one_line_a_choice(preset):
    rules = read_rules({"preset": preset, "target": 3, "win": "bidder-first"})
    async with practice(rules) as visit:
        session = visit.session
        lines = Transcribed("auto\n" * 1000).play(visit)
        await lines.game
    past = session.snapshot.past
    played = [card.pretty for hand in past for card in hand.hand.played]
    assert re.findall(rf"^\w+ (?:led|played) ({CARD}|[HL]J)", lines.text, re.M) == played
    assert lines.text.count(" verified: ") == len(past)
    assert lines.reads == lines.text.count("Your turn: ")
    assert re.search(r"Game over\. Score: .*\n.* won the game\.\n$", lines.text)


async def test_a_game_of_fixed_hands_with_a_called_partner_says_where_it_stands():
    options = {"teams": False, "trump": "named", "partner": "called", "hands": 6}
    async with practice(read_rules({"ranks": "JQKA", "deal": 4} | options)) as visit:
        session = visit.session
        lines = Transcribed("auto\n" * 1000).play(visit)
        await lines.game
    hands = [past.hand for past in session.snapshot.past]
    assert re.findall(r"This is hand (\d) of 6", lines.text) == list("123456")
    assert lines.text.count("are partners, through") == sum(h.partner is not None for h in hands)
    assert lines.text.count("You hold the called card") == sum(h.partner == 0 for h in hands)
    assert lines.text.count("Your turn: call a trump") == sum(h.pitcher == 0 for h in hands)


async def test_a_wrong_move_is_explained_and_asked_again():
    async with practice(ALWAYS_A_CHOICE) as visit:
        session = visit.session
        lines = Transcribed().play(visit)
        view = await reach_a_card(lines, session)
        missing = next(card for card in view.rules.deck if card not in view.cards)
        for typed, reason in {
            f"play {missing}": f"You do not hold {missing.pretty}.",
            "bid 3": "It is time to play a card.",
            "play zz": "'zz' is not a card.",
            "hnit": "Did you mean hint?",
            "\x1b[2J": "is not a move or a command",
        }.items():
            assert reason in await lines.answers(typed, "Your turn: ")
        assert session.snapshot.turn.view == view and "\x1b" not in lines.text
        card = view.legal[-1].card
        told = await lines.answers(card.pretty.lower(), card.pretty)
        assert told in (f"You led {card.pretty}", f"You played {card.pretty}")
        lines.type("quit")
        await lines.game
    assert len(unfinished_games()) == 1


async def test_auto_makes_the_hinted_move_and_undo_takes_it_back():
    async with practice(ALWAYS_A_CHOICE) as visit:
        session = visit.session
        lines = Transcribed().play(visit)
        view = await reach_a_card(lines, session)
        hinted = re.search(rf"Hint: play ({CARD})\. \w", await lines.answers("hint", "Your turn"))
        assert re.match(f"You (led|played) {hinted[1]}", await lines.answers("auto", "Your turn"))
        if session.snapshot.can_undo:
            await lines.answers("undo", "Taken back.")
            assert session.snapshot.turn.view == view
        else:
            await lines.answers("undo", "There is no move to undo.")
        lines.game.cancel()


async def test_where_hints_are_barred_auto_does_not_ask_the_expert(monkeypatch):
    monkeypatch.setattr(Status, "allows_hints", False)
    monkeypatch.delattr(bots, "hint")
    async with practice() as visit:
        session = visit.session
        await (lines := Transcribed("hint\n" + "auto\n" * 999).play(visit)).game
    assert "There are no hints at this table." in lines.text and session.snapshot.ending
    assert "(Type auto or help at any turn.)" in lines.text


async def test_the_questions_are_answered_and_change_nothing():
    async with practice(ALWAYS_A_CHOICE) as visit:
        session = visit.session
        lines = Transcribed().play(visit)
        await lines.hears("Your turn: ")
        await lines.answers("last", "No trick has been played yet.")
        while not (session.snapshot.past and session.snapshot.hand.tricks):
            await lines.answers("auto", "Your turn: ")
        before = session.snapshot
        for word, answer in {
            "cards": "Your cards: .*\n.* Trump is ",
            "last": "Last trick: .*you .* took the trick with",
            "points": r"High: .*\n  Low: .*\n  Jack: .*\n  Game: .* \d+ pips",
            "score": r"Hand 1: .* bid \d.*\n(.*\n)*Score: .* The game is to 100\.",
            "deal": rf"dealt so:\n(  \w+:( {CARD}){{6}}\n){{4}}",
            "keys": r"Ann's fingerprint is \w{4}-",
            "rules": "Bidding",
            "who": r"Seat 1: Ann \(you, partner of seat 3\)(.*\n)+You are playing offline",
            "?": "undo: take back",
        }.items():
            assert re.search(answer, await lines.answers(word, "Your turn: ")), word
        assert session.snapshot == before
        hands = await lines.answers("open", "Your turn: ")
        assert len(re.findall(CARD, hands.partition("Your turn")[0])) == sum(before.hand.counts)
        await lines.answers("open", "hidden again")
        await lines.answers("pace slow", "Pace: slow.")
        assert session.mover.pace == load_settings()[0].pace == 1.5
        lines.game.cancel()


async def test_what_is_final_is_confirmed_and_a_rematch_can_follow():
    async with practice(ALWAYS_A_CHOICE) as visit:
        session = visit.session
        lines = Transcribed().play(visit, confirm=True)
        view = await reach_a_card(lines, session)
        await lines.answers(str(view.legal[0]), "Type yes or no.")
        await lines.answers("no", "Your turn: ")
        assert session.snapshot.turn.view == view
        await lines.answers("rematch", "A rematch comes after this game.")
        await lines.answers("resign", "Type yes or no.")
        await lines.answers("yes", "Ann resigned.")
        await lines.hears("Type rematch")
        await lines.answers("rematch", "Your turn: ")
        assert visit.session is not session and not visit.session.snapshot.ending
        lines.game.cancel()


async def test_autoplay_needs_no_more_input_and_abandoning_keeps_a_record():
    async with practice() as visit:
        session = visit.session
        await Transcribed("autoplay\n").play(visit).game
        assert session.snapshot.ending
    async with practice(ALWAYS_A_CHOICE) as visit:
        session = visit.session
        await Transcribed("abandon\n").play(visit).game
    assert session.end.record_path.exists() and not unfinished_games()


@pytest.mark.parametrize(
    ("piped", "message"), [("", "The input ended"), ("hint\n" * 9999, "led nowhere")], ids=len
)
async def test_input_that_gives_no_move_stops_and_leaves_the_game(piped, message):
    with pytest.raises(InputError, match=message):
        async with practice(PRESETS["family"]) as visit:
            await (lines := Transcribed(piped).play(visit)).game
    assert lines.reads <= MAX_IDLE_LINES + 1
    assert len(unfinished_games()) == 1


async def test_a_line_with_no_end_is_read_in_bounded_pieces():
    keyboard = Keyboard(lambda size: b"x" * size, "utf-8", attended=False)
    with pytest.raises(InputError):
        while True:
            assert len(await keyboard.line()) == MAX_LINE_BYTES


async def test_lines_as_windows_writes_them_and_a_cancelled_read_loses_nothing():
    pieces = iter([b"\xef\xbb\xbfpa", b"ss\r\n\xff\nlast", b""])
    keyboard = Keyboard(lambda _: next(pieces), "utf-8", attended=False)
    peeking = asyncio.create_task(keyboard.peek())
    await asyncio.sleep(0)
    peeking.cancel()
    assert [await keyboard.line() for _ in range(4)] == ["pass", "\ufffd", "last", None]


def test_yes_auto_plays_a_whole_game_in_ascii_and_exits(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    command = [sys.executable, *SEEDED, "play", "--rule", "target=1", "--rule", "deal=3"]
    done = subprocess.run(command, input=b"auto\n" * 100_000, capture_output=True)
    assert done.returncode == 0 and done.stdout.splitlines()[-1].endswith(b"won the game.")
    assert re.search(rb"Your cards: \w+[CDHS] ", done.stdout) and b"?" not in done.stdout


def test_the_end_of_input_is_one_sentence_and_the_game_can_be_resumed():
    flags = ["--plain", "--level", "easy"]
    play = [sys.executable, *SEEDED, "play", *flags, "--rule", "target=7"]
    left = subprocess.run(play, input="", capture_output=True, encoding="utf-8")
    assert left.returncode == 1
    assert "The input ended while it was your turn." in left.stderr
    assert "pitchnet resume" in left.stderr
    resume = [sys.executable, *SEEDED, "resume", *flags]
    back = subprocess.run(resume, input="autoplay\n", capture_output=True, encoding="utf-8")
    assert back.returncode == 0 and left.stdout.splitlines()[-1] in back.stdout
    assert back.stdout.endswith("won the game.\n")


def test_on_a_terminal_it_only_appends_rings_and_stops_cleanly(named):
    with Terminal(*SEEDED, "play", "--plain", module=None, home=named) as terminal:
        terminal.wait_for("Your turn: ")
        terminal.type("quit\n")
        assert terminal.wait_exit() == 0
        assert "\x1b" not in terminal.output and terminal.screen.bells == 1
