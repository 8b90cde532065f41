"""A restore brings back the club's results, and nobody whom it has since shut out."""

import shutil
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from pitchnet_lobby.cli import main
from pitchnet_lobby.club import members
from pitchnet_lobby.club.database import open_database
from tests.support.lobby import fetch, identity_of, refusal_of, visit


@pytest.fixture
async def club(serve, data):
    return await serve(data=data, membership="invitation", ladder=True)


async def enter(club, name, code=""):
    visitor = await visit(club.url, name, member_code=code)
    await visitor.close()


async def opens(club, link):
    return (await fetch(club.url + urlsplit(link).path))[0] == 200


async def test_those_shut_out_since_the_backup_stay_out(club, command, data, tmp_path):
    for name in "Ann", "Ben", "Cleo", "Dev":
        await enter(club, name, command("members", "invite", name))
    command("members", "organiser", "Dev")
    eves_code = command("members", "invite", "Eve")
    flos_code = command("members", "invite", "Flo")
    old_link = command("page", "link")
    command("backup", tmp_path / "backup.db")

    command("members", "ban", "Ann")
    command("members", "ban", identity_of("Stranger").key.hex())
    command("members", "remove", "Ben")
    await enter(club, "Cleo's new laptop", command("members", "rekey", "Cleo"))
    command("members", "organiser", "Dev", "--remove")
    await enter(club, "Eve", eves_code)
    command("page", "revoke")
    new_link = command("page", "link")
    command("restore", tmp_path / "backup.db")

    for name in "Ann", "Stranger":
        assert (await refusal_of(enter(club, name))).reason == "banned"
    for name, code in ("Ben", ""), ("Cleo", ""), ("Thief", eves_code):
        assert (await refusal_of(enter(club, name, code))).reason == "not-a-member"
    for name, code in ("Cleo's new laptop", ""), ("Dev", ""), ("Eve", ""), ("Flo", flos_code):
        await enter(club, name, code)
    with closing(open_database(Path(data))) as db:
        assert members.by_key(db, identity_of("Cleo's new laptop").key).name == "Cleo"
        assert db.execute("SELECT * FROM organisers").fetchall() == []
    assert not await opens(club, old_link)
    assert await opens(club, new_link)


def test_a_club_that_moves_to_a_new_machine_keeps_its_link(command, data, tmp_path):
    link = command("page", "link")
    command("backup", tmp_path / "backup.db")
    shutil.rmtree(data)
    command("members", "list")
    command("restore", tmp_path / "backup.db")
    assert command("page", "link") == link


def test_after_damage_nobody_knows_whether_the_link_was_revoked(command, data, tmp_path):
    link = command("page", "link")
    command("backup", tmp_path / "backup.db")
    Path(data, "club.db").write_bytes(b"ruined" * 1000)
    command("restore", tmp_path / "backup.db")
    assert command("page", "link") != link


async def test_a_plain_copy_of_a_running_clubs_file_has_everything(club, command, data, tmp_path):
    await enter(club, "Ann", command("members", "invite", "Ann"))
    copy = shutil.copy(Path(data, "club.db"), tmp_path / "copy.db")
    elsewhere = ["--data", str(tmp_path / "elsewhere")]
    assert main(["restore", str(copy), *elsewhere]) == 0
    assert main(["members", "ban", "Ann", *elsewhere]) == 0


def test_a_backup_goes_to_a_path_that_has_no_usable_uri(command, tmp_path, monkeypatch):
    # This is what Windows makes of \\nas\club, and SQLite refuses it.
    monkeypatch.setattr(Path, "as_uri", lambda path: f"file://nas/club/{path.name}")
    command("members", "invite", "Ann")
    command("backup", tmp_path / "100% #1.db")
    command("restore", tmp_path / "100% #1.db")
    assert command("members").startswith("Ann")
