"""What the club's pages say. How they look and update is in tests/slow/test_browser.py."""

import asyncio
import html
import json
import re
import shutil
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from msgspec.structs import replace

from pitchnet.actions import Discard
from pitchnet.rules import PRESETS
from pitchnet.table import read_record
from pitchnet_lobby.club import ladder
from pitchnet_lobby.club.database import open_database
from pitchnet_lobby.club.ladder import transcripts
from pitchnet_lobby.club.web import hands
from tests.support.clients import eventually
from tests.support.folders import DATA_FOLDER
from tests.support.lobby import fetch
from tests.support.sample_club import NAMES, sample_club
from tests.support.tables import TableGroup

EIGHT = NAMES[:8]


@pytest.fixture
async def club(serve, data):
    lobby = await serve(data=data, ladder=True)

    async def source(path=""):
        status, _, page = await fetch(f"{lobby.url}/{path}")
        assert status == 200, path
        return page[page.index("<main") :]

    async def words(path=""):
        text = re.sub(r"</?(span|bdi|a)\b[^>]*>", "", await source(path))
        return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", text)).split())

    lobby.source = source
    lobby.words = words
    return lobby


def in_order(text, *pieces):
    return re.search(".*".join(map(re.escape, pieces)), text)


async def raw_answer(lobby, request_line, *headers):
    reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(lobby.url).port)
    writer.write("\r\n".join([f"{request_line} HTTP/1.1", *headers, "", ""]).encode())
    head, _, body = (await reader.read()).partition(b"\r\n\r\n")
    writer.close()
    return head.decode(), body


async def test_the_coming_night_comes_first_with_the_line_to_type(club, data):
    with sample_club(data) as sample:
        sample.play(sample.event("Last week", names=EIGHT, days=-6))
        sample.event("Tom's night", names=EIGHT[:3], days=1)
    line = f"""pitchnet event "Tom's night" --lobby {club.url.removeprefix("ws://")}"""
    assert in_order(await club.words(), "3 signed up", line, EIGHT[2], "Last time: Last week")
    assert "QR code of http://127.0.0.1" in await club.source()
    assert "Signed up" in await club.words("event-2")
    assert "ranking" not in await club.source("event-2")


async def test_next_weeks_night_has_its_day_and_waits_its_turn_without_a_time(club, data, command):
    with sample_club(data) as sample:
        sample.event("Winter", "league", EIGHT, days=2, rounds=0)
    command("event", "create", "Tuesday", "--weekly")
    for name in NAMES[:4]:
        command("event", "sign-up", "Tuesday", name, "--real-cards")
    assert in_order(await club.words("events"), "No time set Tuesday Not started", "Winter")
    command("event", "start", "Tuesday")
    command("event", "end", "Tuesday")
    for path in "", "events", "player-1":
        assert re.search(r"Winter.* Tuesday On \w+ \d+ \w+ \d{4}\. Not", await club.words(path))
    assert "No time set" not in await club.words("events")


async def test_only_those_who_have_a_result_get_a_medal(club, data, command):
    with sample_club(data) as sample:
        sample.play(sample.event("Tuesday", names=NAMES[:12]), 1)
    place = ["--round", 1, "--table", 1]
    command("event", "result", "Tuesday", *place, "--scores", 12, -3, "--reason", "misread")
    assert re.findall(r"place-([123])\b", await club.source()) == ["1", "1"]


async def test_a_league_has_fixtures_before_it_starts_and_moves_on_past_a_late_game(club, data):
    with sample_club(data) as sample:
        sample.event("Spring", "league", EIGHT, days=30, rounds=0)
        sample.play(sample.event("Winter", "league", EIGHT, days=-10, rounds=0), 3, [(1, 2)])
    assert in_order(await club.words("event-1"), "Round 1", "Round 2", "Round 3", "Table 2")
    assert in_order(await club.words(), "Winter Round 3", "Still to play Round 1", "Spring Round 1")


async def test_final_standings_stay_on_the_wall_while_a_league_runs(club, data):
    with sample_club(data) as sample:
        sample.play(sample.event("Winter", "league", EIGHT, days=-0.1, rounds=0), 1)
        sample.play(sample.event("Tuesday", names=EIGHT, days=-0.05))
    assert in_order(await club.words(), "Tuesday Won by", "Final standings", "Winter")


async def test_a_finished_league_does_not_give_way_to_an_older_night(club, data):
    with sample_club(data) as sample:
        sample.play(sample.event("Winter", "league", EIGHT, days=-16, rounds=0))
        sample.play(sample.event("Tuesday", names=EIGHT, days=-7))
    assert "Last time: Winter" in await club.words()


