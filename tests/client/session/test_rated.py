"""Real sessions at a club that keeps a ladder."""

import asyncio
import sys
from contextlib import closing

import pytest

from pitchnet.errors import PitchError
from pitchnet.identity import Identity
from pitchnet.table import REFEREE, Entry, Forfeit, read_record
from pitchnet.wire.codec import encode
from pitchnet.wire.hall import Evidence, Receipt
from pitchnet.wire.invite import parse_lobby
from pitchnet_client.history.reading import read_history
from pitchnet_client.party import games
from pitchnet_client.party.requests import QuickMatch
from pitchnet_lobby.club.database import open_database
from tests.support.clients import QUICK, eventually
from tests.support.lobby import LobbyProcess, identity_of
from tests.support.rules import DUEL


@pytest.fixture
def club(tmp_path, request):
    seconds = getattr(request, "param", 3600)
    flags = ("--data", tmp_path / "club", "--ladder", "--forfeit-seconds", seconds)
    with LobbyProcess(*flags) as process:
        process.address = parse_lobby(process.url)
        process.data = tmp_path / "club"
        yield process


async def test_a_rated_quick_match_is_reported_and_has_no_hints(club, friends):
    players = [friends.player() for _ in range(4)]
    await asyncio.gather(
        *(it.open(QuickMatch(club.address, QUICK, rated=True), it.options()) for it in players)
    )
    assert all(player.session.snapshot.terms.rated for player in players)
    await friends.finish(players)
    await asyncio.gather(*(player.leave() for player in players))
    notices = sorted(player.notices for player in players)
    assert notices == ["The game is rated.", *["This game is on the ladder."] * 3]
    assert not any(player.games for player in players)


async def test_another_program_never_moves_for_a_person_at_a_rated_table(club, friends):
    """This program would stop the game if it were asked for a move."""
    options = {"level": f"exec:{sys.executable} -c pass"}
    await friends.sit_down(club.address, rated=True, options=options)
    for player in friends.seated:
        player.autoplay()
    await friends.all(lambda snapshot: snapshot.past)


@pytest.mark.parametrize("club", [1], indirect=True)
async def test_a_quitter_forfeits_and_learns_of_it_on_resuming(club, friends):
    await friends.sit_down(club.address, rated=True, terms={"grace_seconds": 2})
    quitter = await friends.on_turn()
    await quitter.interrupt()
    others = [player for player in friends.seated if player is not quitter]
    await friends.all(lambda snapshot: snapshot.ending, others)
    ending = others[0].snapshot.ending
    assert (ending.kind, ending.seat) == ("forfeited", quitter.snapshot.me)
    await asyncio.gather(*(player.leave() for player in others))
    await quitter.resume()
    await quitter.until(lambda snapshot: snapshot.ending == ending)


async def test_a_slow_player_is_summoned_and_plays_on(club, friends):
    await friends.sit_down(club.address, rated=True, terms={"grace_seconds": 1})
    slow = await friends.on_turn()
    ladder = slow.session.ladder
    await eventually(lambda: ladder.summons)
    assert ladder.summons.is_mine and ladder.summons.until > slow.session.now()
    assert (await friends.finish()).state.ending.kind == "won"
    assert ladder.summons is None


async def test_a_bot_at_a_rated_table_draws_a_warning_while_it_sits(club, friends):
    await friends.host(club.address, rated=True, auto_start=False)
    session = friends[0].session
    session.call_table(lambda table: table.waiting_room.seat_bot(1))
    await eventually(lambda: session.notices)
    [notice] = session.notices
    assert notice.text == "A game with a bot is not rated." and notice.holds()
    session.call_table(lambda table: table.waiting_room.remove_bot(1))
    assert not notice.holds()


async def test_a_result_that_a_slow_lobby_answers_twice_is_announced_once(club, friends):
    await friends.sit_down(club.address, rated=True)
    log = await friends.finish()
    ann = friends[0]
    await eventually(lambda: not ann.session.ladder.reporting)
    told = ann.notices
    ann.run(ann.session.ladder._on_ruling, Receipt(log.table_id, "repeated", "It is here already."))
    assert ann.notices == told


async def test_a_result_waits_in_the_journal_while_the_lobby_is_down(club, friends):
    await friends.sit_down(club.address, rated=True)
    await eventually(lambda: {it.session.link.kind for it in friends.seated} == {"direct"})
    club.kill()
    await friends.finish()
    await friends.close()
    club.start()
    await friends[1].resume()
    await friends[1].leave()
    assert friends[1].notices == "The game is rated." and not friends[1].games


async def test_a_host_cannot_name_its_own_referee(club, friends):
    async def stay_away(*_):
        pass

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(games, "attend_referee", stay_away)
        await friends.host(club.address, terms={"referee": identity_of("Mal").key})
    guest = await friends.player().join(friends.invite)
    await eventually(lambda: guest.session.error)
    with pytest.raises(PitchError, match="names a referee other than this lobby's"):
        await guest.leave()


async def test_a_late_forfeit_never_takes_a_finished_record_away(club, friends):
    """A referee that stalled is played by a real signature, given after the game."""
    await friends.sit_down(club.address, rated=True)
    played = await friends.finish()
    with closing(open_database(club.data)) as db:
        referee = Identity(db.execute("SELECT referee_secret FROM club").fetchone()[0])
    step = played.steps[7]
    ruling = Entry.signed(
        referee, played.table_id, 7, REFEREE, step.after, Forfeit(step.authors[0])
    )
    ann = friends[0]
    ann.run(ann.session.ladder._on_ruling, Evidence(played.table_id, encode(ruling)))
    assert ann.snapshot.ending.kind == "won" and "played to the end" in ann.notices

    ann.do(lambda table: table.receive_entries([ruling]))  # As from a peer that took the forfeit.
    kinds = [
        read_record(path.read_bytes()).state.ending.kind for path in ann.home.glob("records/*")
    ]
    assert sorted(kinds) == ["forfeited", "won"]
    [game] = ann.run(read_history, ann.session.key).games
    assert (game.ending, game.scores) == ("", played.state.game.scores)


def test_a_piped_player_hears_what_the_club_made_of_the_game(club, processes):
    table = ["host", "--lobby", club.url, "--rated", *DUEL]
    ann = processes.sit("Ann", *table)
    processes.sit("Ben", "bot", ann.invite)
    assert ann.exit().out.rstrip().endswith("A game with a bot is not rated.")
