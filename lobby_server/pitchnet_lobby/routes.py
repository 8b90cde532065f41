"""What a path leads to: the hall, a room, or a page."""

from http import HTTPStatus
from typing import Final

from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from pitchnet.wire.hall import HALL_PATH
from pitchnet.wire.invite import is_code
from pitchnet.wire.room import room_path
from pitchnet_lobby.hooks import Hooks
from pitchnet_lobby.peer import Peer
from pitchnet_lobby.settings import Settings

ROOMS_PATH: Final = room_path("")

_PAGE_HEADERS: Final = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
    "Connection": "close",
}


def local_path(request: Request, settings: Settings) -> str:
    """The path below the sub-path, which a proxy may strip or leave."""
    path, prefix = request.path.partition("?")[0], settings.path
    if not prefix or not f"{path}/".startswith(f"{prefix}/"):
        return path
    below = path.removeprefix(prefix)
    # Under a sub-path named /lobby or /table, a path that is already stripped starts with it too.
    stripped = "Sec-WebSocket-Key" in request.headers and not is_socket_path(below, settings)
    return path if stripped else below


def is_socket_path(path: str, settings: Settings) -> bool:
    if path == HALL_PATH:
        return not settings.rooms_only
    return path.startswith(ROOMS_PATH) and is_code(path.removeprefix(ROOMS_PATH))


def answer_request(peer: Peer, settings: Settings, hooks: Hooks) -> Response:
    path, respond = peer.path, peer.protocol.reject
    if path == "/healthz":
        return respond(HTTPStatus.OK, "ok\n")
    if not path:
        response = respond(HTTPStatus.MOVED_PERMANENTLY, "")
        response.headers["Location"] = f"{settings.path}/"
        return response
    if page := hooks.page(path):
        headers = {"Content-Type": page.content_type, "Content-Length": str(len(page.body))}
        return Response(HTTPStatus.OK, "OK", Headers(headers | _PAGE_HEADERS), page.body)
    if path == "/":
        return respond(HTTPStatus.OK, "This is a pitchnet lobby.\n")
    return respond(HTTPStatus.NOT_FOUND, "There is nothing here.\n")
