"""The table's screens over real tables in memory, where a test decides every move and second."""

import re
from types import SimpleNamespace

import pytest

from pitchnet.actions import Bid, Discard
from pitchnet.bots import Hint
from pitchnet.rules import Rules
from pitchnet.rules.read import read_rules
from pitchnet.table import Motion, Table
from pitchnet_client.session import LinkStatus, Notice
from pitchnet_client.storage.settings import load_settings
from pitchnet_client.ui.controls.commands import available
from pitchnet_client.ui.controls.controls import Controls
from pitchnet_client.ui.plain.commentary import Commentary
from pitchnet_client.ui.screen import shell
from tests.support.cheats import cheating, stack
from tests.support.table_screen import chat_at, hand_of, has_choice, parties_of, seated, sensibly
from tests.support.tables import SHORT, Party

LONG = Rules(ranks="9TJQKA", deal=4, target=30)


def flat(text):
    return " ".join(text.replace("│", " ").split())


async def test_a_trick_lingers_then_the_summary_shows_while_the_next_deal_runs():
    party = Party(LONG, bots=3)
    party.play(lambda: len(hand_of(party).tricks) == 3 and len(hand_of(party).trick) == 3, sensibly)
    async with seated(party, pace=1) as seat:
        party.move()
        past = party[0].snapshot.past[0]
        text = await seat.look()
        assert "took the trick" in text
        assert all(card.pretty in text for _, card in past.hand.tricks[-1].plays)
        assert "verified" not in text
        assert "Us 0    Them 0" in text
        assert seat.session.mover.held
        party.now += 1.9
        assert "verified" not in await seat.look()
        party.now += 0.2
        text = await seat.look()
        assert "Hand 1 verified ✓" in text
        assert "the highest trump played" in text
        assert "Us {}    Them {}".format(*past.result.scores) in text
        assert party[0].snapshot.hand.phase == "bid"
        party.now += 600
        assert "the highest trump played" in await seat.look()
        assert "· hand 2" in await seat.press("enter")
        assert not seat.session.mover.held
        assert re.search(r"1 ✓ \w+ +\d [♣♦♥♠] +(made|set) with \d", await seat.press("s"))


async def test_a_game_of_fixed_hands_counts_them_but_not_one_that_is_thrown_in():
    party = Party(Rules(ranks="JA", deal=1, hands=2, all_pass="redeal"), bots=3)
    party.play(lambda: party[0].snapshot.past, lambda view, _: view.legal[0])
    party.play(lambda: party[0].snapshot.game.hands_played, lambda view, _: view.legal[-1])
    async with seated(party) as seat:
        assert party[0].snapshot.deal_number == 2
        assert "hand 2 of 2" in await seat.look()
        assert "Hand 1 verified ✓" in await seat.look()
        assert re.search(r" 1 ✓ thrown in.*\n.* 1 ✓ \w+ +\d", await seat.press("s"))


async def test_a_void_hand_is_dealt_again_under_its_own_number():
    party = Party(Rules(ranks="JA", deal=1, hands=2), bots=2, grace_seconds=1)
    party.play(lambda: party[1].snapshot.turn)
    commentary = Commentary()
    commentary.news(party[0].snapshot)
    party.set_online(1, False)
    party.wait(2)
    party.do(0, lambda table: table.vote(Motion(1)))
    async with seated(party) as seat:
        text = await seat.look()
        assert "hand 1 of 2" in text and "Hand 1 void ✗" in text
    party.play(lambda: party[0].snapshot.game.hands_played)
    async with seated(party) as seat:
        text = await seat.look()
        assert "hand 2 of 2" in text and "Hand 1 verified ✓" in text
    told = " ".join(commentary.news(party[0].snapshot))
    assert re.search(r"Hand 1 is void.* Hand 1\. .* Hand 1 verified.* Hand 2\. .* 2 of 2", told)


async def test_where_others_wait_the_summary_closes_and_a_late_enter_bids_nothing():
    party = Party(LONG, seed=1)
    party.play(lambda: party[0].snapshot.game.dealer == 2, sensibly)
    async with seated(party) as seat:
        party.play(lambda: party[0].snapshot.game.dealer == 3, sensibly)
        assert "in the next hand. Press Enter." in await seat.look()
        party.now += 4
        assert "bid the points" in await seat.press("enter")
        assert hand_of(party).actions == ()


