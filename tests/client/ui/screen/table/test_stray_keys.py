"""A signed move is final, so nothing but Enter or a click may make one."""

import random

import pytest

from pitchnet.actions import NameTrump, Pass, Play
from pitchnet.bots import Hint
from pitchnet.bots.easy import choose
from pitchnet.rules import Rules
from pitchnet.rules.read import read_rules
from pitchnet.table import Motion
from tests.support.table_screen import LONG, chat_at, hand_of, has_choice, seated, sensibly
from tests.support.tables import TableGroup

DRAW = read_rules({"preset": "draw", "ranks": "9TJQKA", "deal": 3, "target": 30})
ALPHABETS = (
    "abcdefghijklmnopqrstuvwxyz",
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "абвгдеёжзийклмнопрстуфхцчшщыэюяАВЕМНУ",
    "αβγδεζηθικλμνξοπρστυφχψω",
    "אבגדהוזחטיכלמנסעפצקרשת",
    "ابتثجحخدذرزسشصضطظعغ٠١٢٣",
    "こんにちは世界😀👍♠♥İßé²",
    "0123456789.,!?+-=:;'/()",
)


@pytest.fixture(autouse=True)
def easy_hints(monkeypatch):
    monkeypatch.setattr("pitchnet_client.bots.hint", lambda view: Hint(choose(view), "So.", {}))


def at_choice(phase, rules=DRAW):
    tables = TableGroup(rules)

    def ann_pitches(view, _):
        return view.legal[1 if view.seat == 0 else 0] if view.hand.phase == "bid" else choose(view)

    tables.play(lambda: has_choice(tables, phase), ann_pitches)
    assert has_choice(tables, phase)
    return tables


def with_dev_away():
    tables = TableGroup(LONG)
    tables.play(lambda: tables[3].snapshot.turn)
    tables.set_online(3, False)
    tables.wait(61)
    return tables


def asked_to_vote():
    tables = with_dev_away()
    tables[1].table.vote(Motion(3, end=True))
    tables.settle()
    return tables


def alone():
    tables = TableGroup(
        read_rules({"preset": "ten-point", "players": 2, "teams": False, "target": 999})
    )

    def is_alone():
        return has_choice(tables, "play") and len(hand_of(tables).out) == 1

    assert tables.play(is_alone, sensibly) and is_alone()
    return tables


def won_trick():
    """Tables at which Ann's next card takes the first trick, with that card."""
    tables = TableGroup(Rules(players=2, teams=False, ranks="JQKA", deal=6, target=999))

    def winner():
        if has_choice(tables, "play") and hand_of(tables).trick and not hand_of(tables).tricks:
            view = tables[0].snapshot.view
            return next((move for move in view.legal if view.hand.after(move).turn == 0), None)
        return None

    return tables.play(winner), winner()


def end_the_hand(tables):
    tables.play(lambda: tables[0].snapshot.past)


def end_the_game(tables):
    tables[0].table.resign()
    tables.play()


def all_that_is_final(seat):
    snapshot, log = seat.session.client.snapshot, seat.session.client.table.log
    wishes = (snapshot.resigning, snapshot.giving_up_seat, snapshot.unwilling)
    tables = seat.visit.party
    wishes += (
        tuple(tables.chat.lines),
        tables.agenda.ready,
        tables.roll.removed,
        tables.roll.terms,
    )
    head = log and log.head.after
    return head, snapshot.proposals, wishes, seat.session.mover.autoplay, seat.session.abandoned


SCREENS = {
    "the host's waiting room": (lambda: TableGroup(LONG, start=False), 0, None),
    "a guest's waiting room": (lambda: TableGroup(LONG, open_hands=True), 1, None),
    **{phase: (lambda p=phase: at_choice(p), 0, None) for phase in ("bid", "trump", "discard")},
    "play": (lambda: at_choice("play", LONG), 0, None),
    "call": (lambda: at_choice("call", read_rules({"preset": "call-partner"})), 0, None),
    "everyone else out": (alone, 0, None),
    "a vote is possible": (with_dev_away, 0, None),
    "a vote is open": (asked_to_vote, 0, None),
    "a summary": (lambda: TableGroup(LONG), 0, end_the_hand),
    "the end": (lambda: TableGroup(LONG), 0, end_the_game),
}
DIALOGS = [(), *"?sltfvemy", ("escape",), ("escape", "up", "up", "up", "enter", "down")]


