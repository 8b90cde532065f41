"""Routes each path of the club's site to a template or a download, and renders it.

`site.py` has already decided that the visitor may see it. docs/club-page.md lists the paths.
"""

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
from pitchnet_lobby.club.web.rules import rules_in_words
from pitchnet_lobby.club.web.templating import environment
from pitchnet_lobby.hooks import HttpAnswer, PageRequest
from pitchnet_lobby.settings import LobbySettings

_NUMBERED_PATH: Final = re.compile(r"/([a-z]+)-([1-9][0-9]{0,8})(\.csv|\.pitch|)")
"""A path such as `/event-3` or `/game-12.pitch`, as its kind, number and suffix."""
_EVENTS_PER_PAGE: Final = 20
_ACTS_PER_PAGE: Final = 50
_LATEST_ACTS: Final = 8


class Pages:
    """Renders one club's pages from its database.

    Their links are relative, so that they stay below any sub-path and the members' secret link.
    """

    def __init__(self, settings: LobbySettings, db: sqlite3.Connection) -> None:
        self._settings = settings
        self._db = db
        self._zone = zone_of(settings)
        self._templates = environment(settings)

    def page(self, request: PageRequest) -> HttpAnswer | None:
        """Return the page or download that was asked for, or None if there is none."""
        query = parse_qs(request.query)
        page = _query_number(query, "page") or 1
        if request.path == "/":
            return self._front_page(self._address(request))
        if request.path == "/events":
            return self._events_page(page)
        found = _NUMBERED_PATH.fullmatch(request.path)
        if found is None:
            return None
        kind, digits, suffix = found.groups()
        number = int(digits)
        match kind, suffix:
            case "event", "":
                return self._event_page(number, page, self._address(request))
            case "log", "":
                return self._log_page(number, page)
            case "series", "":
                return self._series_page(number)
            case "season", "" if self._settings.ladder:
                return self._ladder_page(number, page)
            case "games", "":
                return self._games_page(number, page)
            case "game", "":
                game = hands.game_report(self._db, number, page)
                return self._html("game", game=game) if game else None
            case "player", "":
                return self._player_page(number, _query_number(query, "season"), page)
        return self._download(kind, number, suffix)

    def _download(self, kind: str, number: int, suffix: str) -> HttpAnswer | None:
        """Return standings as CSV or a game's record, or None if there is no such file."""
        match kind, suffix:
            case "event", ".csv":
                event = stored.load(self._db, number)
                return _csv(event_csv(event)) if event else None
            case "series", ".csv":
                nights = self._nights(number)
                return _csv(total_csv(series.total(nights))) if nights else None
            case "season", ".csv" if self._settings.ladder:
                season = self._season(number)
                return _csv(standings_csv(self._db, season)) if season else None
            case "game", ".pitch":
                record = ladder.record_of(self._db, number)
                return HttpAnswer("application/octet-stream", record) if record else None
        return None

    def not_found(self, root: str) -> HttpAnswer:
        """Return the page for a wrong address. `root` is the path of the front page."""
        return self._html("not_found", root=root)._replace(status=HTTPStatus.NOT_FOUND)

    def members_only(self, root: str, path: str) -> HttpAnswer:
        """Return the refusal for an outsider, which shows neither the club's name nor its pages."""
        page = self._html("members_only", root=root, had_link=path.startswith("/members/"))
        return page._replace(status=HTTPStatus.FORBIDDEN if path == "/" else HTTPStatus.NOT_FOUND)

    def _address(self, request: PageRequest) -> LobbyAddress:
        """Return the address for players, with the request's port, as the setting may be 0."""
        return public_address(replace(self._settings, port=request.port))

    def _front_page(self, address: LobbyAddress) -> HttpAnswer:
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
            matches=games.latest_matches(self._db, season),
        )

    def _events_page(self, page: int) -> HttpAnswer | None:
        span = paged(range(stored.count_past(self._db)), page, _EVENTS_PER_PAGE)
        if span is None:
            return None
        past = stored.past(self._db, len(span.items), (page - 1) * _EVENTS_PER_PAGE)
        coming = stored.listed_events(self._db, finished=0) if page == 1 else []
        return self._html(
            "events",
            coming=sorted(coming, key=lambda event: (event.state != "playing", event.when)),
            past=Paged([boards.event_row(event) for event in past], page, span.pages),
            series=seasons.all_series(self._db) if page == 1 else [],
        )

    def _event_page(self, number: int, page: int, address: LobbyAddress) -> HttpAnswer | None:
        event = stored.load(self._db, number)
        rounds = boards.rounds_page(event, self._zone, page) if event else None
        if event is None or rounds is None:
            return None
        acts = stored.acts(self._db, event=number)
        return self._html(
            "event",
            board=boards.board_of(event, self._zone, time.time()),
            rounds=rounds,
            acts=acts[::-1][:_LATEST_ACTS],
            act_count=len(acts),
            everyone=mentions.everyone(self._db),
            rules=rules_in_words(event.rules),
            in_series=seasons.is_in_series(self._db, event),
            address=address,
        )

    def _log_page(self, number: int, page: int) -> HttpAnswer | None:
        event = stored.load(self._db, number)
        acts = paged(stored.acts(self._db, event=number)[::-1], page, _ACTS_PER_PAGE)
        if not (event and acts):
            return None
        return self._html("log", event=event, acts=acts, everyone=mentions.everyone(self._db))

    def _nights(self, number: int) -> list[Event]:
        """List a series' nights, given the number of any of them."""
        event = stored.load(self._db, number)
        return stored.series(self._db, event.name, event.season) if event else []

    def _series_page(self, number: int) -> HttpAnswer | None:
        nights = self._nights(number)
        if not nights:
            return None
        return self._html(
            "series",
            total=series.total(nights),
            by_points=nights[-1].format == "mixer",
            season=self._season(nights[0].season),
            nights=[boards.event_row(night) for night in reversed(nights)],
        )

    def _ladder_page(self, number: int, page: int) -> HttpAnswer | None:
        season = self._season(number)
        ladder_rows = seasons.ladder_page(self._db, season, page) if season else None
        if season is None or ladder_rows is None:
            return None
        matches = games.latest_matches(self._db, season)
        return self._html("ladder", season=season, ladder_rows=ladder_rows, matches=matches)

    def _games_page(self, number: int, page: int) -> HttpAnswer | None:
        season = self._season(number)
        matches = games.season_page(self._db, season, page) if season else None
        if matches is None:
            return None
        return self._html("games", season=season, matches=matches)

    def _player_page(self, number: int, season: int | None, page: int) -> HttpAnswer | None:
        person = members.by_id(self._db, number)
        if person is None:
            return None
        profile = people.profile_of(self._db, person, season, page, self._zone, time.time())
        return self._html("player", profile=profile) if profile else None

    def _season(self, number: int) -> ladder.Season | None:
        return next((season for season in ladder.seasons(self._db) if season.id == number), None)

    def _html(self, template: str, **values: object) -> HttpAnswer:
        """Render a template, which also gets `root` and `seasons` unless `values` has them."""
        text = self._templates.get_template(f"{template}.html").render(
            {"root": "./", "seasons": ladder.seasons(self._db)} | values
        )
        return HttpAnswer("text/html; charset=utf-8", text.encode())


def _query_number(query: dict[str, list[str]], name: str) -> int | None:
    text = query.get(name, [""])[0]
    return int(text) if re.fullmatch(r"[0-9]{1,9}", text) else None


def _csv(text: str) -> HttpAnswer:
    # Without a byte-order mark, Excel reads accented names in the machine's old code page.
    return HttpAnswer("text/csv; charset=utf-8", text.encode("utf-8-sig"))
