"""Inviting members: several at once, from a spreadsheet, and under names in any script."""

import csv

import pytest

from pitchnet.wire.hall import Browse, Listing
from pitchnet.wire.invite import parse_lobby
from pitchnet_lobby.cli import main
from pitchnet_lobby.club.member_list import read_member_list
from tests.support.lobby import visit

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


@pytest.mark.parametrize(
    "data",
    [
        "Ann Lee\nJosé Ruiz".encode(),
        "Members\n\nName\nAnn Lee\nJosé Ruiz\n".encode(),
        "Email;NAME \r\na@x.org;Ann  Lee\r\n;\r\nj@x.org;José Ruiz\r\n".encode("cp1252"),
        "First name\tSurname\nAnn\tLee\nJosé\tRuiz\n".encode("utf-16"),
        'sep=,\nMembers,\nName,Paid\n"Ann Lee","1,50"\nJosé Ruiz,2\nTotal,3\n'.encode("utf-8-sig"),
        "Member,Name\n17,Ann Lee\nMember,Name\n18,José Ruiz\n".encode(),
    ],
)
def test_a_list_is_read_as_people_save_it(data):
    assert list(read_member_list(data).values()) == NAMES


@pytest.mark.parametrize(
    ("content", "sentence"),
    [
        (b"Ann,a@x.org\nBen,b@x.org\n", "No column is headed 'Name'"),
        (b"Name,Email\nAnn,a@x.org\n,b@x.org\n", "Line 3 has no name"),
        (b"Name,Email\nAnn,a@x.org\nIto, Ben,b@x.org\n", "Line 3 has more cells"),
        (b"Name\nAnn\nBen\nann\n", "Line 4: ann is there twice"),
        (b"Name\nAnn\nMargaret Featherstonehaugh\n", "Line 3: 'Margaret Featherstonehaugh' cannot"),
        (b"Name\n", "There is no name in it"),
        (b"PK\x03\x04\x14\x00", "Save it as CSV"),
    ],
)
def test_a_list_with_a_fault_invites_nobody(command, tmp_path, content, sentence):
    (sheet := tmp_path / "members.csv").write_bytes(content)
    assert sentence in command("members", "invite", "--from", sheet, status=1)
    assert command("members") == ""


def test_a_list_that_has_grown_invites_only_the_new_names(command, tmp_path):
    sheet = tmp_path / "members.csv"
    for names, new in (("Ann\nBen", ["Ann", "Ben"]), ("Ann\nBen\nCleo", ["Cleo"])):
        sheet.write_text(f"Spieler\n{names}", "utf-8")
        invited = rows(command("members", "invite", "--from", sheet, "--column", "spieler"))
        assert [row["name"] for row in invited] == new


def test_a_lobby_with_no_name_prints_an_address_of_this_machine(data, capsys):
    assert main(["members", "invite", "Ann", "--data", data, "--port", "7500"]) == 0
    address = parse_lobby(capsys.readouterr().err.split("--lobby ")[1].split()[0])
    assert (address.port, address.secure) == (7500, False)
    assert address.host == "localhost" or address.host.count(".") == 3


@pytest.mark.parametrize("name", ["علی\u200cرضا", "Ann 👩\u200d👩\u200d👧", "Ben ❤\ufe0f"])
def test_a_name_with_joiners_is_taken_and_found_again(command, name):
    command("members", "invite", name)
    assert command("members", "ban", name).endswith("is banned.")


@pytest.mark.parametrize("verb", ["invite", "ban", "unban", "rekey", "remove", "organiser"])
def test_a_name_that_is_not_utf8_gets_a_sentence(command, verb):
    command("members", "invite", "Jos")
    assert "not UTF-8" in command("members", verb, "Jos\udce9", status=1)
