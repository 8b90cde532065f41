"""Which games a running lobby rates, and what its ladder then shows."""

import asyncio
import csv
import hashlib
import io
import re
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from pitchnet.table import Log, write_record
from pitchnet.wire.greeting import Person
from pitchnet.wire.hall import AskLadder, Ladder, Receipt, Upload
from pitchnet.wire.room import Delivery, RoomSend
from pitchnet_lobby.club import ladder
from pitchnet_lobby.club.database import open_database
from tests.support.club import DUEL, enter_hall, ladder_of, rate_duel, rated_tables, show, submit
from tests.support.lobby import fetch, identity_of, refusal_of, visit
from tests.support.tables import TableGroup


@pytest.fixture
async def club(serve, data):
    return await serve(data=data, ladder=True)


def resealed(content):
    return content + hashlib.sha256(content).digest()


async def test_a_game_counts_once_from_any_one_seat(club):
    tables = (await rated_tables(club.url)).play()
    receipts = await asyncio.gather(submit(tables[2]), submit(tables[3]))
    assert sorted(receipt.outcome for receipt in receipts) == ["rated", "repeated"]
    assert (await submit(tables[2])).outcome == "repeated"
    state, shown = tables[0].table.log.state, await ladder_of(club)
    winners = {"Ann", "Cleo"} if state.ending.winner == 0 else {"Ben", "Dev"}
    assert {row.name for row in shown.standings[:2]} == winners
    assert [(row.games, row.wins) for row in shown.standings] == [(1, 1), (1, 1), (1, 0), (1, 0)]
    assert shown.standings[0].rating > 1000 > shown.standings[-1].rating
    (game,) = shown.recent
    assert (game.sides, game.scores) == ((("Ann", "Cleo"), ("Ben", "Dev")), state.game.scores)


async def test_forged_altered_and_unfinished_results_are_refused(club):
    tables = await rated_tables(club.url, DUEL)
    ann, early = tables[0], tables[0].record
    record = tables.play()[0].record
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
    receipt = await submit((await rated_tables(club.url, DUEL, **options)).play()[0])
    assert (receipt.outcome, said in receipt.message) == ("refused", True)


async def test_a_game_counts_only_among_members(serve, data, command):
    club = await serve(data=data, ladder=True, membership="invitation")
    ann = TableGroup(DUEL)[0]
    await enter_hall(club.url, ann, member_code=command("members", "invite", "Annie"))
    tables = TableGroup(DUEL, referee=ann.hall.greeting.referee).play()
    await enter_hall(club.url, tables[0])
    assert "Ben is not a member" in (await submit(tables[0])).message
    await enter_hall(club.url, tables[1], member_code=command("members", "invite", "Benny"))
    assert (await submit(tables[0])).outcome == "rated"
    assert '"Annie"' in command("export")


async def test_the_relay_goes_on_while_a_record_is_verified(club):
    ann = (await rated_tables(club.url, DUEL)).play()[0]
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
    rate_duel(data, "Ann", "Ben", 1)
    await visit(club.url, "New laptop", member_code=command("members", "rekey", "Ann"))
    rate_duel(data, "New laptop", "ben", 2)
    standings = (await ladder_of(club)).standings
    assert {row.name: row.games for row in standings} == {"Ann": 2, "Ben": 1, "ben 2": 1}


async def test_a_season_starts_afresh_and_keeps_the_last(club, command, data):
    rate_duel(data, "Ann", "Ben", 1)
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
    rate_duel(data, "<b>=1+1", '=1+1,"é"', 1)
    _, headers, page = await fetch(club.url)
    assert "&lt;b&gt;=1+1" in page
    assert not [tag for tag in ("<b>", "<i>", "<u>", "<script>") if tag in page]
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    download = (await fetch(f"{club.url}/season-1.csv"))[2].removeprefix("\ufeff")
    for text in (download, command("export"), command("export", "games")):
        rows = list(csv.DictReader(io.StringIO(text)))
        assert [row["player"] for row in rows] == ["<b>=1+1", '\'=1+1,"é"']
    assert rows[1]["score"] == "-2"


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
        ladder.add_game(db, result, b"record")
    assert [row["rank"] for row in csv.DictReader(command("export").splitlines())] == [*"1133"]
    page = (await fetch(club.url))[2]
    assert re.findall(r'class="score">(\d+)', page) == ["21", "24"]
    assert "as the bidder went out" in page
    [game] = (await ladder_of(club)).recent
    assert replace(game, scores=(3, 9)).how_won == "on the last bid"
    assert replace(game, scores=(24, 21)).how_won == ""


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
            ladder.add_game(db, game, b"record")
        for game in games[:1] + games[2:]:
            ladder.add_game(fair, game, b"record")
        season = ladder.find_season(db, None)
        assert ladder.standings(db, season) != ladder.standings(fair, season)
        assert ladder.void(db, 2, "A mistake.") and not ladder.void(db, 2, "Again.")
        assert ladder.standings(db, season) == ladder.standings(fair, season)