@pytest.mark.parametrize("screen", SCREENS)
async def test_prose_with_no_enter_makes_no_move_vote_or_autoplay(screen):
    make_tables, index, then = SCREENS[screen]
    tables, rng = make_tables(), random.Random(screen)
    dialogs = DIALOGS * 4
    while dialogs:  # A letter may leave a finished game, and the player then sits down again.
        async with seated(tables, index) as seat:
            if then and not (tables[0].snapshot.past or tables[0].snapshot.ending):
                then(tables)
            await seat.look()
            before = all_that_is_final(seat)
            while dialogs and not seat.task.done():
                seat.close_dialogs()
                keys = dialogs.pop()
                tables.now += 2
                for key in keys if seat.session.snapshot.game or "enter" not in keys else ():
                    seat.shell.press(key)
                letters = rng.choice(ALPHABETS) + rng.choice(ALPHABETS)
                words = ("".join(rng.choices(letters, k=rng.randint(1, 6))) for _ in range(5))
                # Slow typing gets past the guard against sentences, so each key acts by itself.
                seat.type(" ".join(words), pause=rng.choice([0, 1.1, 1.1]))
                await seat.settle()
                assert all_that_is_final(seat) == before
            await seat.look()


@pytest.mark.parametrize(
    "typed", ["omg ", "omg\n", "ok\n", "fine\n", "hi\n", "if\n", "well\npp\n", "да\n"]
)
async def test_a_remark_with_the_chat_closed_moves_nothing_and_enter_then_does(typed):
    tables = at_choice("bid", LONG)
    async with seated(tables) as seat:
        before = all_that_is_final(seat)
        seat.type(typed)
        assert "To chat, press t first." in await seat.look()
        assert all_that_is_final(seat) == before
        await seat.press("enter")
        assert all_that_is_final(seat) != before


async def test_autoplay_takes_its_key_and_then_enter():
    async with seated(TableGroup(LONG)) as seat:
        assert "Yes: play for me" in await seat.press("f")
        assert not seat.session.mover.autoplay
        assert "A bot is playing for you. Press f to take over." in await seat.press("enter")
        await seat.press("f")
        assert not seat.session.mover.autoplay


@pytest.mark.parametrize("newline", ["\n", "\n\n"])
async def test_lines_pasted_as_keys_into_the_chat_stay_chat(newline):
    tables = at_choice("bid", LONG)
    async with seated(tables) as seat:
        before = hand_of(tables)
        seat.type(f"tone{newline}Fine, Привет{newline}and f")
        assert "Say: and f" in await seat.look()
        assert chat_at(tables, 1) == ["one", "Fine, Привет"]
        assert hand_of(tables) == before and not seat.session.mover.autoplay


async def test_a_paste_with_the_chat_closed_opens_it():
    async with seated(at_choice("bid", LONG)) as seat:
        seat.shell.paste("two\nlines")
        assert "Say: two lines" in await seat.look()


@pytest.mark.parametrize(("pace", "seconds"), [(1, 0.5), (1, 2.3), (0, 0.3), (0, 2.3)])
async def test_enter_for_a_trick_that_one_has_won_leads_no_card(pace, seconds):
    tables, winner = won_trick()
    async with seated(tables, pace=pace) as seat:
        tables[0].table.act(tables[0].snapshot.turn.token, winner)
        text = await seat.look()
        assert "Enter go on" in text and "Your turn" not in text
        tables.now += min(seconds, 2)
        await seat.look()
        tables.now += max(seconds - 2, 0)
        assert "Your turn" in await seat.press("enter")
        assert hand_of(tables).counts[0] == 5
        tables.now += 1
        await seat.press("enter")
        assert hand_of(tables).counts[0] == 4


