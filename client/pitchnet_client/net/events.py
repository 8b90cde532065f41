"""What a hall last said about its club's events."""

import time
from collections import deque
from typing import Final

from pitchnet.errors import PitchError
from pitchnet.wire import events as wire
from pitchnet.wording.text import clean_text

_CHAT_LINES_KEPT: Final = 200


class RefusalError(PitchError):
    """A club's refusal of a request. One that is `doubted` can be confirmed."""

    def __init__(self, answer: wire.EventAnswer) -> None:
        super().__init__(clean_text(answer.message, 900))
        self.doubted = answer.doubted


class EventFeed:
    """Keeps the latest message of each kind. Its names and sentences are as they were sent."""

    def __init__(self) -> None:
        self.listed: wire.Events | None = None
        self.reply: wire.EventReply | None = None
        self._clock_offset = time.time() - time.monotonic()
        self.follow(0)

    def follow(self, event: int) -> None:
        self._event = event
        self.news: wire.RoundNews | None = None
        self.place: wire.PlayerPlace | None = None
        self.placings: tuple[wire.Placing, ...] = ()
        self.chat: deque[wire.EventChatLine] = deque(maxlen=_CHAT_LINES_KEPT)

    def lobby_time(self) -> float:
        """Give the time by the lobby's clock, from which this computer's may differ."""
        return time.monotonic() + self._clock_offset

    def hear(self, message: object) -> None:
        match message:
            case wire.Events():
                self.listed = message
            case wire.EventAnswer() | wire.Detail() | wire.People() | wire.Past() | wire.Total():
                self.reply = message
            case wire.Clock(now):
                self._clock_offset = now - time.monotonic()
            case wire.RoundNews(event) if event.id == self._event:
                self.news = message
            case wire.PlayerPlace(self._event):
                self.place = message
            case wire.Placings(self._event, rows):
                self.placings = rows
            # The hall sends its latest lines again on each new connection.
            case wire.EventChatLine(self._event) if message not in self.chat:
                self.chat.append(message)
