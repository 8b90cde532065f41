import asyncio
import csv
import hashlib
import io
import os
import re
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from pitchnet.rules import Rules
from pitchnet.table import Log, write_record
from pitchnet.wire.greeting import Person
from pitchnet.wire.hall import AskLadder, Ladder, Receipt, Upload
from pitchnet.wire.room import Delivery, RoomSend
from pitchnet_lobby.club import ladder
from pitchnet_lobby.club.database import SCHEMA_VERSION, open_database
from tests.support.club import enter_hall, rated_party, show, submit
from tests.support.lobby import fetch, identity_of, refusal_of, visit
from tests.support.tables import Party

DUEL = Rules(players=2, teams=False, ranks="TJQKA", deal=3, target=3)


@pytest.fixture
async def club(serve, data):
    return await serve(data=data, ladder=True)


async def ladder_of(club):
    visitor = await visit(club.url, "Onlooker")
    await visitor.send(AskLadder())
    return await visitor.expect(Ladder)


def rate(data, winner, loser, table):
    people = tuple(Person(identity_of(name).key, name) for name in (winner, loser))
    result = ladder.RatedResult(bytes([table]), "Duel", people, (0, 1), (7, -2), (0, 1), "won")
    with closing(open_database(Path(data))) as db:
        assert ladder.rate(db, result, b"record")


def resealed(content):
    return content + hashlib.sha256(content).digest()


async def test_a_game_counts_once_from_any_one_seat(club):
    party = (await rated_party(club.url)).play()
    receipts = await asyncio.gather(submit(party[2]), submit(party[3]))
    assert sorted(receipt.outcome for receipt in receipts) == ["rated", "repeated"]
    assert (await submit(party[2])).outcome == "repeated"
    state, shown = party[0].table.log.state, await ladder_of(club)
    winners = {"Ann", "Cleo"} if state.ending.winner == 0 else {"Ben", "Dev"}
    assert {row.name for row in shown.standings[:2]} == winners
    assert [(row.games, row.wins) for row in shown.standings] == [(1, 1), (1, 1), (1, 0), (1, 0)]
    assert shown.standings[0].rating > 1000 > shown.standings[-1].rating
    (game,) = shown.recent
    assert (game.sides, game.scores) == ((("Ann", "Cleo"), ("Ben", "Dev")), state.game.scores)


async def test_forged_altered_and_unfinished_results_are_refused(club):
    party = await rated_party(club.url, DUEL)
    ann, early = party[0], party[0].record
    record = party.play()[0].record
    body, middle = record[:-32], len(record) // 2
    flipped = body[:middle] + bytes([body[middle] ^ 1]) + body[middle + 1 :]
    invented = write_record(Log(ann.table.log.opening_bytes))
    for forgery, said in (
        (resealed(flipped), "damaged"),
        (resealed(body.replace(b"\xa6target\x03", b"\xa6target\x01")), "damaged"),
        (resealed(body[:-5] + bytes([body[-5] ^ 1]) + body[-4:]), "signature"),
        (record[:middle], "cut off"),
        (b"Ann won", "not a pitchnet record"),
        (early, "not finished"),
        (invented, "never began"),
    ):
        receipt = await submit(ann, forgery)
        assert receipt.outcome == "refused"
        assert said in receipt.message
    assert "another table" in (await submit(ann, table=bytes(32))).message
    own_hall, ann.hall = ann.hall, await visit(club.url, "Stranger")
    assert "Only a player" in (await submit(ann)).message
    assert (await ladder_of(club)).recent == ()
    ann.hall = own_hall
    assert (await submit(ann)).outcome == "rated"


@pytest.mark.parametrize(
    ("options", "said"),
    [({"bots": 1}, "with a bot"), ({"referee": identity_of("Other club").key}, "of this club")],
)
async def test_games_that_do_not_count(club, options, said):
    receipt = await submit((await rated_party(club.url, DUEL, **options)).play()[0])
    assert (receipt.outcome, said in receipt.message) == ("refused", True)


async def test_a_game_counts_only_among_members(serve, data, command):
    club = await serve(data=data, ladder=True, membership="invitation")
    ann = Party(DUEL)[0]
    await enter_hall(club.url, ann, member_code=command("members", "invite", "Annie"))
    party = Party(DUEL, referee=ann.hall.greeting.referee).play()
    await enter_hall(club.url, party[0])
    assert "Ben is not a member" in (await submit(party[0])).message
    await enter_hall(club.url, party[1], member_code=command("members", "invite", "Benny"))
    assert (await submit(party[0])).outcome == "rated"
    assert '"Annie"' in command("export")


async def test_the_relay_goes_on_while_a_record_is_verified(club):
    ann = (await rated_party(club.url, DUEL)).play()[0]
    ben = await visit(club.url, "Ben", "oak-1", "open")
    await show(ann, "result")
    receipt, echoes = asyncio.create_task(ann.hall.expect(Receipt)), 0
    while not receipt.done() and echoes < 20:
        await ben.send(RoomSend((ben.key,), b""))
        await ben.expect(Delivery)
        echoes += 1
    assert (echoes, (await receipt).outcome) == (20, "rated")


