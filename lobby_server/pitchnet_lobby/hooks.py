"""The interface through which a club adds members, a ladder, events and pages to a lobby."""

from http import HTTPStatus
from typing import NamedTuple

from pitchnet.wire.events import AskEvents, EventAnswer, EventRequest, Events, ToEvents
from pitchnet.wire.greeting import Hello
from pitchnet.wire.hall import Ladder, Receipt, Upload, Welcome
from pitchnet_lobby.peer import Peer


class PageRequest(NamedTuple):
    """A browser's request: the path below the lobby's sub-path, the query, and the local port."""

    path: str
    query: str
    port: int


class HttpAnswer(NamedTuple):
    """What to send a browser. `routes.py` adds the headers."""

    content_type: str
    body: bytes
    status: HTTPStatus = HTTPStatus.OK
    location: str = ""
    """The target, if this is a redirect."""


class Hooks:
    """The calls that a lobby makes wherever a club may act.

    This base class is an open lobby that stores nothing: it admits everyone, and has no ladder,
    events or pages. `club.service.Club` overrides each method.
    """

    def referee_key(self) -> bytes | None:
        """Return the public key of the ladder's referee, or None if there is no ladder."""
        return None

    def is_house_bot_sign_in(self, hello: Hello) -> bool:
        """Return whether the hello is from a house bot of this lobby.

        Such a bot dials no other lobby, so the host that it signed need not be checked.
        """
        return False

    def member_name(self, key: bytes) -> str:
        """Return the club's name for the member who has this key, or "" for anyone else."""
        return ""

    async def admit(self, peer: Peer, hello: Hello) -> None:
        """Decide on a peer that has proven its key. Raise `RefusedError` to keep it out."""

    async def page(self, request: PageRequest) -> HttpAnswer | None:
        """Return the web page that was asked for, or None if this lobby has no pages."""
        return None

    def amend_welcome(self, welcome: Welcome) -> Welcome:
        """Return the hall's welcome with whatever the club adds to it."""
        return welcome

    def entered_hall(self, peer: Peer) -> None:
        """React to a peer that has just entered the hall."""

    def left_hall(self, peer: Peer) -> None:
        """React to a peer that has just left the hall."""

    def send_ladder(self, peer: Peer) -> None:
        """Answer a peer that asks for the ladder."""
        peer.send(Ladder())

    def receive_upload(self, peer: Peer, piece: Upload) -> None:
        """Take one piece of a game's record that a peer sends to the referee."""
        if piece.last:
            peer.send(Receipt(piece.table, "refused", "This lobby keeps no ladder."))

    def receive_event_message(self, peer: Peer, message: ToEvents) -> None:
        """Handle a peer's message about the club's events."""
        if isinstance(message, AskEvents):
            peer.send(Events(()))
        elif isinstance(message, EventRequest):
            peer.send(EventAnswer(False, "This lobby holds no events."))
