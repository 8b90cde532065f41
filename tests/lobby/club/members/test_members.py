"""Who gets into a club: member codes, removals, bans and listed keys."""

import asyncio
import time
from pathlib import Path

import pytest

from pitchnet.identity import fingerprint
from pitchnet.wire.room import Left
from pitchnet_lobby.cli import main
from tests.support.lobby import fetch, identity_of, refusal_of, visit


@pytest.fixture
async def club(serve, data):
    return await serve(data=data, membership="invitation", ladder=True, name="Secret Jacks")


async def reason(lobby, name, *where, **options):
    return (await refusal_of(visit(lobby.url, name, *where, **options))).reason


async def test_an_outsider_is_shown_nothing_and_relayed_nothing(club, command):
    await visit(club.url, "Ann", "oak-1", "open", command("members", "invite", "Ann"))
    places = [(), ("oak-1",), ("oak-1", "return"), ("elm-2",), ("elm-2", "open")]
    (refused,) = {await refusal_of(visit(club.url, "Ann!", *where)) for where in places}
    assert (refused.reason, refused.retry) == ("not-a-member", False)
    assert identity_of("Ann!").key.hex() in refused.message
    status, _, page = await fetch(club.url)
    assert status == 403 and "Ann" not in page
    assert (await fetch(f"{club.url}/season-1.csv"))[0] == 404


async def test_a_code_from_before_the_first_start_admits_one_key_once(serve, command, data):
    code = command("members", "invite", "Ann")
    assert "invited until" in command("members", "list")
    assert code.encode() not in b"".join(path.read_bytes() for path in Path(data).iterdir())
    club = await serve(data=data, membership="invitation")
    typed = code.upper().replace("-", " ")
    await asyncio.gather(
        visit(club.url, "Ann", member_code=typed), visit(club.url, "Ann", "oak-1", "open", typed)
    )
    await visit(club.url, "Ann")
    await visit(club.url, "Ann", member_code=code)
    assert await reason(club, "Ben", member_code=code) == "not-a-member"
    assert command("members").split() == ["Ann", "member", identity_of("Ann").key.hex()]
    assert "already a member" in command("members", "invite", "ann", status=1)


@pytest.mark.parametrize(
    ("flags", "address"),
    [
        ("--bind 192.168.1.5", "192.168.1.5:7424"),
        ("--hosts pi.local --port 80", "pi.local:80"),
        ("--hosts example.org --path pitch", "example.org/pitch"),
        ("--hosts example.org --tls-certificate a.pem", "wss://example.org:7424"),
        ("--hosts example.org --tls-certificate a.pem --port 443", "example.org"),
    ],
)
def test_a_code_comes_with_the_address_that_players_dial(data, capsys, flags, address):
    assert main(["members", "invite", "Ann", "--data", data, *flags.split()]) == 0
    assert f"pitchnet --lobby {address} --member-code" in capsys.readouterr().err


async def test_two_keys_racing_for_one_code(club, command):
    code = command("members", "invite", "Ann")
    tries = (visit(club.url, name, member_code=code) for name in "ABCD")
    outcomes = await asyncio.gather(*tries, return_exceptions=True)
    assert sum(not isinstance(outcome, Exception) for outcome in outcomes) == 1


async def test_a_code_expires(club, command, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda now=time.time: now() - 15 * 86_400)
        code = command("members", "invite", "Ann")
    assert await reason(club, "Ann", member_code=code) == "not-a-member"
    assert command("members").split() == ["Ann", "expired"]


async def test_guessing_codes_is_limited_and_members_do_not_notice(serve, command, data):
    club = await serve(data=data, membership="invitation", wrong_invites_per_minute=2)
    await visit(club.url, "Ann", member_code=command("members", "invite", "Ann"))
    reasons = [await reason(club, "Ben", member_code=f"guess {n}") for n in range(4)]
    assert (reasons[0], reasons[-1]) == ("not-a-member", "limit")
    await visit(club.url, "Ann", member_code="an old code")


@pytest.mark.parametrize(
    ("verb", "told"), [("ban", "banned"), ("remove", "not-a-member"), ("rekey", "not-a-member")]
)
async def test_a_command_puts_a_member_out_while_the_lobby_runs(club, command, verb, told):
    ann, ben = [
        await visit(club.url, name, "oak-1", "return", command("members", "invite", name))
        for name in ("Ann", "Ben")
    ]
    command("members", verb, "ben")
    assert (await refusal_of(ben)).reason == told
    assert await ann.expect(Left) == Left(ben.key)
    assert await reason(club, "Ben") == told


async def test_a_banned_key_cannot_use_a_code_until_the_ban_is_lifted(club, command):
    await visit(club.url, "Ben", member_code=command("members", "invite", "Ben"))
    command("members", "ban", fingerprint(identity_of("Ben").key))
    other = command("members", "invite", "Cleo")
    assert await reason(club, "Ben", member_code=other) == "banned"
    assert "is banned" in command("members", "rekey", "Ben", status=1)
    command("members", "unban", "Ben")
    await visit(club.url, "Ben", member_code=command("members", "invite", "Ben"))
    await visit(club.url, "Cleo", member_code=other)


async def test_a_stranger_can_be_banned_from_an_open_lobby(serve, command, data):
    command("members", "ban", identity_of("Troll").key.hex())
    lobby = await serve(data=data)
    assert await reason(lobby, "Troll") == "banned"
    await visit(lobby.url, "Ann")


async def test_members_listed_in_the_settings_need_no_database(serve):
    club = await serve(membership="invitation", members=(f"{identity_of('Ann').key.hex()} Ann",))
    await visit(club.url, "Ann")
    assert await reason(club, "Ben", member_code="any") == "not-a-member"


def test_a_listed_member_is_removed_in_the_settings(command):
    listed = ("--membership", "invitation", "--members", f"{'ab' * 32} Ann")
    assert command("members", *listed).split()[:2] == ["Ann", "listed"]
    assert "Delete the line" in command("members", "remove", "Ann", *listed, status=1)


def test_a_wrong_name_gets_a_sentence(command):
    command("members", "invite", "Robert'; DROP x; --")
    command("members", "invite", "Cleo")
    assert "Did you mean Cleo?" in command("members", "ban", "Clea", status=1)
    assert "cannot be a name" in command("members", "invite", "Ann (admin)", status=1)
    assert "Robert'; DROP x; --" in command("members")
