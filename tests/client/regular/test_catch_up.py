"""The members of a regular table fetch each other's records, and agree on the tally."""

import asyncio
import shutil
import threading

from msgspec.structs import replace

from pitchnet_client.history import reading
from pitchnet_client.regular import transfer
from tests.support.clients import eventually
from tests.support.lobby import PATIENCE_SECONDS
from tests.support.plain import Transcribed
from tests.support.regular import (
    DUEL,
    come_in_turn,
    found,
    key_of,
    meet,
    meet_for_a_game,
    one_game,
    tally,
)


async def test_a_record_that_does_not_verify_is_not_counted(friends, lobby, monkeypatch, caplog):
    ann, ben, cleo = players = [friends.player() for _ in range(3)]
    found(players, lobby)
    await meet_for_a_game(friends, [ann, ben])
    record = ann.session.end.record_path.read_bytes()
    (forged := ann.home / "forged").write_bytes(record[:-200] + bytes(8) + record[-192:])
    monkeypatch.setattr(transfer, "record_path", lambda game: forged)
    monkeypatch.setattr("pitchnet_client.party.visit._RECORD_EXCHANGE_SECONDS", 0.1)
    await asyncio.gather(meet(ann), meet(cleo))
    await eventually(lambda: "listed a record that could not be fetched" in caplog.text)
    await one_game(friends, [ann, cleo])
    assert (tally(ann).games, tally(cleo).games) == (2, 1)


async def test_a_record_under_a_short_tag_does_not_pass_for_a_game_that_is_new(friends, lobby):
    ann, ben = players = [friends.player() for _ in range(2)]
    found(players, lobby)
    log = await meet_for_a_game(friends, players)
    record = ben.session.end.record_path.read_bytes()
    await meet(ann)
    fetcher = ann.visit.meeting.catch_up
    await eventually(lambda: fetcher.has_read_history)
    short_tag = log.table_id[:2]
    await ann.run(
        asyncio.create_task, fetcher._verify_and_save(key_of(ben), short_tag, record, None)
    )
    assert fetcher._failed_tags[key_of(ben)] == {short_tag}


async def test_a_tally_that_is_being_verified_says_so_and_gives_no_figure(
    friends, lobby, monkeypatch
):
    ann, _ = players = [friends.player() for _ in range(2)]
    found(players, lobby)
    await meet_for_a_game(friends, players)
    shutil.rmtree(ann.home / "cache")
    may_finish, verify = threading.Event(), reading._verify

    def verify_when_allowed(*args):
        may_finish.wait(PATIENCE_SECONDS)
        return verify(*args)

    monkeypatch.setattr(reading, "_verify", verify_when_allowed)
    await meet(ann)
    screen = ann.run(Transcribed().play, ann.visit)
    assert "1 game" not in await screen.hears("Counting the tally: verifying record 1 of 1.")
    may_finish.set()
    await screen.hears("Tonight, 1 game: ")


async def test_two_who_each_voted_the_other_out_agree_when_they_next_meet(friends, lobby):
    ann, ben = players = [friends.player() for _ in range(2)]
    found(players, lobby, replace(DUEL, target=3), grace_seconds=0)
    await come_in_turn(ann, ben)
    await friends.all(lambda snapshot: snapshot.view, players)
    await friends.close()
    records = {}
    for player in players:
        await player.resume_and_vote_the_other_out()
        records[player.session.end.record_path] = player.session.end.record_path.read_bytes()
        await player.leave()
    assert tally(ann) != tally(ben)
    await come_in_turn(*players, auto_start=False)
    screens = [player.run(Transcribed().play, player.visit) for player in players]
    await eventually(lambda: any("ended in two ways" in screen.text for screen in screens))
    await eventually(lambda: ann.visit.meeting.games == ben.visit.meeting.games)
    assert tally(ann) == tally(ben) and tally(ann).games == 1
    assert records == {path: path.read_bytes() for path in records}
