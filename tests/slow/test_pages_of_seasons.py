"""Whatever befalls a season, each of the club's pages can be made, and each link leads to one."""

import html
import re
from urllib.parse import urljoin, urlsplit

import pytest

from pitchnet.wire import events as wire
from pitchnet_lobby.club.web.pages import Pages
from pitchnet_lobby.hooks import PageRequest
from pitchnet_lobby.settings import LobbySettings
from tests.support.season import NAME, Season


class BrowsedSeason(Season):
    """Every link is followed after each of the organiser's acts."""

    pages = None

    def act(self, act):
        done = super().act(act)
        self.pages = self.pages or Pages(LobbySettings(bind="127.0.0.1", ladder=True), self.db)
        self.follow_every_link()
        return done

    def follow_every_link(self):
        reached = {"/"}
        waiting = ["/"]
        while waiting:
            url = urlsplit(here := waiting.pop())
            page = self.pages.page(PageRequest(url.path, url.query, 7424))
            assert page, here
            links = re.findall(r'<a [^>]*href="([^"#]+)', page.body.decode())
            targets = {urljoin(here, html.unescape(link)) for link in links}
            waiting += targets - reached
            reached |= targets


@pytest.mark.parametrize("kind", ["mixer", "swiss", "league", "knockout"])
@pytest.mark.parametrize("seed", range(3))
def test_every_link_leads_to_a_page(kind, seed):
    season = BrowsedSeason(kind, seed)
    for _ in range(2):
        season.play_night()
        season.act(wire.Create(NAME, like=NAME))
