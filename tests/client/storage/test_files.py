"""No file is lost by default, and none can hang the client or fill its memory."""

import os
import threading

import pytest

from pitchnet.errors import PitchError
from pitchnet.table import Motion, read_record, write_record
from pitchnet_client.cli import main
from pitchnet_client.history.copies import copy_path, write_copy
from pitchnet_client.history.reading import read_history
from pitchnet_client.history.records import has_finished_record, save_record
from pitchnet_client.history.results import result_of
from pitchnet_client.storage.automatic_moves import automatic_moves, note_move
from pitchnet_client.storage.chat import load_chat
from pitchnet_client.storage.home import home_folder
from pitchnet_client.storage.known_keys import KnownKeys
from pitchnet_client.storage.settings import load_settings
from tests.support.tables import TableGroup

KEY = bytes(32)


@pytest.fixture(scope="module")
def logs():
    """One game's log after one move, after two, and at its end."""
    tables = TableGroup(bots=2)
    stages = []
    for _ in range(2):
        tables.move()
        stages.append(read_record(tables[0].record))
    return *stages, tables.play()[0].table.log


def test_a_stale_game_does_not_replace_its_finished_record(logs):
    stale, _, finished = logs
    save_record(stale, KEY)
    assert not has_finished_record(stale.table_id)
    path = save_record(finished, KEY)
    assert save_record(stale, KEY) == path
    assert list(path.parent.iterdir()) == [path] and has_finished_record(stale.table_id)
    assert read_record(path.read_bytes()).state.ending == finished.state.ending


def test_a_stale_game_does_not_replace_a_resigned_or_a_longer_one(logs):
    stale, longer, _ = logs
    for log in (stale, longer, stale):
        path = save_record(log, KEY)
    assert read_record(path.read_bytes()).head.after == longer.head.after
    tables = TableGroup(bots=2)
    tables[1].table.resign()
    save_record(tables.play()[0].table.log, KEY)
    assert save_record(stale, KEY) == path
    assert read_record(path.read_bytes()).state.ending.kind == "resigned"


def ended_by_vote(moves):
    """Return the log of the game of `logs`, had Ann voted an end against Ben after these moves."""
    tables = TableGroup(bots=2)
    for _ in range(moves):
        tables.move()
    tables.set_online(1, False)
    tables.play()
    tables.wait(120)
    tables.do(0, lambda table: table.vote(Motion(1, end=True)))
    return tables[0].table.log


def test_an_ending_that_is_replaced_is_kept_and_still_counts_if_it_needed_no_vote(logs):
    early, late, played = ended_by_vote(1), ended_by_vote(12), logs[-1]
    path = save_record(late, KEY)
    save_record(early, KEY)
    assert list(read_history(KEY).results.values()) == [result_of(early)] != [result_of(late)]
    (overruled,) = path.parent.glob("*-played.overruled")
    assert overruled.read_bytes() == write_record(late)
    for log in (played, late):
        save_record(log, KEY)
    assert list(read_history(KEY).results.values()) == [result_of(played)]


def test_record_refuses_other_files_before_the_game(tmp_path, home, capsys):
    notes = tmp_path / "notes.txt"
    notes.write_text("Buy milk")
    with pytest.raises(SystemExit) as stop:
        main(["play", "--plain", "--record", str(notes)])
    assert stop.value.code == 2 and "something other than a record" in capsys.readouterr().err
    assert notes.read_text() == "Buy milk" and not list(home.glob("journals/*"))


def test_a_copy_replaces_only_an_empty_file_or_another_copy(tmp_path, logs):
    stale, _, finished = logs
    path = copy_path(str(tmp_path / "game"))
    path.touch()
    for log in (stale, finished):
        write_copy(copy_path(str(path)), log)
        assert read_record(path.read_bytes()).head.after == log.head.after
    path.write_text("Written during the game")
    with pytest.raises(PitchError, match="something other than a record"):
        write_copy(path, finished)
    assert path.read_text() == "Written during the game"
    with pytest.raises(PitchError, match="a game of your history"):
        copy_path(str(save_record(finished, KEY)))


@pytest.fixture(params=["pipe", "huge"])
def spoil(request, home):
    """Return a function that puts a pipe, or a file of 4 GB that takes no room, in the home."""

    def put(name):
        *folders, file_name = name.split("/")
        path = home_folder(*folders) / file_name
        if request.param == "pipe":
            os.mkfifo(path)
        else:
            path.touch()
            os.truncate(path, 4 * 2**30)
        return path

    return put


@pytest.mark.posix
@pytest.mark.parametrize(
    ("name", "command", "status"),
    [
        ("records/bad.pitch", "history --json", 0),
        ("tables/bad.table", "meet --list", 0),
        ("journals/bad.journal", "resume --list", 0),
        ("identity.key", "history --json", 1),
        ("settings.toml", "history --json", 0),
        ("rules/bad.toml", "rules bad", 1),
    ],
)
def test_a_pipe_or_a_huge_file_is_named(name, command, status, spoil, capsys):
    path = spoil(name)
    assert main(command.split()) == status
    assert str(path) in "".join(capsys.readouterr())


@pytest.mark.posix
def test_a_pipe_or_a_huge_table_file_is_not_blamed_on_the_release(spoil, capsys):
    spoil("tables/bad.table")
    main(["meet", "--list"])
    said = capsys.readouterr().err
    assert "It is not an ordinary file." in said or "It is too large" in said
    assert "newer pitchnet" not in said


@pytest.mark.posix
def test_the_other_stored_files_may_be_pipes_or_huge(spoil, logs):
    assert load_chat(spoil("journals/bad.chat")) == ((), None)
    spoil("known-keys.json")
    with pytest.raises(PitchError, match="cannot be read"):
        KnownKeys()
    spoil("automatic/00.moves")
    note_move("00", (0, 0), automatic=True)
    assert automatic_moves("00") == set()
    spoil("cache/history-4.db")
    save_record(logs[-1], KEY)
    assert len(read_history(KEY).games) == 1
    spoil("settings.toml")
    assert "cannot be read" in load_settings()[1]


@pytest.mark.posix
def test_a_journal_that_is_no_journal_can_be_abandoned(spoil, capsys):
    path = spoil("journals/bad.journal")
    assert main(["resume", "bad", "--abandon"]) == 0
    assert not path.exists()


@pytest.mark.posix
def test_a_named_pipe_is_read_only_if_something_writes_to_it(tmp_path, capsys):
    os.mkfifo(pipe := tmp_path / "game.pitch")
    assert main(["verify", str(pipe)]) == 1
    assert "it is a pipe, and nothing came" in capsys.readouterr().err
    reading, writing = os.pipe()

    def write():
        with os.fdopen(writing, "wb") as file:
            file.write(TableGroup(bots=2)[0].record)

    threading.Thread(target=write).start()
    assert main(["verify", f"/dev/fd/{reading}"]) == 0
    os.close(reading)