async def test_every_game_night_and_member_is_reached_by_links(club, data):
    with sample_club(data) as sample:
        for week in range(21):
            sample.play(sample.event("Tuesday", names=NAMES[:4], days=week - 30, rounds=1))
        sample.play(sample.event("Cup", "knockout", NAMES[:10], days=-1, rounds=0))
    reached = {""}
    waiting = [""]
    while waiting:
        path = waiting.pop()
        page = (await fetch(f"{club.url}/{path}"))[2]
        for link in re.findall(r'<a [^>]*href="(?:\./)?([^"#.]+)["#]', page):
            target = path.partition("?")[0] * link.startswith("?") + html.unescape(link)
            if target not in reached:
                reached.add(target)
                waiting += [] if target.startswith(("game-", "event-", "player-")) else [target]
    for kind, count in ("game", 25), ("event", 22), ("player", 10):
        assert {f"{kind}-{number}" for number in range(1, count + 1)} <= reached
    assert "after 21 nights" in await club.words("series-1") and "series-1" in reached
    assert re.search(r"\d{4} Tuesday Won by \w", await club.words("events?page=2"))
    assert in_order(await club.words("event-22"), "Won by", "bye", "Semi-finals", "Final")
    for beyond in "events?page=3", "games-1?page=3", "event-23", "player-11", "game-26":
        assert (await fetch(f"{club.url}/{beyond}"))[0] == 404


async def test_a_member_has_a_page(club, data, command):
    ann, ben, cleo, dev = NAMES[:4]
    with sample_club(data) as sample:
        sample.rate([ann, cleo, ben, dev], (12, 3))
        sample.rate([ann, cleo, ben, dev], (5, 12))
        sample.play(sample.event("Winter", "league", EIGHT, days=-1, rounds=0), 0)
    place = ["--round", 1, "--table", 1]
    command("event", "result", "Winter", *place, "--scores", 12, 9, "--real-cards")
    page = await club.words("player-1")
    assert in_order(page, ann, "won 1 of 2", "Next Winter · Round 2", "1st of 4", f"{ben} 2 of 3")
    assert "played with real cards" in page
    [line] = re.findall(r'<polyline points="([^"]+)"', await club.source("player-1"))
    start, after_win, after_loss = (float(point.split(",")[1]) for point in line.split())
    assert after_win < start and after_win < after_loss
    command("members", "invite", "Nobody yet")
    assert (await fetch(f"{club.url}/player-9"))[0] == 404


async def test_a_members_real_card_game_follows_the_nights_earlier_rounds(club, data, command):
    with sample_club(data) as sample:
        sample.play(sample.event("Tuesday", names=NAMES[:4], days=-0.1), 1)
    place = ["--round", 2, "--table", 1]
    command("event", "result", "Tuesday", *place, "--scores", 12, 9, "--real-cards")
    assert in_order(await club.words("player-1"), "played with real cards", "Hands")


async def test_a_corrected_game_shows_the_new_score_and_the_latest_reason(club, data, command):
    with sample_club(data) as sample:
        sample.play(sample.event("Tuesday", names=NAMES[:5], days=-2, rounds=1))
    for score, reason in (13, "First try"), (14, "Counted again"):
        place = ["--round", 1, "--table", 1]
        command("event", "result", "Tuesday", *place, "--scores", score, 2, "--reason", reason)
    game = await club.words("game-1")
    assert in_order(game, "Tuesday · Round 1, table 1", "Rules: Family", "corrected", "14", "2")
    assert "Counted again" in game and "First try" not in game and "void" not in game
    assert in_order(await club.words("games-1"), "corrected", "14")
    night = await club.words("event-1")
    assert "Round 1: set by the organiser" in night and "Round 1: sat out" in night


@pytest.mark.parametrize("preset", ["draw", "kitty", "ten-point", "call-partner"])
def test_every_card_that_is_played_was_dealt_or_taken_and_not_discarded(data, preset):
    tables = TableGroup(replace(PRESETS[preset], hands=1))
    tables.play(until=lambda: tables[0].table.log.state.past)
    if not tables[0].table.log.state.ending:
        tables[0].table.resign()
        tables.play()
    with sample_club(data) as sample:
        [report, *_] = hands.game_report(sample.db, sample.keep(tables), 1).hands.items
    past = tables[0].table.log.state.past[0]
    assert report.sides[0].score == past.result.scores[0]
    for holding in report.holdings:
        seat = NAMES.index(holding.person.name)
        thrown = {it for label, cards in holding.cards if label == "Discarded" for it in cards}
        kept = {card for _, cards in holding.cards for card in cards} - thrown
        assert {dict(trick.plays).get(seat) for trick in report.tricks} - {None} <= kept
    discards = [it.cards for it in past.transcript.actions if isinstance(it, Discard) and it.cards]
    labels = [label for holding in report.holdings for label, _ in holding.cards]
    assert labels.count("Discarded") == len(discards) > 0


async def test_a_game_that_was_given_up_says_by_whom(club, data):
    tables = TableGroup()
    tables.move()
    tables[2].table.resign()
    with sample_club(data) as sample:
        sample.keep(tables.play())
    for path in "game-1", "games-1":
        assert f"{NAMES[2]} resigned." in await club.words(path)


