"""Backing up and restoring the club's database, also while a lobby runs."""

import os
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from pitchnet_lobby.club.database import SCHEMA_VERSION
from tests.support.club import DUEL, ladder_of, rate_duel, rated_tables, submit


@pytest.fixture
async def club(serve, data):
    return await serve(data=data, ladder=True)


async def test_backup_and_restore_while_running(club, command, data, tmp_path):
    rate_duel(data, "Ann", "Ben", 1)
    before = await ladder_of(club)
    command("backup", tmp_path / "backup.db")
    assert "already there" in command("backup", tmp_path / "backup.db", status=1)
    rate_duel(data, "Ben", "Ann", 2)
    after = await ladder_of(club)
    kept = command("restore", tmp_path / "backup.db").split()[-1].removesuffix(".")
    assert await ladder_of(club) == before != after
    command("restore", kept)
    assert await ladder_of(club) == after
    assert (await submit((await rated_tables(club.url, DUEL)).play()[0])).outcome == "rated"


def test_a_bad_backup_changes_nothing_and_a_good_one_mends_damage(command, data, tmp_path):
    rate_duel(data, "Ann", "Ben", 1)
    good, bad, standings = tmp_path / "good.db", tmp_path / "bad.db", command("export")
    command("backup", good)
    for content in (b"", b"not a database, though long enough", good.read_bytes()[:9000]):
        bad.write_bytes(content)
        assert str(bad) in command("restore", bad, status=1)
    assert command("export") == standings
    Path(data, "club.db").write_bytes(b"ruined" * 1000)
    assert "not a sound club database" in command("export", status=1)
    command("restore", good)
    assert command("export") == standings


def test_a_newer_database_is_refused_and_left_alone(command, data, tmp_path):
    command("members")
    command("backup", tmp_path / "old.db")
    path = Path(data, "club.db")
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA user_version = {SCHEMA_VERSION + 1}")
    content = path.read_bytes()
    for words in (["members"], ["check"], ["restore", tmp_path / "old.db"]):
        assert "newer pitchnet" in command(*words, status=1)
    assert path.read_bytes() == content


async def test_a_live_restore_leaves_no_second_copy(club, command, data, tmp_path):
    command("backup", tmp_path / "backup.db")
    command("restore", tmp_path / "backup.db")
    assert Path(data, "club.db-wal").stat().st_size == 0


def test_a_killed_backup_leaves_nothing_behind_for_long(command, tmp_path, monkeypatch):
    command("members", "invite", "Ann")
    (folder := tmp_path / "backups").mkdir()
    (stale := folder / "monday.db.pitchnet-partial").write_bytes(b"half a backup")
    os.utime(stale, (0, 0))
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", lambda *_: signal.raise_signal(signal.SIGTERM))
        command("backup", folder / "tuesday.db", status=130)
    assert list(folder.iterdir()) == []
