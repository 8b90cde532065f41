"""The club's page in Chromium, on a phone and on the wall, from a real lobby."""

import asyncio
import re
from contextlib import ExitStack

import pytest
from msgspec.structs import replace
from selenium.webdriver.support.wait import WebDriverWait

from pitchnet.rules import PRESETS
from pitchnet_lobby.cli import main
from tests.support.browser import PHONE, WALL, Browser
from tests.support.lobby import PATIENCE_SECONDS, LobbyProcess
from tests.support.proxies import Site
from tests.support.sample_club import NAMES, sample_club
from tests.support.tables import TableGroup

MARKUP = ["<img src=x>", "<b>Ben</b>", '"><script>x', "Tom &amp; 'Jo'"]
TOO_WIDE = "document.documentElement.scrollWidth > innerWidth"
TOO_TALL = "document.documentElement.scrollHeight > innerHeight"
CUT_OFF = (
    "[...document.querySelectorAll('small, .bracket')].some(it => it.scrollWidth > it.clientWidth)"
)


@pytest.fixture(scope="module")
def browser():
    with Browser() as browser:
        yield browser


@pytest.fixture
def data(tmp_path):
    return tmp_path / "club"


@pytest.fixture
def lobby(data):
    with LobbyProcess("--data", data, "--ladder", "--name", "<u>Jacks") as lobby:
        yield lobby


@pytest.fixture
def command(data, capsys):
    def run(*words):
        assert main([*map(str, words), "--data", str(data), "--bind", "127.0.0.1"]) == 0
        return capsys.readouterr().out

    return run


def wait_for(browser, condition):
    WebDriverWait(browser, PATIENCE_SECONDS, 0.1).until(lambda _: condition())


def correct(command, event, reason):
    place = ["--round", 1, "--table", 1]
    command("event", "result", event, *place, "--scores", 12, 1, "--reason", reason)


@pytest.mark.parametrize("size", [PHONE, WALL])
def test_every_page_fits_loads_only_its_own_and_shows_markup_as_text(browser, lobby, data, size):
    names = MARKUP + NAMES[:8]
    with sample_club(data) as sample:
        for days in -14, -7:
            sample.play(sample.event("<i>Night", names=names, days=days, rounds=2))
        sample.play(sample.event("Winter", "league", names, days=-9, rounds=0), 4)
        sample.play(sample.event("Cup", "knockout", names, days=-3, rounds=0))
        sample.event("<i>Night", names=names, days=2)
        game = sample.keep(TableGroup(replace(PRESETS["three-a-side"], target=3)).play(), names)
    paths = ["", "events", "series-1", "season-1", "games-1", "player-1", f"game-{game}"]
    browser.get_log("browser")
    for path in paths + [f"event-{number}" for number in range(1, 6)]:
        browser.show(f"{lobby.url}/{path}", size)
        assert not browser.value(TOO_WIDE), path
        assert "<u>Jacks" in browser.text and any(name in browser.text for name in MARKUP + NAMES)
        assert not browser.value("document.querySelector('u, i, bdi *, body script, img:not(.qr)')")
        fetched = browser.value("performance.getEntriesByType('resource').map(it => it.name)")
        assert all(url.startswith(f"http://127.0.0.1:{lobby.port}/") for url in fetched)
    assert all(name in browser.text for name in MARKUP)
    assert browser.get_log("browser") == []


@pytest.mark.parametrize(
    ("kind", "games", "options"),
    [
        ("mixer", 17, {}),
        ("mixer", None, {}),
        ("mixer", 17, {"house_bots": True}),
        ("swiss", 17, {}),
        ("league", 5, {"rounds": 0}),
        ("knockout", 5, {"rounds": 0}),
    ],
)
def test_thirty_players_fit_on_the_wall(browser, lobby, data, kind, games, options):
    with sample_club(data) as sample:
        sample.play(sample.event("Tuesday", kind, days=-0.05, **options), games)
        sample.event("Friday", days=3)
    browser.show(lobby.url, WALL)
    assert not (browser.value(TOO_TALL) or browser.value(TOO_WIDE))
    assert all(name in browser.text for name in NAMES)
    assert browser.value("parseFloat(getComputedStyle(document.body).fontSize)") >= 16
    assert browser.value("document.querySelector('.qr').naturalWidth") > 0


