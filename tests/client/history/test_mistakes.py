"""History's commonest mistake, and the exercises."""

import re

import pytest

from pitchnet.actions import Bid
from pitchnet.bots.protocol import read_request
from pitchnet.rules import Rules
from pitchnet.table import Motion
from pitchnet_client import bots
from pitchnet_client.history.mistakes import mistakes_by_kind
from pitchnet_client.history.reading import read_history
from pitchnet_client.history.records import save_record
from pitchnet_client.storage.automatic_moves import note_move
from pitchnet_client.storage.home import home_folder
from pitchnet_client.storage.identity import load_identity
from pitchnet_client.storage.settings import Settings
from pitchnet_client.ui.menus.history import browse_history
from pitchnet_client.ui.plain.dialogs import PlainDialogs
from tests.support.clients import practising
from tests.support.plain import Transcribed
from tests.support.tables import TableGroup

# One trick of two cards cannot hold these four points, so a bid of 4 is set in any deal.
POINTS = ("high", "jack", "ten", "off_jack")
ONE_TRICK = Rules(
    players=2, teams=False, deal=1, points=POINTS, min_bid=1, all_pass="redeal", hands=2
)


@pytest.fixture
async def overbidder(seeded):
    """A player who bid 4 on one card at every chance."""
    async with practising(ONE_TRICK) as visit:
        session = visit.session

        def choice():
            turn = session.snapshot.turn
            return turn if turn and turn.view.forced is None else None

        while not session.snapshot.ending:
            await session.until(lambda: choice() or session.snapshot.ending)
            if turn := choice():
                session.call_table(lambda table, token=turn.token: table.act(token, Bid(4)))


async def test_history_names_the_commonest_mistake_and_sets_it_as_an_exercise(overbidder):
    lines = Transcribed("m\n1\nbid 4\nback\nback\nback\n")
    await browse_history(PlainDialogs(Settings(), lines))
    for said in [
        "The idea that you missed most in your latest games: ",
        "Exercise 1 of ",
        "What is your move?",
        "Not the best:\n",
        "It was better to ",
        "In the game you chose to bid 4.",
    ]:
        await lines.hears(said)
    assert re.search(r"1\. (Don't bid more than you hold|Bid no more than you need): ", lines.text)


async def test_a_move_that_a_bot_made_for_the_player_is_not_their_mistake(overbidder):
    key = load_identity().key
    (game,) = read_history(key).games

    def count():
        (home_folder("cache") / "mistakes-2.json").unlink(missing_ok=True)
        return sum(map(len, mistakes_by_kind([game], key, lambda *_: None).values()))

    assert count() == 2
    for bid in range(2):
        note_move(game.table, (0, bid), automatic=True)
    assert count() == 1


def test_each_of_two_people_who_held_one_seat_has_only_their_own_mistakes():
    tables = TableGroup(ONE_TRICK, grace_seconds=1)

    def overbid(view, _):
        return Bid(4) if view.seat == 1 and Bid(4) in view.legal else view.legal[0]

    tables.play(lambda: tables[0].snapshot.past, overbid)
    tables.set_online(1, False)
    tables.arrive(or_watch=True)
    tables.play(choose=overbid)
    tables.do(0, lambda table: table.vote(Motion(1, newcomer=tables[0].snapshot.newcomers[0])))
    log = tables.play(choose=overbid)[0].table.log
    save_record(log, tables[0].key)
    positions = []
    for key in (tables[1].key, tables[2].key):
        (mistakes,) = mistakes_by_kind(read_history(key).games, key, lambda *_: None).values()
        positions.append([read_request(it.position.encode()).hands_played for it in mistakes])
    assert positions == [[0], [1]]


async def test_a_game_is_judged_once_and_again_if_the_cache_is_damaged(overbidder, monkeypatch):
    key, review, judged = load_identity().key, bots.review, []
    monkeypatch.setattr(bots, "review", lambda *hand: judged.append(hand) or review(*hand))

    def mistakes():
        return mistakes_by_kind(read_history(key).games, key, lambda *_: None)

    first, hands = mistakes(), len(judged)
    assert mistakes() == first and len(judged) == hands > 0
    (home_folder("cache") / "mistakes-2.json").write_text('{"x": [3]}')
    assert mistakes() == first and len(judged) == 2 * hands
