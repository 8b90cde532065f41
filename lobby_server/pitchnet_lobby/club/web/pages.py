"""Which page each path leads to, and what its template is given."""

import re
import sqlite3
import time
from http import HTTPStatus
from typing import Final
from urllib.parse import parse_qs

from msgspec.structs import replace

from pitchnet.wire.invite import LobbyAddress
from pitchnet_lobby.club import ladder, members
from pitchnet_lobby.club.events import series, stored
from pitchnet_lobby.club.events.model import Event
from pitchnet_lobby.club.export import event_csv, standings_csv, total_csv
from pitchnet_lobby.club.joining import page_url, public_address
from pitchnet_lobby.club.times import zone_of
from pitchnet_lobby.club.web import boards, front, games, hands, mentions, people, seasons
from pitchnet_lobby.club.web.paging import Paged, paged
from pitchnet_lobby.club.web.rules import told_rules
from pitchnet_lobby.club.web.templating import environment
from pitchnet_lobby.hooks import HttpAnswer, PageRequest
from pitchnet_lobby.settings import LobbySettings

_NUMBERED: Final = re.compile(r"/([a-z]+)-([1-9][0-9]{0,8})(\.csv|\.pitch|)")
_EVENTS_PER_PAGE: Final = 20
_ACTS_PER_PAGE: Final = 50
_LATEST_ACTS: Final = 8


