"""The journal survives torn writes, refuses real damage, and lets a game resume."""

import errno
import os
import stat

import pytest
from msgspec.structs import replace

from pitchnet.wire.codec import encode
from pitchnet_client.cli import main
from pitchnet_client.party.requests import Practice
from pitchnet_client.session.plan import decode_plan
from pitchnet_client.storage.home import journal_path
from pitchnet_client.storage.journal import Journal, JournalError, read_journal
from tests.support.clients import QUICK, Player, Process

pytestmark = pytest.mark.usefixtures("seeded")


@pytest.fixture
def path():
    """Two synced notes, and then two that are not."""
    journal = Journal(journal_path("maple-otter-42"))
    journal.create(b"plan")
    journal.append([b"seed", b"entry"], durable=True)
    journal.append([b"theirs", b"theirs too"], durable=False)
    journal.close()
    return journal.path


def test_a_tail_torn_at_any_byte_is_cut_off_before_appending(path):
    whole, notes = path.read_bytes(), read_journal(path).notes
    for length in range(whole.index(b"plan") + 4, len(whole) + 1):
        for litter in (b"", bytes(9), b"\xff" * 9):
            path.write_bytes(whole[:length] + litter)
            journal = Journal(path)
            kept = journal.reopen().notes
            journal.append([b"next"], durable=False)
            journal.close()
            assert kept == notes[: len(kept)] and read_journal(path).notes == [*kept, b"next"]
            assert len(kept) >= 2 or length < whole.index(b"entry") + 5


def test_a_hole_in_what_was_never_synced_is_a_torn_tail(path):
    path.write_bytes(path.read_bytes().replace(b"theirs", bytes(6), 1))
    assert read_journal(path).notes == [b"seed", b"entry"]


def test_damage_to_anything_that_was_synced_is_refused_and_left_alone(path):
    whole = path.read_bytes()
    for offset in range(whole.index(b"entry") + 5):
        damaged = whole[:offset] + bytes([whole[offset] ^ 0x40]) + whole[offset + 1 :]
        path.write_bytes(damaged)
        journal = Journal(path)
        with pytest.raises(JournalError, match="is damaged at byte"):
            journal.reopen()
        journal.close()
        assert path.read_bytes() == damaged


def test_a_newer_journal_is_refused_and_left_alone(path, capsys):
    path.write_bytes(newer := b"pitchnet journal 4\nwho knows")
    for words in (["resume"], ["resume", "--abandon"], ["bot", "--resume"]):
        assert main(words) == 1
        assert "has format 4, and needs a newer pitchnet" in capsys.readouterr().err
    assert path.read_bytes() == newer


def test_a_damaged_journal_is_set_aside_when_its_game_is_abandoned(path, capsys):
    path.write_bytes(damaged := path.read_bytes().replace(b"seed", b"weed"))
    assert main(["resume"]) == 1
    assert "can only be abandoned" in capsys.readouterr().err
    assert main(["resume", "--abandon"]) == 0
    assert [file.read_bytes() for file in path.parent.iterdir()] == [damaged]
    assert main(["resume"]) == 1
    assert "There is no unfinished game" in capsys.readouterr().err


async def practise(friends, **options):
    player = friends.player()
    await player.open(Practice(QUICK), player.options(**options))
    friends.seated = [player]
    await friends.reach_turn_of(player)
    return player


async def test_a_practice_game_comes_back_with_the_same_cards(friends):
    player = await practise(friends)
    turn = player.snapshot.turn
    await player.leave()
    await player.resume()
    assert player.snapshot.turn == turn and player.session.link.kind == "offline"
    await friends.finish()
    await player.leave()
    assert not player.games


async def test_a_second_client_on_one_journal_is_refused(friends):
    player = await practise(friends)
    assert player.games[0].in_use
    twin = Player(player.home, player.name)
    with pytest.raises(JournalError, match=r"already open in another window.*PITCHNET_HOME"):
        await twin.resume()
    await friends.finish()


async def test_a_journal_is_of_no_use_under_another_key(friends):
    player = await practise(friends)
    await player.leave()
    (player.home / "identity.key").unlink()
    with pytest.raises(JournalError, match="another key"):
        await player.resume()
    assert player.games


async def test_a_journal_never_names_a_program_to_run(friends, tmp_path):
    player = await practise(friends)
    await player.leave()
    path = player.games[0].path
    contents = read_journal(path)
    journal = Journal(path)
    level = f"exec:touch {tmp_path / 'ran'}"
    journal.create(encode(replace(decode_plan(contents.plan), level=level)))
    journal.append(contents.notes, durable=True)
    journal.close()
    with pytest.raises(JournalError, match="does not say how to come back"):
        await player.resume()
    assert not (tmp_path / "ran").exists()


async def test_nothing_is_sent_that_could_not_be_synced(lobby, friends, monkeypatch):
    await friends.sit_down(lobby, bots=2)
    host, guest = friends.seated
    await friends.reach_turn_of(guest)
    before = host.snapshot.hand

    def no_room(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", no_room)
        await friends.move()
    with pytest.raises(JournalError, match=r"the disk is full.*pitchnet resume"):
        await guest.leave()
    await host.until(lambda snapshot: snapshot.seats[1].away_since)
    assert host.snapshot.hand == before
    await guest.resume()
    await friends.finish()


async def test_resume_lists_and_abandons_games(friends, capsys):
    player = await practise(friends)
    await player.leave()
    code = player.games[0].code
    assert player.run(main, ["resume", "--list"]) == 0
    assert capsys.readouterr().out.startswith(code)
    abandon = Process(player.home, "resume", code, "--abandon")  # It runs a loop of its own.
    assert abandon.popen.wait() == 0
    [record] = player.home.glob("records/*.pitch")
    assert str(record) in abandon.out and not player.games


@pytest.mark.skipif(os.name != "posix", reason="modes are POSIX's")
async def test_every_file_is_private(lobby, friends):
    await friends.sit_down(lobby, bots=2)
    await friends.finish()
    files = list(friends[0].home.rglob("*"))
    assert {".key", ".journal", ".pitch", ".json"} <= {file.suffix for file in files}
    assert not [file for file in files if stat.S_IMODE(file.stat().st_mode) & 0o077]