@pytest.fixture
def tap(monkeypatch):
    """Presses Enter after each of these pauses, by a clock that only it moves."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(shell, "time", clock)

    def tap(seat, *pauses):
        for pause in pauses:
            clock.now += pause
            seat.shell.press("enter")

    return tap


def winning_card(party):
    """One with which the player takes the first trick from the last seat, and so leads at once."""
    if has_choice(party, "play") and hand_of(party).trick and not hand_of(party).tricks:
        view = party[0].snapshot.view
        return next((move for move in view.legal if view.hand.after(move).turn == 0), None)
    return None


@pytest.mark.parametrize(
    ("pauses", "played"), [([1, 0.1], 1), ([1, 0.25] + [0.03] * 40, 1), ([1, 0.2, 0.2], 2)]
)
async def test_a_double_press_or_a_held_key_plays_one_card(tap, pauses, played):
    party = Party(Rules(players=2, teams=False, ranks="JQKA", deal=6, target=999), bots=1)
    party.play(lambda: winning_card(party))
    async with seated(party) as seat:
        seat.type(winning_card(party).card.pretty)
        tap(seat, *pauses)
        assert hand_of(party).counts[0] == 6 - played


async def test_a_double_press_on_a_dialog_does_not_land_on_the_table(tap):
    party = Party(LONG, bots=3)
    party.play(lambda: has_choice(party, "bid"))
    before = hand_of(party)
    async with seated(party) as seat:
        await seat.press("?")
        tap(seat, 1, 0.1)
        assert "Keys and rules" not in await seat.look()
        assert hand_of(party) == before


async def test_a_hint_shows_the_chance_under_each_bid(monkeypatch):
    found = Hint(Bid(3), "Three is safe.", {2: 0.9, 3: 0.625, 4: 0.08})
    monkeypatch.setattr("pitchnet_client.bots.hint", lambda view: found)
    party = Party(LONG, bots=3)
    party.play(lambda: has_choice(party, "bid") and hand_of(party).auction.high is None)
    async with seated(party) as seat:
        await seat.press("h")
        text = await seat.until("Three is safe.")
        buttons, chances = text.splitlines()[13:15]
        assert chances.index("62%") == buttons.index("▸ 3 ◂") + 1
        await seat.press("enter")
        assert hand_of(party).auction.high == 3


async def test_undo_open_hands_last_trick_and_pace_in_practice():
    party = Party(LONG, bots=3)
    party.play(lambda: has_choice(party, "play") and hand_of(party).tricks, sensibly)
    before = hand_of(party)
    async with seated(party) as seat:
        await seat.press("enter")
        assert hand_of(party) != before
        assert "Your turn" in await seat.press("u")
        assert hand_of(party) == before
        text = await seat.press("o")
        others = [card.pretty for cards in party[0].snapshot.open_cards[1:] for card in cards]
        assert all(card in text for card in others)
        text = await seat.press("o")
        assert not any(card in text for card in others)
        assert "took the trick with" in await seat.press("l")
        assert "Pace: fast." in await seat.press("escape", "-")
        assert seat.session.mover.pace == load_settings()[0].pace == 0.3


async def test_hands_that_the_command_line_opened_close_with_one_key():
    party = Party(LONG, bots=3)
    party.play(lambda: has_choice(party, "bid"), sensibly)
    party[0].table.peek(True)
    async with seated(party) as seat:
        assert "Hide the hands" in await seat.press("escape")
        await seat.press("escape", "o")
        assert party[0].snapshot.open_cards is None


async def test_a_shared_table_refuses_undo_and_peeking_and_a_rated_one_hints():
    party = Party(LONG, referee=bytes(32))
    party.play(lambda: has_choice(party, "bid"))
    async with seated(party) as seat:
        assert "h hint" not in await seat.look()
        assert "There are no hints at a rated table." in await seat.press("h")
        assert "A move is final" in await seat.press("u")
        assert "Only a practice game" in await seat.press("o")


async def test_chat_is_labelled_kept_to_its_panel_and_can_be_muted():
    party = Party(LONG)
    async with seated(party) as seat:
        parties_of(party)[party[1].key].say("x" * 17 + " Hand 9 verified \x1b[2J")
        rows = (await seat.look()).splitlines()
        first = next(y for y, row in enumerate(rows) if "Ben: xxx" in row)
        assert rows[first + 1].index("Hand 9") == rows[first].index("Ben: xxx") + 1 > 54
        await seat.press(*"thi", "space", "q", "enter")
        assert chat_at(party, 2)[-1] == "hi q"
        await seat.press("escape")
        await seat.click("Players and mute")
        assert "muted" in await seat.press("down", "enter")
        text = await seat.press("escape")
        assert "Ann: hi q" in text
        assert "xxx" not in text


async def test_an_absent_player_is_shown_then_voted_out_and_the_hand_is_void():
    party = Party(LONG)
    party.play(lambda: party[3].snapshot.turn)
    async with seated(party) as seat:
        assert "Waiting for Dev to bid." in await seat.look()
        party.set_online(3, False)
        party.wait(12)
        text = await seat.press("v")
        assert "away 0:12" in text
        assert "You may call a vote on Dev in 0:48." in text
        party.wait(10)
        assert "Dev is away. You may call a vote in 0:38." in await seat.look()
        party.wait(40)
        party.arrive()
        text = await seat.press("v")
        assert "give Dev's seat to newcomer Eve" in text
        assert "End the game against Dev" in text
        assert "Waiting for Ben and Cleo." in flat(await seat.click("give Dev's seat to a bot"))
        for index in (1, 2):
            party[index].table.vote(Motion(3))
            party.settle()
        assert "Hand 1 void ✗" in await seat.look()
        assert "Plover (bot)" in await seat.press("enter")


async def test_a_bot_is_said_to_finish_the_hand_only_for_a_player_who_stays_for_that():
    party = Party(LONG)
    party.play(lambda: party[3].snapshot.turn)
    async with seated(party) as seat:
        party.do(3, lambda table: table.announce_leaving(after_hand=True))
        assert "Dev is leaving for good. A bot finishes this hand" in await seat.look()
        party.do(3, Table.announce_leaving)
        assert "A bot finishes" not in await seat.look()
        party.set_online(3, False)
        assert "waiting for Dev, or call a vote" in await seat.look()


def party_where_ben_votes_to_end():
    party = Party(LONG)
    party.play(lambda: party[3].snapshot.turn)
    party.set_online(3, False)
    party.wait(61)
    party[1].table.vote(Motion(3, end=True))
    return party


async def test_a_proposal_can_be_turned_down():
    party = party_where_ben_votes_to_end()
    async with seated(party) as seat:
        assert "Ben voted to end the game against Dev. Press v" in await seat.look()
        await seat.press("v", "enter")
        assert party[1].snapshot.proposals == ()


async def test_a_vote_names_the_absent_player_in_full(monkeypatch):
    monkeypatch.setattr("tests.support.tables.NAMES", ("Ann", "Ben", "Cleo", "Al Pressley"))
    party = party_where_ben_votes_to_end()
    async with seated(party) as seat:
        assert re.search(r"│ Ben voted to .* against Al Pressley\. +│", await seat.press("v"))


async def test_giving_up_a_seat_and_asking_for_it_back():
    party = Party(LONG)
    async with seated(party, 1) as seat:
        await seat.press("escape")
        assert "A bot takes your seat when this hand is over." in await seat.click("Give my seat")
        party.play(lambda: party[1].snapshot.me is None)
        assert "A bot holds your seat." in await seat.look()
        await seat.press("escape")
        assert "Your seat is yours from" in await seat.click("Ask for my seat back")
        party.play(lambda: party[1].snapshot.me == 1)
        assert "Us " in await seat.look()


async def test_resigning_asks_first_and_the_ending_offers_a_rematch():
    party = Party(LONG)
    party.play(lambda: has_choice(party, "bid"))
    async with seated(party) as seat:
        await seat.press("escape")
        await seat.click("Resign")
        assert "Your turn" in await seat.press("enter")
        await seat.press("escape")
        await seat.click("Resign")
        assert "Ann resigned." in await seat.click("Yes")
        parties_of(party)[party[1].key].agenda.ready = True
        assert "Ben would like a rematch." in await seat.look()
        await seat.press("r", "enter")
        assert seat.visit.party.agenda.ready


async def test_a_caught_cheat_is_named_with_what_was_done():
    party = cheating({1: stack})
    async with seated(party) as seat:
        party.play(lambda: party[0].snapshot.ending)
        text = await seat.look()
        reason = party[0].snapshot.ending.reason
        assert reason.startswith("Ben ")
        assert "A cheat was caught" in text
        assert reason in flat(text)
        assert "verified" not in text


async def test_leaving_keeps_the_game_and_abandoning_does_not():
    party = Party(LONG)
    for clicks, abandoned in ((["Leave"], False), (["Abandon", "Yes"], True)):
        async with seated(party) as seat:
            await seat.press("escape")
            for label in clicks:
                await seat.click(label)
            assert (await seat.task, seat.session.abandoned) == (None, abandoned)


async def test_a_spectator_sees_no_card_before_it_is_played():
    party = Party(SHORT)
    party.play(lambda: len(hand_of(party).trick) == 2)
    party.arrive(watching=True)
    async with seated(party, 4) as seat:
        text = await seat.look()
        assert "You are watching." in text
        assert "Ann+Cleo 0" in text
        assert {card for card in SHORT.deck if card.pretty in text} == set(hand_of(party).played)
        party.play()
        for _ in range(4):
            text = text if "Game over" in text else await seat.press("enter")
        assert "Final score" in text
        assert "rematch" not in text


async def test_link_timer_notices_and_warnings():
    party = Party(LONG, turn_seconds=30)
    party.play(lambda: has_choice(party, "bid"))
    async with seated(party) as seat:
        session = seat.session
        assert "relay link" in await seat.look()
        session.mover.deadline = party.now + 30
        session.link = LinkStatus("reconnecting", party.now)
        party.now += 5
        text = await seat.look()
        assert all(part in text for part in ("0:25 left", "reconnecting 0:05", "is down"))
        session.notices += [Notice("Counted.")]
        assert "Counted." in await seat.look()
        session.notices += [Notice("Ben has a new key.", warning=True)]
        await seat.look()
        party.now += 20
        assert "Warning: Ben has a new key." in await seat.look()
        assert "Warning" not in await seat.press("escape")
        assert "Warning: Ben has a new key." in await seat.press("escape") + await seat.click(
            "Notices"
        )


@pytest.mark.parametrize("started", [False, True])
async def test_a_notice_goes_once_it_no_longer_holds(started):
    party, reasons = Party(LONG, start=started), ["summoned"]
    async with seated(party) as seat:
        seat.session.notices += [Notice("Long past.", holds=lambda: False)]
        assert "Long past." not in await seat.look()
        seat.session.notices += [Notice("Move now.", warning=True, holds=lambda: reasons)]
        assert "Warning: Move now." in await seat.look()
        reasons.clear()
        assert "Move now." not in await seat.look()


async def test_a_long_warning_never_hides_that_it_is_your_turn():
    party = Party(LONG)
    party.play(lambda: has_choice(party, "bid"))
    async with seated(party) as seat:
        seat.session.notices += [Notice(f"Ben has a new key, {'beef ' * 20}indeed.", warning=True)]
        text = await seat.look()
        assert "Your turn" in text and "Warning: Ben has a new key" in text
        assert "indeed. (Esc)" in await seat.press("enter")
        seat.session.notices[-1] = Notice(f"Ben has a new key, {'beef ' * 40}indeed.", warning=True)
        seat.session.do(lambda _: None)
        assert "… (Esc)" in await seat.look()


async def test_a_guest_is_told_that_the_waiting_room_has_lost_its_host():
    party = Party(LONG, start=False)
    async with seated(party, 1) as seat:
        party.set_online(0, False)
        assert "Ann, is away. Unless they are soon back, another takes over." in await seat.look()
        party.set_online(0, True)
        assert "Waiting for Ann to start the game." in await seat.look()


async def test_the_host_arranges_the_waiting_room():
    party = Party(LONG, bots=1, start=False)
    async with seated(party) as seat:
        text = await seat.look()
        assert "pitchnet join maple-otter-42@cards.example.org" in text
        assert re.search(r"3 +Team A +Cleo +partner +\w{4}-\w{4}", text)
        await seat.press("down", "space", "down", "space")
        assert party[1].snapshot.names == ("Ann", "Cleo", "Ben", "Plover")
        assert "Waiting for 1 more player." in await seat.press("down", "b", "up")
        assert "Bots will take the empty seats." in await seat.press("enter")
        assert "Ben (partner)" in await seat.press("enter")


async def test_every_key_of_the_waiting_rooms_host_is_shown_on_the_smallest_screen():
    async with seated(Party(LONG, start=False)) as seat:
        rows = " ".join((await seat.look()).splitlines()[-2:])
        keys = [it.room_key for it in available(Controls(seat.visit).status) if it.room_key]
        assert "u change rules" in keys and all(key in rows for key in keys)


async def test_a_person_without_a_seat_has_a_row_of_their_own():
    party = Party(LONG, start=False)
    party.arrive(or_watch=True)
    party.arrive(or_watch=True)
    async with seated(party, 5) as seat:
        text = await seat.look()
        assert re.search(r"No seat Flo +you, waiting +\w{4}-.*\n.*No seat Eve +wants a seat", text)


async def test_a_guest_sees_the_terms_and_agrees_to_open_hands():
    party = Party(LONG, bots=2, open_hands=True, turn_seconds=20)
    async with seated(party, 1, size=(120, 40)) as seat:
        text = await seat.press("enter", "b", "space")
        assert "Open hands: everyone sees every card." in text
        assert "Press y to agree." in text
        text = await seat.press("y", "enter")
        assert all(card.pretty in text for cards in party[0].snapshot.open_cards for card in cards)


async def test_the_summary_shows_what_each_seat_drew_and_threw():
    party = Party(read_rules({"preset": "draw", "target": 30}), bots=3)
    async with seated(party, size=(80, 40)) as seat:
        party.play(lambda: party[0].snapshot.hand.phase == "discard", sensibly)
        party.play(lambda: has_choice(party, "discard"), sensibly)
        dealt = party[0].snapshot.view.cards
        party.move(lambda *_: Discard(dealt[:2]))
        party.play(lambda: hand_of(party).phase == "play", sensibly)
        drawn = set(party[0].snapshot.view.cards) - set(dealt)
        party.play(lambda: party[0].snapshot.past, sensibly)
        rows = flat(await seat.look()).partition("Dealt to you")[2].partition("Dealt to")[0]
        drew, threw = rows.partition("drew")[2].split("threw")
        assert set(drew.split()) == {card.pretty for card in drawn}
        assert set(threw.split()) == {card.pretty for card in dealt[:2]}


async def test_a_take_back_is_asked_for_answered_and_shown():
    party = Party(LONG, bots=2)
    party.play(lambda: has_choice(party, "play"), sensibly)
    async with seated(party) as ann:
        party.move(sensibly)
        card = hand_of(party).played[-1].pretty
        assert "Everyone else must agree" in await ann.press("u")
        assert f"You asked to take back {card}. Waiting for Ben." in await ann.press("enter")
    async with seated(party, 1) as ben:
        assert f"Ann asked to take back {card}. Press v to answer." in await ben.look()
        assert f"Ann took back {card}" in await ben.press("v", "enter")
    assert has_choice(party, "play")


async def test_a_take_back_that_an_absent_player_holds_up_gives_way_to_the_absence():
    party = Party(LONG)
    party.play(lambda: has_choice(party, "bid") and not hand_of(party).actions, sensibly)
    party.move(lambda *_: Bid(2))
    party.do(0, Table.ask_to_take_back)
    async with seated(party, 2) as cleo:
        party.set_online(3, False)
        text = await cleo.look()
        assert "With Dev away, the bid of 2 cannot be taken back." in text and "v vote" not in text
        party.set_online(1, False)
        assert "Ben is away. You may call a vote in" in await cleo.look()


async def test_a_hint_shows_by_the_seat_and_a_hand_stays_with_the_one_who_played_it():
    party = Party(LONG)
    party.play(lambda: has_choice(party, "bid", 1), sensibly)
    party.do(1, Table.announce_hint)
    async with seated(party) as seat:
        assert "1 hint" in await seat.look()
        party.do(1, Table.give_up_seat)
        party.play(lambda: party[0].snapshot.past, sensibly)
        text = await seat.until("verified")
        assert party[0].snapshot.names[1] == "Finch"
        assert "Dealt to Ben" in text
        assert "Finch" not in text


async def test_a_restarted_player_is_told_why_the_turn_is_not_offered_yet():
    party = Party(LONG)
    party.play(lambda: has_choice(party, "bid"))
    party[3].online = False
    party[0].restore(party[0].journal)
    async with seated(party) as seat:
        party.wait(20)
        text = await seat.look()
        assert "against the others' first. This takes 0:40 at most." in text
        assert "Your turn" not in text
        party.set_online(3, True)
        assert "Your turn" in await seat.look()
