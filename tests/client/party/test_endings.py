"""Two players whose game ended in two ways agree on one when they next meet, at any table."""

from functools import partial

import pytest

from pitchnet.party.party import Party
from pitchnet.rules import Rules
from pitchnet.table.charter import Endings, Piece, Want
from pitchnet.wire.codec import encode
from pitchnet_client.history.reading import read_history
from pitchnet_client.history.results import GameResult
from pitchnet_client.history.tally import tag_of
from pitchnet_client.party.endings import EndingComparison
from pitchnet_client.regular import transfer
from tests.support.clients import eventually
from tests.support.regular import key_of

DUEL = Rules(players=2, teams=False, ranks="JQKA", deal=1, target=3)


def result_held_by(player):
    (result,) = player.run(read_history, key_of(player)).results.values()
    return result


@pytest.fixture
async def parted(friends, lobby):
    """Two who each voted the other out of one game. The second's ending ranks higher."""
    await friends.sit_down(lobby, DUEL, terms={"grace_seconds": 0})
    players = list(friends.seated)
    await friends.close()
    for player in players:
        await player.resume_and_vote_the_other_out()
        await player.leave()
    assert {result_held_by(player).winner for player in players} == {0, 1}
    return sorted(players, key=lambda player: result_held_by(player).precedence)


async def meet_again(friends, lobby, players):
    """Bring the players to a new table, which a third person hosts."""
    await friends.host(lobby, auto_start=False)
    for player in players:
        await player.join(friends.invite)


async def test_the_higher_ending_comes_to_count_and_no_record_is_lost(friends, lobby, parted):
    lower, higher = parted
    agreed = result_held_by(higher)
    paths = [player.session.end.record_path for player in parted]
    records = [path.read_bytes() for path in paths]
    await meet_again(friends, lobby, parted)
    await lower.until(lambda _: "ended in two ways" in lower.notices)
    assert f"{higher.name} won it." in lower.notices
    assert result_held_by(lower) == result_held_by(higher) == agreed
    assert [path.read_bytes() for path in paths] == records


@pytest.mark.parametrize("who_knows", [0, 1])
async def test_it_is_enough_that_one_ending_has_both_players(
    friends, lobby, parted, monkeypatch, who_knows
):
    lower, higher = parted
    agreed = result_held_by(higher)
    known_player = key_of(parted[1 - who_knows])
    monkeypatch.setattr(GameResult, "had_player", lambda result, key: key == known_player)
    await meet_again(friends, lobby, parted)
    await lower.until(lambda _: "ended in two ways" in lower.notices)
    assert result_held_by(lower) == agreed


async def test_a_forged_ending_changes_nothing(friends, lobby, parted, monkeypatch, caplog):
    lower, higher = parted
    before = result_held_by(lower)
    record = higher.session.end.record_path.read_bytes()
    forged = higher.home / "forged"
    forged.write_bytes(record[:-200] + bytes(8) + record[-192:])
    monkeypatch.setattr(transfer, "record_path", lambda game: forged)
    await meet_again(friends, lobby, parted)
    complaint = "offered an ending that could not be fetched"
    await eventually(lambda: caplog.text.count(complaint) == 2)
    assert result_held_by(lower) == before


async def test_someone_who_did_not_play_is_told_nothing_of_the_game(
    friends, lobby, parted, monkeypatch
):
    lower, higher = parted
    tag = tag_of(result_held_by(higher))
    received = []
    receive = EndingComparison.receive

    def note_and_receive(comparison, peer, message):
        received.append((comparison._driver.key, message))
        receive(comparison, peer, message)

    monkeypatch.setattr(EndingComparison, "receive", note_and_receive)
    await meet_again(friends, lobby, parted)
    await lower.until(lambda _: "ended in two ways" in lower.notices)
    outsider = friends[0]
    for message in (Endings(bytes(len(tag)), ask=True), Want(tag, 0)):
        data = encode(message)
        outsider.run(
            outsider.visit.call_party, partial(Party.send_private, to=key_of(higher), data=data)
        )
    # Chat follows the same path, so any answer has come by the time that the reply does.
    outsider.say("Anything?")
    await eventually(lambda: higher.chat)
    higher.say("No.")
    await eventually(lambda: len(outsider.chat) == 2)
    assert any(isinstance(message, Piece) for _, message in received)
    assert [message for key, message in received if key == key_of(outsider)] == []
