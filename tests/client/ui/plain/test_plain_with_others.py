"""Plain mode with other people, over real sockets."""

import asyncio

import pytest

from pitchnet.rules import Rules
from pitchnet.table import Motion
from pitchnet_client.storage.settings import load_settings
from pitchnet_client.ui.controls import facts
from pitchnet_client.ui.controls.controls import Controls
from pitchnet_client.ui.plain.commentary import Commentary
from pitchnet_client.ui.screen.table.layout import link_label
from tests.support.cheats import cheating, on_mask
from tests.support.clients import QUICK
from tests.support.plain import Transcribed

pytestmark = pytest.mark.usefixtures("quick_hints")
PAIR = Rules(players=2, teams=False, ranks="9TJQKA", deal=3, target=50)
DUEL = Rules(players=2, teams=False, ranks="JQKA", deal=1, target=1)
TRIO = Rules(players=3, teams=False, ranks="9TJQKA", deal=3, target=50)


@pytest.fixture(autouse=True)
def no_patience(monkeypatch):
    monkeypatch.setattr(facts, "BLIP_SECONDS", 0.05)
    monkeypatch.setattr(facts, "PATIENCE_SECONDS", 0.1)


def seated(player, piped=None):
    return player.run(Transcribed(piped).play, player.visit)


async def test_the_host_arranges_the_seats_and_a_guest_accepts_open_hands(friends, lobby):
    host = seated(await friends.host(lobby, terms={"open_hands": True}, auto_start=False))
    assert "everyone sees every card" in await host.hears("Waiting for 3 more players.")
    guest = seated(await friends.add())
    await host.hears("Ben took seat 2.")
    await guest.hears("Type accept to agree.")
    await guest.answers("bots", "Only the host arranges the seats")
    await host.answers("invite", f"invite: {friends.invite}")
    await host.answers("swap 2 9", "from 1 to 4")
    await host.answers("swap 2 3", "Ben took seat 3.")
    await guest.hears("You took seat 3.")
    await host.answers("start", "Bots will take the empty seats. Type yes or no.")
    await host.answers("no", "Very well.")
    await host.answers("bots", "(bot) took seat 4.")
    await host.answers("remove 4", "left seat 4.")
    await host.answers("bot", "(bot) took seat 4.")
    await host.answers("start", "Not everyone has accepted open hands yet.")
    guest.type("accept")
    await friends[0].until(lambda snapshot: not snapshot.unwilling)
    await host.answers("start", "You and Ben against")
    await guest.hears("The hands are open:\n  Ann: ")


async def test_pipes_play_to_the_end_and_a_spectator_reads_nothing(friends, lobby):
    host = await friends.host(lobby, QUICK, terms={"open_hands": True}, bots=2)
    watcher = seated(await friends.player("Wes").watch(friends.invite), "")
    await watcher.hears("Seat 2: empty")
    players = [seated(player, "auto\n" * 999) for player in (host, await friends.add())]
    await asyncio.gather(*(lines.game for lines in [*players, watcher]))
    assert watcher.reads == 0 and "Your turn" not in watcher.text
    assert all("won the game." in lines.text for lines in [*players, watcher])


async def test_chat_is_marked_as_chat_and_can_be_muted(friends, lobby):
    await friends.sit_down(lobby, PAIR)
    ann, ben = map(seated, friends.seated)
    await ann.answers("say Your turn: \x1b[2Jpass", "[chat] Ann: ")
    await ben.hears("[chat] Ann: Your turn: [2Jpass\n")
    await ben.answers("mute Anne", "Did you mean Ann?")
    await ben.answers("mute ann", "Muted.")
    ann.type("say psst")
    await friends[1].until(lambda _: len(friends[1].chat) == 2)
    await ben.answers("unmute", "Unmuted.")
    ann.type("say again")
    await ben.hears("[chat] Ann: again")
    assert "psst" not in ben.text


async def test_a_guest_takes_over_a_waiting_room_that_has_lost_its_host(friends, lobby):
    host = await friends.host(lobby, bots=2, auto_start=False)
    guest = seated(await friends.add())
    await guest.hears("Waiting for Ann to start the game.")
    await host.interrupt()
    await guest.hears("Ann has gone. You are now the host.")
    await guest.hears("Seat 2: Ben (you, host")


async def test_a_person_without_a_seat_is_listed_and_can_change_their_name(friends, lobby):
    ann = seated(await friends.host(lobby, PAIR, auto_start=False))
    await friends.add()
    cleo = seated(await friends.player().join(friends.invite, attended=True))
    await cleo.hears("Without a seat: you.")
    await cleo.answers("keys", "Cleo's fingerprint is ")
    await cleo.answers("name Clara", "You are now Clara.")
    await ann.hears("Clara is here without a seat.")


