"""`pitchnet verify`. The records in tests/data are format 1 as released: never remake them."""

import json
import os
import re
import subprocess
import sys

import pytest
from msgspec.structs import replace

from pitchnet.deal.bodies import Reveal
from pitchnet.identity import Identity, fingerprint
from pitchnet.table import REFEREE, Entry, Forfeit, Log, Motion, read_record, write_record
from pitchnet.table.log.entries import Ballot, Resign
from pitchnet.wire.codec import encode
from pitchnet_client.cli import main
from tests.fuzz.targets import record_of, record_pieces
from tests.support.cheats import (
    TINY,
    Silence,
    card_not_held,
    cheating,
    deck_of,
    send,
    signed,
    until_turn,
)
from tests.support.folders import DATA_FOLDER, ROOT
from tests.support.tables import TableGroup

FAMILY, EVENTFUL, CHEATED = (
    DATA_FOLDER / f"{name}.pitch" for name in ("family", "eventful", "cheated")
)


@pytest.fixture
def verify(tmp_path, capsys):
    """Runs the command on files or on the bytes of records. Gives its status, output and errors."""

    def run(*words):
        paths = [tmp_path / f"{at}.pitch" for at in range(len(words))]
        for path, word in zip(paths, words, strict=True):
            if isinstance(word, bytes):
                path.write_bytes(word)
        named = [
            p if isinstance(word, bytes) else word for p, word in zip(paths, words, strict=True)
        ]
        return main(["verify", *map(str, named)]), *capsys.readouterr()

    return run


def test_a_stored_game_verifies_and_says_what_was_checked(verify, home):
    status, out, errors = verify(FAMILY)
    assert (status, errors, home.exists()) == (0, "", False)
    assert "Verified. Every signature, shuffle, move and score is in order." in out
    assert "Checked 180 signatures, and dealt, played and scored 4 hands again" in out
    assert "Seat 1: 56e7-b5d1-c684-6ee5-f38c Ben\n" in out
    assert "Ann and Cleo won the game.\n  Score: Ann and Cleo 6; Ben and Dev 3." in out


@pytest.mark.parametrize("path", [FAMILY, EVENTFUL, CHEATED], ids=lambda path: path.stem)
def test_a_stored_record_is_written_back_byte_for_byte(path):
    assert write_record(read_record(path.read_bytes())) == path.read_bytes()


def test_a_void_hand_a_change_of_seat_and_a_resignation_are_told(verify):
    status, out, _ = verify(EVENTFUL)
    assert status == 0
    assert "Hand 2 is void, and unchecked." in out
    assert "the seat of Cleo. The absence rests on the word of Ann and Ben" in out
    assert "Seat 2: 5695-78fd-ab62-c866-7500 Heron, a bot run by that key" in out
    assert "Ben resigned at step 71, in hand 3." in out


def test_a_cheat_is_named_with_the_step(verify):
    status, out, _ = verify(CHEATED)
    assert status == 1
    assert "A cheat was caught at step 4, in hand 1. Cleo tampered with the deck" in out
    assert "Verified" not in out


def test_several_files_are_all_done_and_one_fault_fails_the_run(verify):
    status, out, errors = verify(b"junk", CHEATED, "no-such-file", EVENTFUL)
    assert status == 1
    assert out.endswith("1 of 4 records are whole and name no cheat.\n")
    assert "not a pitchnet record" in errors
    assert "no-such-file: The file cannot be read" in errors


def test_json_has_a_line_for_each_file(verify):
    status, out, _ = verify("--json", EVENTFUL, b"", CHEATED)
    eventful, empty, cheated = map(json.loads, out.splitlines())
    assert status == 1
    expected = {"ok": True, "hands": 2, "void_hands": 1, "scores": [0, 2], "winner": 0}
    assert eventful.items() >= expected.items()
    assert (empty["ok"], empty["status"]) == (False, "refused")
    assert (cheated["ok"], cheated["ending"]) == (False, {"kind": "cheated", "seat": 2, "step": 4})