async def test_uploads_are_bounded(serve, data):
    club = await serve(data=data, ladder=True, max_record_bytes=2000)
    visitors = [await visit(club.url, str(number)) for number in range(5)]
    for visitor in visitors:
        await visitor.send(Upload("result", bytes(32), bytes(2000), last=visitor is visitors[-1]))
        await visitor.send(AskLadder())
        answer = await visitor.next()
    assert answer.outcome == "later"
    await visitors[0].send(Upload("result", bytes(32), b"x", last=True))
    assert (await refusal_of(visitors[0])).reason == "too-large"
    await visitors[-1].send(Upload("result", bytes(32), bytes(2000), last=True))
    assert (await visitors[-1].expect(Receipt)).outcome == "refused"


async def test_a_new_key_keeps_the_rating_and_a_name_does_not_take_it(club, command, data):
    rate(data, "Ann", "Ben", 1)
    await visit(club.url, "New laptop", member_code=command("members", "rekey", "Ann"))
    rate(data, "New laptop", "ben", 2)
    standings = (await ladder_of(club)).standings
    assert {row.name: row.games for row in standings} == {"Ann": 2, "Ben": 1, "ben 2": 1}


async def test_a_season_starts_afresh_and_keeps_the_last(club, command, data):
    rate(data, "Ann", "Ben", 1)
    assert (await ladder_of(club)).season == "Season 1"
    command("season", "start", "Spring")
    assert await ladder_of(club) == Ladder("Spring")
    assert "already a season" in command("season", "start", "spring", status=1)
    assert command("season").endswith("Spring (current)")
    assert "Ann" not in command("export") + (await fetch(club.url))[2]
    assert "Ann" in command("export", "games", "--season", "season 1")
    assert "Ann" in (await fetch(f"{club.url}/season-1"))[2]


async def test_names_stay_text_on_the_page_and_in_the_csv(serve, command, data):
    club = await serve(data=data, ladder=True, name="<i>Club", motd="<script>")
    command("season", "start", "<u>")
    rate(data, "<b>=1+1", '=1+1,"é"', 1)
    _, headers, page = await fetch(club.url)
    assert "&lt;b&gt;=1+1" in page
    assert not [tag for tag in ("<b>", "<i>", "<u>", "<script>") if tag in page]
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    download = (await fetch(f"{club.url}/season-1.csv"))[2].removeprefix("\ufeff")
    for text in (download, command("export"), command("export", "games")):
        rows = list(csv.DictReader(io.StringIO(text)))
        assert [row["player"] for row in rows] == ["<b>=1+1", '\'=1+1,"é"']
    assert rows[1]["score"] == "-2"


async def test_backup_and_restore_while_running(club, command, data, tmp_path):
    rate(data, "Ann", "Ben", 1)
    before = await ladder_of(club)
    command("backup", tmp_path / "backup.db")
    assert "already there" in command("backup", tmp_path / "backup.db", status=1)
    rate(data, "Ben", "Ann", 2)
    after = await ladder_of(club)
    kept = command("restore", tmp_path / "backup.db").split()[-1].removesuffix(".")
    assert await ladder_of(club) == before != after
    command("restore", kept)
    assert await ladder_of(club) == after
    assert (await submit((await rated_party(club.url, DUEL)).play()[0])).outcome == "rated"


def test_a_bad_backup_changes_nothing_and_a_good_one_mends_damage(command, data, tmp_path):
    rate(data, "Ann", "Ben", 1)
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


def test_the_first_season_takes_the_place_of_the_empty_one(command):
    assert command("season", "start", "Winter") == "Winter has begun."
    command("season", "start", "Spring")
    assert [line.split()[1] for line in command("season").splitlines()] == ["Winter", "Spring"]


async def test_partners_share_a_rank_and_a_bidder_who_went_out_is_named(club, command, data):
    people = tuple(Person(bytes([number]) * 32, name) for number, name in enumerate("ABCD"))
    with closing(open_database(Path(data))) as db:
        result = ladder.RatedResult(
            bytes(32), "Classic Pitch to 21", people, (0, 1, 0, 1), (21, 24), (0, 1), "won"
        )
        ladder.rate(db, result, b"record")
    assert [row["rank"] for row in csv.DictReader(command("export").splitlines())] == [*"1133"]
    page = (await fetch(club.url))[2]
    assert re.findall(r'class="score">(\d+)', page) == ["21", "24"]
    assert "as the bidder went out" in page
    [game] = (await ladder_of(club)).recent
    assert replace(game, scores=(3, 9)).how_won == "on the last bid"
    assert replace(game, scores=(24, 21)).how_won == ""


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


def test_ratings_follow_a_void_as_if_the_game_had_not_been_played(tmp_path):
    people = [Person(bytes([number]) * 32, "ABC"[number]) for number in range(3)]
    games = [
        ladder.RatedResult(
            bytes([n]), "", (people[n % 3], people[n - 2]), (0, 1), (7, n), (0, 1), "won"
        )
        for n in range(4)
    ]
    with (
        closing(open_database(tmp_path / "a")) as db,
        closing(open_database(tmp_path / "b")) as fair,
    ):
        for game in games:
            ladder.rate(db, game, b"record")
        for game in games[:1] + games[2:]:
            ladder.rate(fair, game, b"record")
        season = ladder.find_season(db, None)
        assert ladder.standings(db, season) != ladder.standings(fair, season)
        assert ladder.void(db, 2, "A mistake.") and not ladder.void(db, 2, "Again.")
        assert ladder.standings(db, season) == ladder.standings(fair, season)
