"""The club's pages: events, games hand by hand, and the members' link."""

import re
import shutil
import urllib.request
from asyncio import to_thread
from contextlib import closing
from pathlib import Path

from pitchnet.identity import Identity
from pitchnet.table import read_record
from pitchnet.wire.greeting import Person
from pitchnet_lobby.club import ladder
from pitchnet_lobby.club.database import open_database
from pitchnet_lobby.club.ladder import stories
from tests.support.clients import eventually
from tests.support.lobby import fetch

RELEASED = Path(__file__).parent.parent / "data/released/club"


async def test_tonights_tables_refresh_themselves_and_names_stay_text(serve, data, command):
    command("event", "create", "<i>Cup", "--format", "league", "--at", "19:30")
    for pair in ("=A1", "<b>Ben"), ("Cleo", "Dev"), ("Eve", "Flo"):
        command("event", "sign-up", "<i>Cup", *pair)
    command("event", "start", "<i>Cup")
    table = ["--round", 2, "--table", 1, "--scores", 9, 4]
    command("event", "result", "<i>Cup", *table, "--reason", "<script>")
    lobby = await serve(data=data)
    front, whole = [(await fetch(lobby.url + path))[2] for path in ("/", "/event-1")]
    assert 'http-equiv="refresh"' in front and "2 fixtures still to play" in front
    assert "Round 3" not in front and "Round 3" in whole and "&lt;script&gt;" in whole
    assert not re.search("<(script|i>|b>Ben)", front + whole)
    assert '"\'=A1 & <b>Ben",1,1,9,4' in (await fetch(lobby.url + "/event-1.csv"))[2]
    assert (await fetch(lobby.url + "/event-2"))[0] == 404


async def test_a_members_link_shows_the_page_until_it_is_revoked(serve, data, command):
    command("event", "create", "Tuesday")
    lobby = await serve(data=data, membership="invitation")
    link = lobby.url + re.search(r"/members/\w+/", command("page", "link"))[0]
    assert "Tuesday" in (await fetch(link))[2] and "Tuesday" in (await fetch(link + "event-1"))[2]
    for outside in lobby.url + "/", lobby.url + "/event-1", link[:-2] + "x/event-1":
        assert "Tuesday" not in (await fetch(outside))[2]
    command("page", "revoke")
    assert (await fetch(link))[0] == 404
    assert link.removeprefix(lobby.url) not in command("page", "link")


async def test_a_released_clubs_games_are_told_hand_by_hand(serve, data):
    shutil.copytree(RELEASED, data)
    lobby = await serve(data=data, ladder=True)
    with closing(open_database(Path(data))) as db:
        newest = db.execute("SELECT max(id) FROM games").fetchone()[0]
        await eventually(lambda: stories.story_of(db, newest) is not None)
    url = f"{lobby.url}/game-{newest}"
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    record = await to_thread(lambda: direct.open(url.replace("ws", "http", 1) + ".pitch").read())
    page, hands = (await fetch(url))[2], read_record(record).state.past
    assert page.count("<h3>Hand ") == len(hands) > 0 and page.count("(dealer)") == len(hands)


def test_ratings_follow_a_void_as_if_the_game_had_not_been_played(tmp_path):
    people = [Person(Identity(bytes([number]) * 32).key, "ABC"[number]) for number in range(3)]
    games = [
        ladder.Result(bytes([n]), "", (people[n % 3], people[n - 2]), (0, 1), (7, n), (0, 1), "won")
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