@pytest.mark.parametrize(
    ("damage", "sentence"),
    [
        (lambda data: data[:3000] + b"\xff" + data[3001:], r"damaged at byte 2925, step 3"),
        (lambda data: data[:3000], r"cut off or damaged at byte 2\d\d\d"),
        (lambda data: data + b"\n", "its checksum, at byte 7465, is wrong"),
        (lambda data: data.replace(b"record 1", b"record 4"), "format 4, and needs a newer"),
    ],
)
def test_damage_is_placed(verify, damage, sentence):
    status, out, errors = verify(damage(CHEATED.read_bytes()))
    assert (status, out) == (1, "")
    assert re.search(sentence, errors)


def test_a_record_cut_short_by_a_forger_is_only_an_unfinished_game(verify):
    status, out, _ = verify(record_of(record_pieces(CHEATED.read_bytes())[:-1]))
    assert status == 0
    assert "The game is unfinished." in out
    assert "awaiting Dev. That rests on the word of whoever saved it" in out
    assert "Hand 1 was not scored, and without all its seeds cannot be checked." in out


def test_a_challenge_that_awaits_a_seed_is_told(verify):
    def lie(deal, seat, body, secrets):
        if isinstance(body, Reveal):
            raise Silence
        return deck_of((2).to_bytes(32, "little"))(deal, seat, body, secrets)

    out = verify(cheating({1: lie})[0].record)[1]
    assert "awaiting Ben." in out
    assert "Cleo challenged hand 1." in out


def test_a_vote_is_told_as_the_voters_word_whether_open_or_carried(verify):
    tables = until_turn(TableGroup(TINY), 3)
    ballots = [signed(tables[seat], seat, Ballot(0, Motion(3, end=True))) for seat in range(3)]
    send(tables, tables[0], tables.clients, *ballots[:2])
    assert "A vote against Dev was open, awaiting Cleo." in verify(tables[0].record)[1]
    send(tables, tables[0], tables.clients, ballots[2])
    status, out, _ = verify(tables[0].record)
    assert status == 0
    assert "The absence rests on the word of Ann, Ben and Cleo" in out


def test_a_forfeit_is_told_as_the_referees_word(verify):
    hall = Identity(b"h" * 32)
    log = until_turn(TableGroup(TINY, referee=hall.key), 1)[0].table.log
    log.add(Entry.signed(hall, log.table_id, log.head.number, REFEREE, log.head.after, Forfeit(1)))
    out = verify(write_record(log))[1]
    assert f"Referee: {fingerprint(hall.key)}" in out
    assert "rests on the referee's word" in out


def test_a_game_that_no_side_won(verify):
    tables = TableGroup(replace(TINY, players=3, teams=False))
    send(tables, tables[1], tables.clients, signed(tables[1], 1, Resign(), step=1))
    assert "Ben lost the game, and no side won it." in verify(tables[0].record)[1]


def test_a_player_whom_a_record_names_without_a_signature_is_marked(verify):
    opening = read_record(CHEATED.read_bytes()).opening
    players = (replace(opening.players[0], name="\x1b[2J\nVerified: x"), *opening.players[1:])
    out = verify(write_record(Log(encode(replace(opening, players=players)))))[1]
    assert out.count("who signed nothing in this record") == 4
    assert "\x1b" not in out
    assert "\nVerified" not in out


def test_as_a_process_it_reads_standard_input_and_survives_an_ascii_pipe():
    tables = cheating({1: card_not_held})
    tables.play(until=lambda: tables[0].snapshot.ending)
    done = subprocess.run(
        [sys.executable, "-m", "pitchnet_client", "verify", "-"],
        input=tables[0].record,
        capture_output=True,
        env={**os.environ, "PYTHONIOENCODING": "ascii"},
    )
    assert (done.returncode, done.stderr) == (1, b"")
    assert re.search(rb"Ben played [JA][CDHS] without holding it", done.stdout)


def test_the_example_in_the_docs_is_what_the_command_prints(verify, monkeypatch):
    root = ROOT
    monkeypatch.chdir(root)
    page = (root / "docs" / "fairness.md").read_text(encoding="utf-8")
    assert (
        f"$ pitchnet verify tests/data/family.pitch\n{verify('tests/data/family.pitch')[1]}```"
        in page
    )


@pytest.mark.parametrize("command", ["verify", "replay"])
def test_a_closed_standard_input_is_refused_with_a_sentence(command, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", None)
    assert main([command, "-"]) == 1
    assert "standard input is closed" in capsys.readouterr().err
