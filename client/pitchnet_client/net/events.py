"""A client's copy of what a lobby's hall last said about its club's events.

The hall's client passes each message to an `EventFeed`, and the menus read the feed.
"""

import time
from collections import deque
from typing import Final

from pitchnet.errors import PitchError
from pitchnet.wire import events as wire
from pitchnet.wording.text import clean_text

_CHAT_LINES_KEPT: Final = 200


class RefusalError(PitchError):
    """A club's refusal of a request.

    If `doubted` is true, the act only looked like a slip, and can be sent again with `confirm`.
    """

    def __init__(self, answer: wire.EventAnswer) -> None:
        super().__init__(clean_text(answer.message, 900))
        self.doubted = answer.doubted


class EventFeed:
    """The latest message of each kind about the club's events, and about the one being followed.

    Names and sentences are as the lobby sent them, so clean them before showing them.
    """

    def __init__(self) -> None:
        self.listed: wire.Events | None = None
        """The club's list of events."""
        self.reply: wire.EventReply | None = None
        """The reply to the latest request."""
        self._clock_offset = time.time() - time.monotonic()
        self.follow(0)

    def follow(self, event: int) -> None:
        """Forget the last event's news, and keep that of the event with this id. 0 is none.

        This sends nothing: the hall is told separately, with `Follow`.
        """
        self._followed_event = event
        self.news: wire.RoundNews | None = None
        self.place: wire.PlayerPlace | None = None
        self.placings: tuple[wire.Placing, ...] = ()
        self.chat: deque[wire.EventChatLine] = deque(maxlen=_CHAT_LINES_KEPT)

    def lobby_time(self) -> float:
        """Return the time by the lobby's clock, from which this computer's may differ."""
        return time.monotonic() + self._clock_offset

    def receive(self, message: object) -> None:
        """Keep a message from the hall. News of any event but the followed one is ignored."""
        match message:
            case wire.Events():
                self.listed = message
            case (
                wire.EventAnswer()
                | wire.EventDetail()
                | wire.People()
                | wire.PastEvents()
                | wire.Total()
            ):
                self.reply = message
            case wire.Clock(now):
                self._clock_offset = now - time.monotonic()
            case wire.RoundNews(event) if event.id == self._followed_event:
                self.news = message
            case wire.PlayerPlace(event=self._followed_event):
                self.place = message
            case wire.Placings(event=self._followed_event, rows=rows):
                self.placings = rows
            # The hall sends its latest lines again on each new connection.
            case wire.EventChatLine(event=self._followed_event) if message not in self.chat:
                self.chat.append(message)
