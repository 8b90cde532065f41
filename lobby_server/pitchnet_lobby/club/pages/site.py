"""Which page a path leads to, and who may see it."""

import re
import sqlite3
from functools import lru_cache
from typing import Final

from pitchnet_lobby.club import ladder
from pitchnet_lobby.club.events import stored
from pitchnet_lobby.club.export import event_csv, standings_csv
from pitchnet_lobby.club.pages.event import event_list, overview, whole
from pitchnet_lobby.club.pages.game import game_section
from pitchnet_lobby.club.pages.html import document
from pitchnet_lobby.club.pages.ladder import season_section
from pitchnet_lobby.club.pages.links import below_link
from pitchnet_lobby.club.store import Store
from pitchnet_lobby.club.times import zone_of
from pitchnet_lobby.hooks import Page
from pitchnet_lobby.settings import Settings

FINISHED_LISTED: Final = 20
_PAGES_KEPT: Final = 16


class Site:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings, self._store, self._zone = settings, store, zone_of(settings)
        self._cached = lru_cache(_PAGES_KEPT)(lambda path, _revision: self._render(path))

    def page(self, path: str) -> Page | None:
        if linked := below_link(self._store.reader, path):
            path = linked
        elif not (self._settings.membership == "open" or self._settings.public_page):
            return None
        return self._cached(path, self._store.revision())

    def _render(self, path: str) -> Page | None:
        db = self._store.reader
        if path == "/":
            return self._front(db)
        found = re.fullmatch(r"/(season|event|game)-([1-9][0-9]{0,8})(\.csv|\.pitch|)", path)
        if not found:
            return None
        kind, number, suffix = found[1], int(found[2]), found[3]
        if kind == "game" and suffix == ".pitch":
            record = ladder.record_of(db, number)
            return Page("application/octet-stream", record) if record else None
        if kind == "game" and not suffix and (game := game_section(db, number, self._zone)):
            return self._html(f"Game {number}", game, live=False)
        if kind == "event" and suffix != ".pitch" and (event := stored.load(db, number)):
            if suffix:
                return _csv(event_csv(event))
            body = whole(event, stored.acts(db, event=number), self._zone)
            return self._html(event.name, body, live=event.state != "finished")
        for season in ladder.seasons(db) if self._settings.ladder else ():
            if (kind, number) == ("season", season.id) and suffix != ".pitch":
                if suffix:
                    return _csv(standings_csv(db, season))
                return self._html(season.name, season_section(db, season, self._zone), live=False)
        return None

    def _front(self, db: sqlite3.Connection) -> Page | None:
        """The events in play come first. With none, the latest to finish stays on the wall."""
        events, zone = stored.listed_events(db, FINISHED_LISTED), self._zone
        if not (events or self._settings.ladder):
            return None
        playing, coming, finished = (
            [event for event in events if event.state == state]
            for state in ("playing", "signing-up", "finished")
        )
        filling = [event for event in coming if event.entries]
        shown = playing or finished[:1] + filling[:1]
        parts = [overview(event, zone) for event in shown]
        parts.append(event_list("Coming events", [it for it in coming if it not in shown], zone))
        title = shown[0].name if shown else "Events"
        if self._settings.ladder:
            season = ladder.find_season(db, None)
            parts.append(season_section(db, season, zone))
            title = title if shown else season.name
        parts.append(event_list("Past events", [it for it in finished if it not in shown], zone))
        return self._html(title, "\n".join(parts), live=True)

    def _html(self, title: str, body: str, *, live: bool) -> Page:
        text = document(self._settings, title, body, live=live)
        return Page("text/html; charset=utf-8", text.encode())


def _csv(text: str) -> Page:
    # Without the mark, Excel reads accented names in the machine's old code page.
    return Page("text/csv; charset=utf-8", text.encode("utf-8-sig"))
