"""Serves the club's site from a running lobby: access, static files, caching and the thread.

`pages.py` renders the pages themselves.
"""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from http import HTTPStatus
from importlib.resources import files
from pathlib import Path
from typing import Final

from pitchnet_lobby.club.database import open_database
from pitchnet_lobby.club.web.links import link_prefix
from pitchnet_lobby.club.web.pages import Pages
from pitchnet_lobby.hooks import HttpAnswer, PageRequest
from pitchnet_lobby.settings import LobbySettings

_STATIC_TYPES: Final = {"/style.css": "text/css", "/live.js": "text/javascript"}
_CACHED_PAGES: Final = 32


class ClubSite:
    """Answers browsers' requests for one club.

    One thread makes every answer, with its own connection to the database, so that a slow page
    holds up no table.
    """

    def __init__(self, settings: LobbySettings) -> None:
        self._settings = settings
        self._thread = ThreadPoolExecutor(1, "club-page")
        self._db = self._thread.submit(open_database, Path(settings.data)).result()
        self._pages = Pages(settings, self._db)
        self._cached_render = lru_cache(_CACHED_PAGES)(self._render)

    async def page(self, request: PageRequest) -> HttpAnswer:
        """Return the answer to a request: a page, a file, a redirect or a refusal."""
        return await asyncio.wrap_future(self._thread.submit(self._answer, request))

    def close(self) -> None:
        """Finish the requests that are queued, and close the database."""
        self._thread.submit(self._db.close)
        self._thread.shutdown()

    def _answer(self, request: PageRequest) -> HttpAnswer:
        self._db.execute("BEGIN")  # So that all of a page's queries see the same moment.
        try:
            return self._answer_visitor(request)
        finally:
            self._db.rollback()

    def _answer_visitor(self, request: PageRequest) -> HttpAnswer:
        prefix = link_prefix(self._db, request.path)
        path = request.path.removeprefix(prefix)
        root = f"{self._settings.path}{prefix}/"
        if not path:
            return HttpAnswer("text/plain", b"", HTTPStatus.FOUND, location=root)
        if path in _STATIC_TYPES:
            content = (files(__package__) / "static" / path[1:]).read_bytes()
            return HttpAnswer(f"{_STATIC_TYPES[path]}; charset=utf-8", content)
        if not (prefix or self._settings.has_public_page):
            return self._pages.members_only(root, path)
        (revision,) = self._db.execute("PRAGMA data_version").fetchone()
        minute = int(time.time()) // 60  # What is on tonight changes with the clock too.
        page = self._cached_render(request._replace(path=path), revision, minute)
        return page or self._pages.not_found(root)

    def _render(self, request: PageRequest, revision: int, minute: int) -> HttpAnswer | None:
        """Render a page. `revision` and `minute` are only there to key the cache."""
        return self._pages.page(request)