class Pages:
    """Makes the club's pages. Their links are relative, to keep a sub-path and a members' link."""

    def __init__(self, settings: LobbySettings, db: sqlite3.Connection) -> None:
        self._settings = settings
        self._db = db
        self._zone = zone_of(settings)
        self._templates = environment(settings)

    def page(self, request: PageRequest) -> HttpAnswer | None:
        """Make the page at a path, or give None if there is none."""
        query = parse_qs(request.query)
        page = _number(query, "page") or 1
        if request.path == "/":
            return self._front(self._address(request))
        if request.path == "/events":
            return self._events(page)
        if not (found := _NUMBERED.fullmatch(request.path)):
            return None
        number = int(found[2])
        match found[1] + found[3]:
            case "event":
                return self._event(number, page, self._address(request))
            case "event.csv" if event := stored.load(self._db, number):
                return _csv(event_csv(event))
            case "series.csv" if nights := self._nights(number):
                return _csv(total_csv(series.total(nights)))
            case "log":
                return self._log(number, page)
            case "series":
                return self._series(number)
            case "season" if self._settings.ladder:
                return self._ladder(number, page)
            case "season.csv" if self._settings.ladder and (season := self._season(number)):
                return _csv(standings_csv(self._db, season))
            case "games":
                return self._games(number, page)
            case "game" if game := hands.told_game(self._db, number, page):
                return self._html("game", game=game)
            case "game.pitch" if record := ladder.record_of(self._db, number):
                return HttpAnswer("application/octet-stream", record)
            case "player":
                return self._player(number, _number(query, "season"), page)
        return None

    def not_found(self, root: str) -> HttpAnswer:
        return self._html("not_found", root=root)._replace(status=HTTPStatus.NOT_FOUND)

    def members_only(self, root: str, path: str) -> HttpAnswer:
        """Refuse an outsider, who is not even told the club's name or which pages exist."""
        page = self._html("members_only", root=root, had_link=path.startswith("/members/"))
        return page._replace(status=HTTPStatus.FORBIDDEN if path == "/" else HTTPStatus.NOT_FOUND)

    def _address(self, request: PageRequest) -> LobbyAddress:
        """Give the address for players. The setting's port may be 0, for any that is free."""
        return public_address(replace(self._settings, port=request.port))

    def _front(self, address: LobbyAddress) -> HttpAnswer:
        shown = front.front_page(self._db, self._zone, time.time())
        url = f"{page_url(address)}/" if self._settings.has_public_page else ""
        if shown.tonight:
            return self._html("tonight", front=shown, address=address, url=url)
        season = ladder.find_season(self._db, None)
        return self._html(
            "front",
            front=shown,
            address=address,
            url=url,
            leaders=seasons.leaders(self._db, season) if self._settings.ladder else [],
            matches=games.latest(self._db, season),
        )

    def _events(self, page: int) -> HttpAnswer | None:
        span = paged(range(stored.count_past(self._db)), page, _EVENTS_PER_PAGE)
        if span is None:
            return None
        past = stored.past(self._db, len(span.items), (page - 1) * _EVENTS_PER_PAGE)
        coming = stored.listed_events(self._db, 0) if page == 1 else []
        return self._html(
            "events",
            coming=sorted(coming, key=lambda event: (event.state != "playing", event.when)),
            past=Paged([boards.summary(event) for event in past], page, span.pages),
            series=seasons.all_series(self._db) if page == 1 else [],
        )

    def _event(self, number: int, page: int, address: LobbyAddress) -> HttpAnswer | None:
        event = stored.load(self._db, number)
        if event is None or (rounds := boards.rounds_page(event, self._zone, page)) is None:
            return None
        acts = stored.acts(self._db, event=number)
        return self._html(
            "event",
            board=boards.board(event, self._zone, time.time()),
            rounds=rounds,
            acts=acts[::-1][:_LATEST_ACTS],
            act_count=len(acts),
            everyone=mentions.everyone(self._db),
            rules=told_rules(event.rules),
            in_series=seasons.is_in_series(self._db, event),
            address=address,
        )

    def _log(self, number: int, page: int) -> HttpAnswer | None:
        event = stored.load(self._db, number)
        acts = paged(stored.acts(self._db, event=number)[::-1], page, _ACTS_PER_PAGE)
        if not (event and acts):
            return None
        return self._html("log", event=event, acts=acts, everyone=mentions.everyone(self._db))

    def _nights(self, number: int) -> list[Event]:
        """List a series' nights, given the number of any of them."""
        event = stored.load(self._db, number)
        return stored.series(self._db, event.name, event.season) if event else []

    def _series(self, number: int) -> HttpAnswer | None:
        if not (nights := self._nights(number)):
            return None
        return self._html(
            "series",
            total=series.total(nights),
            by_points=nights[-1].format == "mixer",
            season=self._season(nights[0].season),
            nights=[boards.summary(night) for night in reversed(nights)],
        )

    def _ladder(self, number: int, page: int) -> HttpAnswer | None:
        season = self._season(number)
        if season is None or (rungs := seasons.ladder_page(self._db, season, page)) is None:
            return None
        matches = games.latest(self._db, season)
        return self._html("ladder", season=season, rungs=rungs, matches=matches)

    def _games(self, number: int, page: int) -> HttpAnswer | None:
        season = self._season(number)
        if season is None or (matches := games.season_page(self._db, season, page)) is None:
            return None
        return self._html("games", season=season, matches=matches)

    def _player(self, number: int, season: int | None, page: int) -> HttpAnswer | None:
        person = members.by_id(self._db, number)
        if person is None:
            return None
        profile = people.profile(self._db, person, season, page, self._zone, time.time())
        return self._html("player", profile=profile) if profile else None

    def _season(self, number: int) -> ladder.Season | None:
        return next((season for season in ladder.seasons(self._db) if season.id == number), None)

    def _html(self, template: str, **values: object) -> HttpAnswer:
        text = self._templates.get_template(f"{template}.html").render(
            {"root": "./", "seasons": ladder.seasons(self._db)} | values
        )
        return HttpAnswer("text/html; charset=utf-8", text.encode())


def _number(query: dict[str, list[str]], name: str) -> int | None:
    text = query.get(name, [""])[0]
    return int(text) if re.fullmatch(r"[0-9]{1,9}", text) else None


def _csv(text: str) -> HttpAnswer:
    # Without the mark, Excel reads accented names in the machine's old code page.
    return HttpAnswer("text/csv; charset=utf-8", text.encode("utf-8-sig"))
