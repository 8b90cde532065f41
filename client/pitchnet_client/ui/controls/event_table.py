"""What a table's screen knows of the club's event that the game is played for."""

from typing import NamedTuple

from pitchnet.wording.text import clean_text
from pitchnet_client.net.events import EventFeed


class EventStatus(NamedTuple):
    """The event and its round in words, and the seconds until the last hand if there is a limit."""

    title: str
    seconds_left: float | None
    may_organise: bool


class EventTable:
    """Reads the hall's news for one table, and notes that the player has asked to organise."""

    def __init__(self, feed: EventFeed) -> None:
        self._feed = feed
        self._title = ""
        self.wants_to_organise = False

    @property
    def status(self) -> EventStatus:
        feed = self._feed
        place = feed.place
        if place and place.call:
            self._title = self._title or clean_text(place.title, 70)
        ends_at = place.ends_at if place and place.call else 0
        seconds_left = max(0.0, ends_at - feed.lobby_time()) if ends_at else None
        return EventStatus(self._title, seconds_left, bool(feed.listed and feed.listed.organiser))
