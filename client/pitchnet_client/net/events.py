"""What a hall last said about its club's events."""

from collections import deque
from typing import Final

from pitchnet.wire import events as wire

_CHAT_LINES_KEPT: Final = 200


class EventFeed:
    """Its names and sentences are as the lobby sent them."""

    def __init__(self) -> None:
        self.listed: wire.Events | None = None
        self.answer: wire.Answer | None = None
        self.follow(0)

    def follow(self, event: int) -> None:
        self._event = event
        self.news: wire.News | None = None
        self.place: wire.Place | None = None
        self.placings: tuple[wire.Placing, ...] = ()
        self.chat: deque[wire.Said] = deque(maxlen=_CHAT_LINES_KEPT)

    def hear(self, message: object) -> None:
        match message:
            case wire.Events():
                self.listed = message
            case wire.Answer():
                self.answer = message
            case wire.News(event) if event.id == self._event:
                self.news = message
            case wire.Place(self._event):
                self.place = message
            case wire.Placings(self._event, rows):
                self.placings = rows
            # The hall sends its latest lines again on each new connection.
            case wire.Said(self._event) if message not in self.chat:
                self.chat.append(message)
