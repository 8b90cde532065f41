"""Where a club plugs into the lobby. As they stand, the hooks are an open lobby with no memory."""

from http import HTTPStatus
from typing import NamedTuple

from pitchnet.wire.events import AskEvents, EventAnswer, EventRequest, Events, ToEvents
from pitchnet.wire.greeting import Hello
from pitchnet.wire.hall import Ladder, Receipt, Upload, Welcome
from pitchnet_lobby.peer import Peer


class PageRequest(NamedTuple):
    """What a browser asks for below the lobby's sub-path, and the port on which it came."""

    path: str
    query: str
    port: int


class HttpAnswer(NamedTuple):
    """The answer to a browser."""

    content_type: str
    body: bytes
    status: HTTPStatus = HTTPStatus.OK
    location: str = ""


class Hooks:
    def referee_key(self) -> bytes | None:
        return None

    def is_own_program(self, hello: Hello) -> bool:
        """Say whether a sign-in is by a program that this lobby runs, and that dials no other."""
        return False

    def member_name(self, key: bytes) -> str:
        """Give the name by which the club knows a member's key."""
        return ""

    async def admit(self, peer: Peer, hello: Hello) -> None:
        """Raise `RefusedError` to keep a proven key out."""

    async def page(self, request: PageRequest) -> HttpAnswer | None:
        return None

    def welcome(self, welcome: Welcome) -> Welcome:
        return welcome

    def entered_hall(self, peer: Peer) -> None:
        pass

    def left_hall(self, peer: Peer) -> None:
        pass

    def send_ladder(self, peer: Peer) -> None:
        peer.tell(Ladder())

    def upload(self, peer: Peer, piece: Upload) -> None:
        if piece.last:
            peer.tell(Receipt(piece.table, "refused", "This lobby keeps no ladder."))

    def event_message(self, peer: Peer, message: ToEvents) -> None:
        if isinstance(message, AskEvents):
            peer.tell(Events(()))
        elif isinstance(message, EventRequest):
            peer.tell(EventAnswer(False, "This lobby holds no events."))
