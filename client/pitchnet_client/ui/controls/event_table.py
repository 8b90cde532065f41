"""What a table's screen knows of the club's event that the game is played for."""

from typing import NamedTuple

from pitchnet.wording.text import clean_text
from pitchnet_client.net.events import EventFeed


class EventStatus(NamedTuple):
    """What a table shows about its event at one moment."""

    title: str
    """The event and its round, in words."""
    seconds_left: float | None
    """The time until the round's last hand, or None if the round has no time limit."""
    may_organise: bool
    """Whether the player is one of the club's organisers."""


class EventTable:
    """Connects a table's screen to the event: it reads the lobby's news of the round."""

    def __init__(self, feed: EventFeed) -> None:
        self._feed = feed
        self._title = ""
        self.wants_to_organise = False
        """Set when the player leaves the table's screen to open the organiser's menu."""

    @property
    def status(self) -> EventStatus:
        """The event as it stands now. The title stays as it was when the table was first called."""
        feed = self._feed
        place = feed.place
        if place and place.call:
            self._title = self._title or clean_text(place.title, 70)
        ends_at = place.ends_at if place and place.call else 0
        seconds_left = max(0.0, ends_at - feed.lobby_time()) if ends_at else None
        may_organise = bool(feed.listed and feed.listed.organiser)
        return EventStatus(self._title, seconds_left, may_organise)
