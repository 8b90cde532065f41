"""HTTP routing: tells the paths of the hall and rooms from pages, and answers page requests."""

from hashlib import sha256
from http import HTTPStatus
from typing import Final

from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from pitchnet.wire.hall import HALL_PATH
from pitchnet.wire.invite import is_code
from pitchnet.wire.room import room_path
from pitchnet_lobby.hooks import Hooks, HttpAnswer, PageRequest
from pitchnet_lobby.monitoring import log
from pitchnet_lobby.peer import Peer
from pitchnet_lobby.settings import LobbySettings

ROOMS_PATH: Final = room_path("")
"""What comes before the code in a room's path."""

_NO_PAGES_TEXT: Final = (
    "This is a pitchnet lobby.\n"
    "It has no web pages. To play here, give its address to: pitchnet --lobby ADDRESS"
)
_FAULT_TEXT: Final = (
    "This page cannot be shown just now. Try again, or tell whoever runs the lobby."
)
_PAGE_HEADERS: Final = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; "
    "connect-src 'self'; img-src data:; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex, nofollow",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "private, no-cache",
    "Allow": "GET, HEAD",
    "Connection": "close",
}


def local_path(request: Request, settings: LobbySettings) -> str:
    """Return the request's path without its query, and without the setting `path` in front.

    A proxy may or may not have stripped that sub-path already.
    """
    path = request.path.partition("?")[0]
    prefix = settings.path
    if not prefix or not f"{path}/".startswith(f"{prefix}/"):
        return path
    below = path.removeprefix(prefix)
    # Under a sub-path named /lobby or /table, a path that is already stripped starts with it too.
    is_websocket = "Sec-WebSocket-Key" in request.headers
    was_stripped = is_websocket and not is_socket_path(below, settings)
    return path if was_stripped else below


def is_socket_path(path: str, settings: LobbySettings) -> bool:
    """Return whether the path is a room's, or the hall's in a lobby that has a hall."""
    if path == HALL_PATH:
        return not settings.rooms_only
    return path.startswith(ROOMS_PATH) and is_code(path.removeprefix(ROOMS_PATH))


async def answer_request(
    peer: Peer, request: Request, settings: LobbySettings, hooks: Hooks
) -> Response:
    """Return the response to a plain HTTP request: the health check, a page or an error.

    A page that the browser already has, going by its ETag, is not sent again.
    """
    page = await _page_for(peer, request, settings, hooks)
    status = page.status
    headers = Headers(_PAGE_HEADERS)
    headers["Content-Type"] = page.content_type
    headers["Content-Length"] = str(len(page.body))
    if page.location:
        headers["Location"] = page.location
    if status is HTTPStatus.OK:
        tag = f'"{sha256(page.body).hexdigest()[:32]}"'
        headers["ETag"] = tag
        if any(tag in known for known in request.headers.get_all("If-None-Match")):
            status = HTTPStatus.NOT_MODIFIED
    has_body = request.method != "HEAD" and status is not HTTPStatus.NOT_MODIFIED
    return Response(status, status.phrase, headers, page.body if has_body else b"")


async def _page_for(
    peer: Peer, request: Request, settings: LobbySettings, hooks: Hooks
) -> HttpAnswer:
    if request.method not in ("GET", "HEAD"):
        return _text("This page can only be read.", HTTPStatus.METHOD_NOT_ALLOWED)
    if peer.path == "/healthz":
        return _text("ok")
    if not peer.path:
        return _text("", HTTPStatus.MOVED_PERMANENTLY)._replace(location=f"{settings.path}/")
    port = peer.transport.get_extra_info("sockname")[1]
    query = request.path.partition("?")[2]
    try:
        page = await hooks.page(PageRequest(peer.path, query, port))
    except Exception as error:
        log.error("A fault spoilt one page", exc_info=error)
        return _text(_FAULT_TEXT, HTTPStatus.INTERNAL_SERVER_ERROR)
    if page:
        return page
    return _text(_NO_PAGES_TEXT, HTTPStatus.OK if peer.path == "/" else HTTPStatus.NOT_FOUND)


def _text(text: str, status: HTTPStatus = HTTPStatus.OK) -> HttpAnswer:
    return HttpAnswer("text/plain; charset=utf-8", f"{text}\n".encode(), status)