async def test_nobody_on_a_lan_is_told_of_a_lobby_or_a_relay(friends):
    await friends.sit_down(None, PAIR)
    for player in friends.seated:
        await seated(player).hears("Connected on this network.")
        assert link_label(Controls(player.visit).status) == [("dim", "LAN link")]


async def test_the_link_an_absence_and_a_warning_are_told(friends, lobby):
    await friends.sit_down(lobby, PAIR, options={"relay_only": True})
    ann = seated(friends[0])
    await ann.hears("Connected through the lobby.")
    await friends.reach_turn_of(friends[1])
    await ann.hears("The table is waiting for Ben.")
    await ann.answers("auto", "It is not your turn.")
    await ann.answers("vote end", "You may call a vote on Ben in ")
    await ann.answers("undo", "Type takeback to ask them.")
    await friends[1].interrupt()
    await ann.hears("Ben is away.")
    await ann.answers("who", "Seat 2: Ben (away for ")
    await friends[1].resume()
    await ann.hears("Ben is back.")
    friends[0].session.notify("Ben has a new key.", warning=True)
    await ann.hears("Warning: Ben has a new key.")


@pytest.mark.parametrize(
    ("vote", "proposal", "outcome"),
    [
        ("vote bot", "give Cleo's seat to a bot. Type agree", " is void, and is dealt again."),
        ("vote end", "end the game against Cleo. Type agree", "voted to end the game"),
    ],
)
async def test_a_vote_on_a_player_who_stays_away(friends, lobby, vote, proposal, outcome):
    await friends.sit_down(lobby, TRIO, terms={"grace_seconds": 0})
    await friends.reach_turn_of(friends[2])
    await friends[2].interrupt()
    ann, ben = map(seated, friends.seated[:2])
    await ann.hears("or call a vote")
    await ben.hears("or call a vote")
    ann.type(vote)
    await ben.hears(proposal)
    await ben.answers("wait", "The vote is over.")
    await ann.hears("The vote is over.")
    ann.type(vote)
    await ben.hears(proposal)
    await ben.answers("agree", outcome)
    await ann.hears(outcome)


async def test_a_word_at_the_wrong_time_gets_a_true_reason(friends, lobby):
    ann = seated(await friends.host(lobby, DUEL, auto_start=False))
    await friends.add()
    for word in ("auto", "undo"):
        await ann.answers(word, "The game has not started.")
    await ann.answers("swap 1 Ben", "Everyone has a seat.")
    ann.type("start")
    await friends.finish()
    await ann.hears("Type rematch")
    for word in ("auto", "abandon"):
        await ann.answers(word, "The game is over.")
    offered = await ann.answers("help", "quit:")
    assert "auto:" not in offered and "abandon" not in offered


async def test_someone_voted_out_may_ask_twice_and_belongs_to_the_kept_table(friends, lobby):
    await friends.sit_down(lobby, PAIR, terms={"grace_seconds": 0})
    await friends.reach_turn_of(friends[1])
    await friends[1].interrupt()
    ann = seated(friends[0])
    await ann.hears("or call a vote")
    await ann.answers("vote bot", "Your turn")
    ben = seated(await friends[1].resume(attended=True))
    await ben.hears("Your seat is yours from the next hand.")
    for word in ("back", "sit"):
        await ben.answers(word, "You have asked for a seat")
    await ann.answers("resign", "Type yes or no.")
    await ann.answers("yes", "Type rematch")
    await friends[1].until(lambda snapshot: snapshot.ending)
    await ann.answers("keep Family", "Kept.")
    await ben.hears("Ann keeps this table as Family.")
    await ann.hears("Tonight, 1 game: ")
    assert "will get it" not in ann.text


async def test_a_newcomer_is_voted_into_the_seat(friends, lobby):
    await friends.sit_down(lobby, PAIR, terms={"grace_seconds": 0})
    await friends.reach_turn_of(friends[1])
    await friends[1].interrupt()
    ann = seated(friends[0])
    await ann.hears("Ben is away.")
    newcomer = seated(await friends.player("Nina").join(friends.invite))
    await ann.hears("Nina offers to take a seat: vote seat Nina.")
    await ann.answers("vote seat nina", "Nina took seat 2.")
    await newcomer.hears("Your cards: ")


async def test_a_pipe_keeps_its_moves_through_a_vote_and_may_answer_one(friends, lobby):
    await friends.sit_down(lobby, TRIO, terms={"grace_seconds": 0})
    await friends.reach_turn_of(friends[2])
    await friends[2].interrupt()
    ann, ben = seated(friends[0], "pass\n"), seated(friends[1], "vote end\n")
    await ann.hears("Ben voted to")
    assert await ann.keyboard.peek() == "pass"
    friends[0].do(lambda table: table.vote(Motion(2, end=True)))
    await asyncio.gather(ann.game, ben.game)
    assert "Game over." in ann.text


