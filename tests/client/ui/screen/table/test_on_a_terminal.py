"""The real program at the table, on pseudo-terminals."""

import re
import select
import signal
import time
from contextlib import ExitStack

import pytest

from tests.support.lobby import LobbyProcess
from tests.support.seeded import SEEDED
from tests.support.terminal import Terminal

QUICK = ("--level", "easy", "--pace", "instant")
OFF_THE_LAN = ("--bind", "127.0.0.1", "--no-discovery")
ASKED = re.compile(r"Enter (pass|bid|name|discard|play|go on|leave)")
WON_TRICK = re.compile(r"^ You took the trick.*^ Enter go on", re.M | re.S)
CARD = re.compile(r"[│┃]((?:10|[2-9JQKA])[♣♦♥♠])")


def practice(home, *args, **options):
    command = (*SEEDED, "play", "--name", "Ann", *QUICK, *args)
    return Terminal(*command, module=None, home=home, **options)


def asked(terminal):
    """What Enter would do, once the program wants a key. A won trick is left to go by itself."""

    def question(text):
        return not WON_TRICK.search(text) and ASKED.search(text)

    return terminal.wait_until(question, "a question")[1]


def answer(terminal, *keys):
    before = terminal.text
    terminal.press(*keys)
    terminal.wait_until(lambda text: text != before, "the move")


def accept_selection(terminal, what):
    if what == "play":  # Enter alone is ignored just after a trick has gone.
        answer(terminal, "right")
    answer(terminal, "enter")


def play_until(terminal, wanted):
    while not wanted(what := asked(terminal)):
        accept_selection(terminal, what)


def own_cards(terminal):
    """Left to right, at 80 by 24."""
    rows = [row[:54] for row in terminal.lines[14:19]]
    return [card for _, card in sorted((m.start(), m[1]) for r in rows for m in CARD.finditer(r))]


@pytest.mark.parametrize(
    ("preset", "size", "seats"),
    [("family", (80, 24), 4), ("six-player", (80, 24), 6), ("six-player", (120, 40), 6)],
)
def test_a_hand_from_the_bid_to_the_summary(home, preset, size, seats):
    with practice(home, "--rules", preset, "--rule", "target=99", size=size) as terminal:
        asked(terminal)
        assert terminal.screen.title == "Your turn - pitchnet"
        assert terminal.screen.bells == 1
        assert terminal.text.count("bot)") == seats - 1
        assert ("╭───────╮" in terminal.text) == (size == (120, 40))
        play_until(terminal, lambda what: what == "go on")
        terminal.wait_for("Hand 1 verified ✓", "the highest trump played", "Dealt to you", "0 → ")
        terminal.press("enter")
        terminal.wait_for("· hand 2")
        terminal.press("?")
        terminal.wait_for("Keys and rules", "The rules in force")


def test_naming_trump_discarding_and_playing_by_key_name_and_mouse(home):
    rules = ("--rules", "draw", "--rule", "min_bid=5", "--rule", "steal=false")
    # If the pitcher had to lead trump, a lone trump would be led for them, with no click.
    with practice(home, *rules, "--rule", "first_lead=any", "--rule", "target=99") as terminal:
        # Nobody can top a smudge, so whoever bids it is the pitcher.
        while (what := asked(terminal)) != "name":
            if what == "pass":
                answer(terminal, "5")
            else:
                accept_selection(terminal, what)
        terminal.press("d", "enter")
        terminal.wait_for("Trump ♦ diamonds", "Keep all")
        first, *kept = own_cards(terminal)
        second = next(card for card in kept if card[0] != "Q")  # With no queen, q opens the menu.
        kept.remove(second)
        terminal.press("space")
        terminal.type(second)
        terminal.wait_for("Discard 2 cards")
        terminal.click("Discard 2 cards")
        terminal.wait_gone("Enter discard")
        asked(terminal)
        held = own_cards(terminal)
        assert len(held) == 6 and set(kept) <= set(held)
        assert not {first, second} & set(held)
        terminal.type(second)
        terminal.wait_for(f"You do not hold {second}.")
        terminal.click(held[0])
        terminal.wait_until(lambda _: held[0] not in own_cards(terminal), "the card to go")


def test_a_hint_gives_a_reason_and_readies_its_move(home):
    with practice(home) as terminal:
        asked(terminal)
        terminal.press("h")
        terminal.wait_for("Hint: ")
        terminal.press("enter")
        terminal.wait_gone("Hint: ")


def test_a_whole_game_in_ascii_without_colour_through_a_resize(home):
    env = {"LC_ALL": "C", "NO_COLOR": "1"}
    with practice(home, "--rule", "target=1", env=env) as terminal:
        asked(terminal)
        terminal.resize(60, 20)
        terminal.wait_for("too small")
        terminal.resize(120, 40)
        terminal.wait_for("+-------+")
        play_until(terminal, lambda what: what == "leave")
        terminal.wait_for("Game over", "won the game.", "Final score")
        terminal.press("r")
        terminal.wait_for("hand 1", ASKED)
        terminal.wait_gone("Game over")
        terminal.process.send_signal(signal.SIGTERM)
        assert terminal.wait_exit() == 143
        assert terminal.restored
        assert terminal.output.isascii()


def final_score(terminal):
    rows = re.findall(r"(-?\d+)  (\w+ and \w+)", terminal.text.partition("Final score")[2])
    return {side: score for score, side in rows}


def test_four_terminals_play_a_game_through_a_lobby_and_show_one_score(tmp_path):
    with LobbyProcess() as lobby, ExitStack() as stack:
        terminals = [
            stack.enter_context(
                Terminal(
                    *("join", "--lobby", lobby.url, "--name", name, "--rule", "target=3"),
                    *QUICK,
                    *OFF_THE_LAN,
                    home=tmp_path / name,
                )
            )
            for name in ("Ann", "Ben", "Cleo", "Dev")
        ]
        moves, pressed_at = 0, dict.fromkeys(terminals, 0.0)
        while not all("Final score" in terminal.text for terminal in terminals):
            select.select(terminals, [], [], 0.1)
            for terminal in terminals:
                terminal.read()
                assert terminal.process.poll() is None, terminal.text
                question, now = ASKED.search(terminal.text), time.monotonic()
                if question and question[1] != "leave" and now > pressed_at[terminal] + 0.35:
                    # Enter would also leave a game that has just ended. Space never does.
                    terminal.send(" " if question[1] == "go on" else "\r")
                    moves, pressed_at[terminal] = moves + 1, now
        scores = [final_score(terminal) for terminal in terminals]
        assert len(scores[0]) == 2
        assert max(map(int, scores[0].values())) >= 3
        assert scores == [scores[0]] * 4
        assert moves >= 8
        for terminal in terminals:
            terminal.press("q")
        for terminal in terminals:
            assert terminal.wait_exit() == 0
            assert terminal.restored