@pytest.mark.parametrize("stored", ["released/club", "472747a/club"])
async def test_a_released_clubs_games_are_told_hand_by_hand(serve, data, stored):
    shutil.copytree(DATA_FOLDER / stored, data)
    lobby = await serve(data=data, ladder=True)
    with closing(open_database(Path(data))) as db:
        newest = db.execute("SELECT max(id) FROM games").fetchone()[0]
        await eventually(lambda: transcripts.load_transcript(db, newest) is not None)
        record = ladder.record_of(db, newest)
    assert (await raw_answer(lobby, f"GET /game-{newest}.pitch"))[1] == record
    page = (await fetch(f"{lobby.url}/game-{newest}"))[2]
    assert page.count("<h2>Hand ") == page.count("(dealer)") == len(read_record(record).state.past)


async def test_house_rules_are_spelt_out(club, command):
    command("event", "create", "Usual", "--rule", "target=15")
    command("event", "create", "Odd", "--rule", "min_bid=3", "--rule", "smudge=true")
    assert "House rules" not in await club.words("event-1")
    changes = "Family Pitch, but for these Lowest bid: 3 Smudge: smudge may be bid"
    assert in_order(await club.words("event-2"), "House Pitch", changes, "The rules in full")


def unlinked(source):
    """Return a page's text without its links to members, or the name that heads a member's page."""
    return re.sub(r'<a [^>]*href="player-\d+">.*?</a>|<h1><bdi>.*?</h1>|<[^>]+>', " ", source)


async def test_every_name_in_a_sentence_leads_to_its_page(club, data, command):
    tables = TableGroup(replace(PRESETS["family"], hands=1)).play()
    with sample_club(data) as sample:
        sample.keep(tables)
        sample.play(sample.event("Tuesday", names=NAMES[:5], days=-0.1), 0)
    [first] = json.loads(command("event", "show", "Tuesday", "--json"))["rounds"]
    seated = first["tables"][0]["players"]
    command("event", "substitute", "Tuesday", seated[0], first["sitting_out"][0])
    command("event", "forfeit", "Tuesday", seated[1])
    command("event", "create", "Pairs", "--format", "swiss")
    command("event", "sign-up", "Pairs", NAMES[0])
    assert "played for" in await club.words("event-1")
    assert "No partner yet" in await club.words("events")
    for path in "", "events", "event-1", "event-2", "log-1", "game-1", "player-2":
        text = unlinked(await club.source(path))
        assert not [name for name in NAMES if name in text], path


async def test_only_the_whole_name_of_someone_with_a_page_is_a_link(club, command):
    command("event", "create", "Annual")
    for name in "Ann", "Ann Lee":
        command("event", "sign-up", "Annual", name)
    command("event", "withdraw", "Annual", "Ann Lee")
    links = re.findall(r'href="(player-\d+)"><bdi>(.*?)<', await club.source("log-1"))
    # Ann is named as she signs up, and in the warning that Ann Lee "is not Ann".
    assert links == [("player-1", "Ann")] * 2


async def test_text_that_is_markup_stays_text(club, command):
    command("event", "create", "<i>Cup", "--format", "league", "--at", "19:30")
    for pair in ("=A1", "<b>Ben"), ("Cleo", "Dev"):
        command("event", "sign-up", "<i>Cup", *pair)
    command("event", "start", "<i>Cup")
    table = ["--round", 1, "--table", 1, "--scores", 12, 4]
    command("event", "result", "<i>Cup", *table, "--reason", '"><script>')
    paths = ("", "event-1", "events", "log-1", "player-2", "series-1")
    pages = "".join([await club.source(path) for path in paths])
    assert "&gt;&lt;script&gt;" in pages and not re.search("<(script|i>|b>Ben)", pages)
    assert '"\'=A1 & <b>Ben",1,1,12,4' in (await fetch(club.url + "/event-1.csv"))[2]


async def test_a_members_link_shows_the_page_until_it_is_revoked(serve, data, command):
    command("event", "create", "Tuesday")
    lobby = await serve(data=data, membership="invitation", name="The Jacks", path="/pitch")
    link = lobby.url + re.search(r"/members/\w+/", command("page", "link"))[0]
    for inside in link, link.removesuffix("/"), link + "event-1":
        page = (await fetch(inside))[2]
        assert "Tuesday" in page and "QR code" not in page
    for outside in lobby.url + "/", lobby.url + "/event-1", link[:-2] + "x/", link[:-1] + "x":
        page = (await fetch(outside))[2]
        assert "secretary" in page and not re.search("Tuesday|Jacks", page)
    command("page", "revoke")
    status, _, page = await fetch(link)
    assert status == 404 and "This link does not work" in page
    assert link.removeprefix(lobby.url) not in command("page", "link")


async def test_head_has_no_body_and_nothing_is_offered_to_search_engines(club):
    for path in "/", "/healthz", "/season-1.csv", "/nothing":
        head, body = await raw_answer(club, f"GET {path}")
        assert await raw_answer(club, f"HEAD {path}") == (head, b"")
        assert body and "X-Robots-Tag: noindex" in head
    tag = (await fetch(club.url))[1]["ETag"]
    head, body = await raw_answer(club, "GET /", f"If-None-Match: {tag}")
    assert head.startswith("HTTP/1.1 304") and not body
    assert (await raw_answer(club, "DELETE /"))[0].startswith("HTTP/1.1 405")