async def test_a_card_that_is_chosen_while_the_trick_lies_there_is_led():
    tables, winner = won_trick()
    async with seated(tables, pace=1) as seat:
        tables[0].table.act(tables[0].snapshot.turn.token, winner)
        await seat.press("right", "enter")
        assert isinstance(hand_of(tables).actions[-1][1], Play) and hand_of(tables).counts[0] == 4


async def test_h_is_the_hint_while_naming_trump_too(monkeypatch):
    monkeypatch.setattr("pitchnet_client.bots.hint", lambda _: Hint(NameTrump("C"), "Long.", {}))
    tables = at_choice("trump")
    async with seated(tables) as seat:
        seat.type("3h\n")
        assert hand_of(tables).trump is None, "Enter must wait for the hint"
        await seat.until("Hint: Long.")
        await seat.press("enter")
        assert hand_of(tables).trump == "C"


async def test_a_hint_in_the_auction_says_which_call_it_advises(monkeypatch):
    monkeypatch.setattr("pitchnet_client.bots.hint", lambda _: Hint(Pass(), "Weak.", {2: 0.4}))
    async with seated(at_choice("bid", LONG)) as seat:
        seat.type("h")
        await seat.until("Hint: pass. Weak.")


@pytest.mark.parametrize("keys", ["BT", "ие", "ИЕ"])
async def test_caps_lock_and_a_russian_layout_work_the_keys(keys):
    tables = TableGroup(LONG, bots=1, start=False)
    async with seated(tables) as seat:
        assert "Say: Да" in await seat.press("4", *keys, "Д", "а")
        assert tables[0].snapshot.seats[3] is None


async def test_another_alphabet_is_told_why_its_keys_do_nothing():
    async with seated(TableGroup(LONG)) as seat:
        assert "Letter keys need a Latin keyboard layout." in await seat.press("τ")
        assert "Latin" not in await seat.press("left")


async def test_the_rest_can_be_played_out_once_everyone_else_is_out():
    tables = alone()
    async with seated(tables) as seat:
        number = tables[0].snapshot.deal_number
        assert "Everyone else is out. Press e to play out your cards." in await seat.look()
        await seat.press("e", "enter")
        turn = tables[0].snapshot.turn
        assert tables[0].snapshot.deal_number > number or turn.view.forced is not None


@pytest.mark.parametrize("typed", ["nice game", "darn", "rats", "sad"])
async def test_a_remark_at_the_end_starts_no_rematch(typed, monkeypatch):
    monkeypatch.setattr("pitchnet_client.ui.screen.table.base._PAUSE_SECONDS", 0)
    tables = TableGroup(LONG)
    end_the_game(tables)
    async with seated(tables) as seat:
        seat.type(typed)
        await seat.settle()
        assert not (seat.task.done() or seat.visit.party.agenda.ready)
        seat.close_dialogs()
        await seat.press("r")
        assert seat.visit.party.agenda.ready


async def test_a_remark_in_the_waiting_room_renames_nobody():
    tables = TableGroup(LONG, start=False)
    async with seated(tables, 1) as seat:
        seat.type("nice one\n")
        assert "To chat, press t first." in await seat.look()
        assert tables[0].snapshot.names[1] == "Ben"


@pytest.mark.parametrize(
    ("typed", "removed"), [("brb\n", 0), ("be right back", 0), ("b", 1), ("b\n", 1), ("b4b", 2)]
)
async def test_only_a_b_that_begins_no_remark_changes_a_seat(typed, removed, monkeypatch):
    monkeypatch.setattr("pitchnet_client.ui.screen.table.base._PAUSE_SECONDS", 0)
    tables = TableGroup(LONG, bots=2, start=False)
    async with seated(tables) as seat:
        await seat.press("3")
        seat.type(typed)
        await seat.settle()
        assert tables[0].snapshot.seats.count(None) == removed and not tables[0].snapshot.game


async def test_enter_straight_after_a_key_at_the_end_does_not_leave_instead():
    tables = TableGroup(LONG)
    end_the_game(tables)
    async with seated(tables) as seat:
        seat.type("r\n")
        await seat.settle()
        assert seat.visit.party.agenda.ready and not seat.task.done()