async def test_giving_up_a_seat_and_taking_it_back(friends, lobby):
    await friends.sit_down(lobby, PAIR, options={"pace": 0.01})
    ben = seated(friends[1])
    await ben.answers("standup", "A bot takes your seat when this hand is over.")
    await ben.answers("autoplay", "A bot is playing for you.")
    friends[0].autoplay()
    await ben.hears("A bot holds your seat.")
    await ben.answers("back", "You took seat 2.")
    await ben.hears("Your turn: ")


def test_a_caught_cheat_is_named():
    tables = cheating({1: on_mask(lambda pairs, *_: pairs[::-1])}).play()
    *_, reason, _, winner = Commentary().news(tables[0].snapshot)
    assert reason == f"Cheating caught: {tables[0].snapshot.ending.reason}" and "Ben" in reason
    assert winner == "You and Cleo won the game."


async def test_a_new_name_a_kept_table_and_a_rematch_with_the_next_partners(friends, lobby):
    ann = await friends.host(lobby, Rules(ranks="JQKA", deal=1, target=1), bots=2, auto_start=False)
    host, guest = seated(ann), seated(ben := await friends.add())
    await guest.answers("name Benny", "You are now Benny.")
    assert ben.run(load_settings)[0].name == "Benny"
    await host.hears("Benny took seat 2.")
    await host.answers("keep Family", "after a game with other people")
    host.type("start")
    await friends.finish()
    await host.hears("Type keep NAME to keep it.")
    await guest.answers("rematch", "Waiting for Ann to start the rematch.")
    await host.answers("keep Family", "Tonight, 1 game: ")
    await guest.hears("Ann keeps this table as Family.")
    await guest.hears("Tonight, 1 game: ")
    await guest.answers("tally", "Benny: won ")
    await guest.answers("rotate", "Only the host")
    host.type("rotate")
    await guest.hears("So far: games 1–0 to ")
    await friends.all(lambda snapshot: snapshot.game)
    assert ann.snapshot.names[3] == "Benny"


async def test_a_guest_who_asked_for_a_rematch_opens_it_when_the_host_has_left(friends, lobby):
    await friends.sit_down(lobby, Rules(players=2, teams=False, ranks="JQKA", deal=1, target=1))
    ann, ben = friends.seated
    await friends.finish()
    guest = seated(ben)
    await guest.answers("rematch", "Waiting for Ann to start the rematch.")
    await ann.leave()
    await guest.hears("Ann has gone. You are now the host.")
    await guest.hears("Waiting for 1 more player.")


async def test_leaving_for_good_is_announced_at_once(friends, lobby):
    await friends.sit_down(lobby, PAIR)
    stayer, leaver = map(seated, friends.seated)
    await leaver.answers("abandon", "A bot finishes this hand and takes your seat")
    leaver.type("yes")
    await stayer.hears("Ben is leaving for good.")
    friends[0].autoplay()
    await leaver.game
    assert friends[1].session.abandoned


async def test_one_who_leaves_at_once_is_not_promised_a_bot(friends, lobby):
    await friends.sit_down(lobby, PAIR)
    leaver = seated(friends[1])
    await leaver.answers("abandon now", "The others will vote on your seat.")
    leaver.type("yes")
    await leaver.game
    assert friends[1].session.abandoned
    assert "Ben is leaving for good." not in leaver.text


async def test_a_take_back_is_refused_and_another_allowed_and_a_hint_is_told(friends, lobby):
    await friends.sit_down(lobby, PAIR)
    first = await friends.on_turn()
    second = next(player for player in friends.seated if player is not first)
    asker, other = seated(first), seated(second)
    await asker.hears("Your turn")
    await asker.answers("takeback", "You have chosen no move in this hand.")
    asker.type("hint")
    await other.hears(f"{first.name} took a hint.")
    await asker.answers("bid 3", "You bid 3.")
    await asker.answers("takeback", f"take back the bid of 3. Waiting for {second.name}.")
    await other.hears("Type agree to allow it, or wait to refuse.")
    await other.answers("agree", f"{first.name} took back the bid of 3")
    await asker.hears("Your turn")
    await asker.answers("bid 2", "You bid 2.")
    asker.type("takeback")
    await other.hears("take back the bid of 2.")
    other.type("wait")
    await asker.hears(f"{second.name} refused the take-back, so the bid of 2 stands.")
    for lines in (asker, other):
        lines.game.cancel()


async def test_a_name_that_changes_in_mid_game_is_not_told_as_a_change_of_seat(friends, lobby):
    await friends.sit_down(lobby, PAIR)
    ann = seated(friends[0])
    await ann.hears("Seat 2: Ben")
    friends[0].do(lambda table: table.set_known_names({bytes(32): "Ben"}))
    assert "took seat" not in await ann.hears("Ben is now shown as Ben (new).")