@pytest.mark.parametrize(
    "events",
    [
        [("mixer", 30, 17), ("league", 30, 5)],
        [("mixer", 30, None), ("knockout", 30, 5)],
        [("mixer", 12, 4), ("league", 8, 1), ("knockout", 8, 1)],
    ],
)
def test_events_that_are_on_together_share_the_wall(browser, lobby, data, events):
    with sample_club(data) as sample:
        for kind, players, games in events:
            rounds = 3 if kind == "mixer" else 0
            number = sample.event(f"Our {kind}", kind, NAMES[:players], days=-0.05, rounds=rounds)
            sample.play(number, games)
    for scripts in True, False:
        browser.show(lobby.url, WALL, scripts=scripts)
        assert not (browser.value(TOO_TALL) or browser.value(TOO_WIDE) or browser.value(CUT_OFF))
        assert all(f"Our {kind}" in browser.text for kind, _, _ in events)


def test_the_wall_cuts_no_note_and_leads_to_those_it_has_no_room_for(browser, lobby, data, command):
    with sample_club(data) as sample:
        sample.play(sample.event("Tuesday", days=-0.05), 17)
    for round_ in 1, 2:
        for table in range(1, 8):
            command(
                "event", "void", "Tuesday", "--round", round_, "--table", table, "--reason", "?"
            )
    browser.show(lobby.url, WALL)
    assert not (browser.value(TOO_TALL) or browser.value(CUT_OFF))
    assert "Round 2: void game" in browser.text and "Round 1: void game" not in browser.text
    browser.find_element("class name", "more").click()
    assert "Round 2: void game, 0. Round 1: void game, 0" in browser.text


def test_on_a_phone_a_score_stands_beside_its_own_names(browser, lobby, data):
    with sample_club(data) as sample:
        sample.play(sample.event("Tuesday", days=-0.05), 7 + 4)
    browser.show(lobby.url, PHONE)
    sides = browser.find_elements("css selector", ".side:has(.score)")
    assert len(sides) == 8 and not browser.value(TOO_WIDE)
    for side in sides:
        names = side.find_element("class name", "who").rect
        score = side.find_element("class name", "score").rect
        assert names["y"] < score["y"] + score["height"] / 2 < names["y"] + names["height"]
    name = sides[0].find_element("css selector", ".name a")
    clicked = name.text
    name.click()
    assert browser.find_element("tag name", "h1").text == clicked


def test_without_scripts_the_wall_reads_and_reloads_itself(browser, lobby, data):
    with sample_club(data) as sample:
        sample.play(sample.event("Tuesday", days=-0.05), 17)
    browser.show(lobby.url, WALL, scripts=False)
    assert all(name in browser.text for name in NAMES) and not browser.value(TOO_TALL)
    assert browser.find_elements("css selector", "meta[http-equiv=refresh]")


def test_an_open_page_shows_a_correction_and_outlives_a_restart(browser, lobby, data, command):
    with sample_club(data) as sample:
        sample.play(sample.event("Tuesday", days=-7))
    browser.show(f"{lobby.url}/event-1", PHONE)
    browser.execute_script("window.neverReloaded = true; scrollTo(0, 600)")
    correct(command, "Tuesday", "Counted again")
    wait_for(browser, lambda: "Counted again" in browser.text)
    lobby.kill()
    wait_for(browser, lambda: "Out of date" in browser.text)
    assert "Final standings" in browser.text
    correct(command, "Tuesday", "And once more")
    lobby.start()
    wait_for(browser, lambda: "And once more" in browser.text)
    assert "Out of date" not in browser.text
    assert browser.value("window.neverReloaded") and browser.value("scrollY") > 400


@pytest.mark.parametrize(("proxy", "path", "size"), [("caddy", "", PHONE), ("nginx", "/p", WALL)])
def test_the_secret_link_works_through_a_proxy(browser, tmp_path, data, command, proxy, path, size):
    with sample_club(data) as sample:
        sample.play(sample.event("Tuesday", days=-0.05), 3)
    link = re.search(r"/members/\w+", command("page", "link"))[0]
    with ExitStack() as stack:
        site = Site(tmp_path, stack)
        lobby = site.lobby("--data", data, "--membership", "invitation", "--path", path)
        asyncio.run(getattr(site, proxy)(path, lobby))
        browser.show(f"{site.url}{path}/", size)
        assert "for members" in browser.text and NAMES[0] not in browser.text
        assert browser.value("getComputedStyle(document.body).margin") == "0px"

        browser.show(site.url + path + link, size)
        assert not browser.find_elements("class name", "qr")
        assert link.rpartition("/")[2] not in browser.page_source
        browser.find_element("link text", NAMES[0]).click()
        assert browser.current_url == f"https://localhost:{site.port}{path}{link}/player-1"

        lobby.kill()
        wait_for(browser, lambda: "Out of date" in browser.text)
        assert NAMES[0] in browser.text
        command("page", "revoke")
        lobby.start()
        wait_for(browser, lambda: "This link does not work" in browser.text)
        assert NAMES[0] not in browser.text
