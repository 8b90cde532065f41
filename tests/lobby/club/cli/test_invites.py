"""Inviting members: several at once, from a spreadsheet, and under names in any script."""

import csv

import pytest

from pitchnet.wire.hall import Browse, Listing
from tests.support.lobby import refusal_of, visit

NAMES = ["Ann Lee", "José Ruiz"]


def rows(output):
    return list(csv.DictReader(output.splitlines()))


async def test_each_code_admits_its_member_under_the_invited_name(serve, command, data):
    invited = rows(command("members", "invite", *NAMES, "--hosts", "cards.example.org"))
    assert [row["name"] for row in invited] == NAMES
    club = await serve(data=data, membership="invitation")
    for row in invited:
        assert row["command"] == f"pitchnet --lobby cards.example.org --member-code {row['code']}"
        member = await visit(club.url, f"user {row['code']}", member_code=row["code"])
        assert member.greeting.member == row["name"]
    await member.send(Browse())
    assert [person.name for person in (await member.expect(Listing)).online] == NAMES


async def test_a_second_run_prints_a_working_line_for_all_who_have_not_joined(
    serve, command, data, tmp_path
):
    def codes(*names):
        (sheet := tmp_path / "members.csv").write_text("\n".join(["Spieler", *names]), "utf-8")
        invited = rows(command("members", "invite", "--from", sheet, "--column", "spieler"))
        return {row["name"]: row["code"] for row in invited}

    first = codes("Ann", "Ben", "Cleo")
    club = await serve(data=data, membership="invitation")
    await visit(club.url, "Ann", member_code=first["Ann"])
    second = codes("Ann", "Ben", "Cleo", "Dev")
    assert [*second] == ["Ben", "Cleo", "Dev"]
    for name, printed in ("Ben", first), ("Cleo", second), ("Dev", second):
        assert (await visit(club.url, name, member_code=printed[name])).greeting.member == name
    unused = visit(club.url, "Mal", member_code=second["Ben"])
    assert (await refusal_of(unused)).reason == "not-a-member"


@pytest.mark.parametrize("name", ["علی\u200cرضا", "Ann 👩\u200d👩\u200d👧", "Ben ❤\ufe0f"])
def test_a_name_with_joiners_is_taken_and_found_again(command, name):
    command("members", "invite", name)
    assert command("members", "ban", name).endswith("is banned.")


@pytest.mark.parametrize("verb", ["invite", "ban", "unban", "rekey", "remove", "organiser"])
def test_a_name_that_is_not_utf8_gets_a_sentence(command, verb):
    command("members", "invite", "Jos")
    assert "not UTF-8" in command("members", verb, "Jos\udce9", status=1)
