"""A secretary's list gives the right names, or a message that names the cause."""

import csv
import io
import sys

import pytest

from pitchnet_lobby.cli import main

NAMES = ["Ann Lee", "José Ruiz"]
FROM_A_MAC = b"Name\rJos\x8e Ortega\rPat O\xd5Brien\r"


@pytest.fixture
def invite(command, tmp_path):
    """Invites from a file with this content, and gives the names, or the message of a failure."""

    def run(content, *flags, status=0):
        sheet = tmp_path / "members.csv"
        sheet.write_bytes(content.encode() if isinstance(content, str) else content)
        output = command("members", "invite", "--from", sheet, *flags, status=status)
        if status:
            assert command("members") == ""
            return output
        return [row["name"] for row in csv.DictReader(output.splitlines())]

    return run


@pytest.mark.parametrize(
    "content",
    [
        "Ann Lee\nJosé Ruiz",
        "Members\n\nName\nAnn Lee\nJosé Ruiz\n",
        "Members\nUpdated in May\nName\nAnn Lee\nJosé Ruiz\n",
        "Email;NAME \r\na@x.org;Ann  Lee\r\n;\r\nj@x.org;José Ruiz\r\n",
        "First name\tSurname\nAnn\tLee\nJosé\tRuiz\n".encode("utf-16"),
        'sep=,\nMembers,\nName,Paid\n"Ann Lee","1,50"\nJosé Ruiz,2\nTotal,3\n'.encode("utf-8-sig"),
        "Member,Name\n17,Ann Lee\nMember,Name\n18,José Ruiz\n",
        "Your name\nAnn Lee\nJosé Ruiz\n",
        "Timestamp,What is your full name?\n1/2/27,Ann Lee\n1/3/27,José Ruiz\n",
        "Member,Player\n1041,Ann Lee\n1042,José Ruiz\n",
        "Player,Member\nP-07,Ann Lee\nP-08,José Ruiz\n",
        '"Name";"Address"\n"Ann Lee";"1 Elm St\nAmes"\n"José Ruiz";""\n',
    ],
)
def test_a_list_is_read_as_people_save_it(invite, content):
    assert invite(content) == NAMES


@pytest.mark.parametrize(
    ("content", "sentence"),
    [
        ("Ann,a@x.org\nBen,b@x.org\n", "No column is headed 'Name'"),
        ("Name,Email\nAnn,a@x.org\n,b@x.org\n", "Line 3 has no name"),
        ("Name,Email\nAnn,a@x.org\nIto, Ben,b@x.org\n", "Line 3 has more cells"),
        ("Name\nAnn\nBen\nann\n", "Line 4: ann is there twice"),
        ("Name\nAnn\nMargaret Featherstonehaugh\n", "Line 3: 'Margaret Featherstonehaugh' cannot"),
        ("Name\n", "There is no name in it"),
        (b"PK\x03\x04\x14\x00", "Save it as CSV"),
        ("Tuesday club\nAnn\nBen\n", "Line 1, 'Tuesday club', looks like a heading"),
        ("Member,Paid\n1041,yes\n1042,no\n", "Line 2: '1041' does not look like a name"),
        ("ann@x.org\nben@x.org\n", "Line 1: 'ann@x.org' does not look like a name"),
        ("Member,Player\nyes,Ann\nno,Ben\n", "could be under 'Member' or 'Player'"),
        ('Name\n"Ann\nBen\nCleo\n', "Line 2 opens a quote and does not close it"),
        ('"Ann\nBen\n', "Line 1 opens a quote"),
        ('Name,Notes\nAnn,"paid\nBen,owes\nCleo,"paid\n', "Line 2 opens a quote"),
        ('Name\n"Ann\nBen"\nCleo\n', "The name on line 2 runs over several lines"),
        (FROM_A_MAC, "2. mac-roman     José Ortega, Pat O’Brien"),
        ("Name\nJosé\n".encode("cp1252"), "--encoding"),
    ],
)
def test_a_list_with_a_fault_invites_nobody(invite, content, sentence):
    assert sentence in invite(content, status=1)


def test_a_code_page_can_be_named_and_matters_only_to_accented_names(invite):
    assert "no encoding 'klingon'" in invite(FROM_A_MAC, "--encoding", "klingon", status=1)
    assert "not in the encoding 'ascii'" in invite(FROM_A_MAC, "--encoding", "ascii", status=1)
    assert invite(FROM_A_MAC, "--encoding", "mac-roman") == ["José Ortega", "Pat O’Brien"]
    assert invite("Name\nZoë\n", "--encoding", "mac-roman") == ["Zoë"]
    assert invite("Name,Town\nAnn,Malmö\n".encode("cp1252")) == ["Ann"]


class Keyboard(io.StringIO):
    def isatty(self):
        return True


def test_at_a_terminal_the_secretary_picks_the_right_names(invite, monkeypatch):
    monkeypatch.setattr(sys, "stderr", screen := Keyboard())
    monkeypatch.setattr(sys, "stdin", Keyboard("\n9\n2\n"))
    invite(FROM_A_MAC, status=1)
    assert "1. windows-1252  JosŽ Ortega, Pat OÕBrien" in screen.getvalue()
    assert invite(FROM_A_MAC) == ["José Ortega", "Pat O’Brien"]


@pytest.mark.parametrize("words", [["members", "invite", *NAMES], ["export"], ["export", "games"]])
def test_csv_has_the_mark_that_excel_needs(words, data, capsysbinary):
    assert main([*words, "--data", data, "--bind", "127.0.0.1"]) == 0
    assert capsysbinary.readouterr().out.startswith(b"\xef\xbb\xbf")
