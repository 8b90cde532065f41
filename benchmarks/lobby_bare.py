"""A bare WebSocket relay, which is the baseline that `lobby_cost` compares the lobby with.

It is the least that the websockets library allows, with compression off, on the same event loop
(uvloop) as the lobby. It prints its URL once it listens.
"""

from collections import defaultdict
from contextlib import suppress

import uvloop
from websockets.asyncio.server import ServerConnection, broadcast, serve
from websockets.exceptions import ConnectionClosed

rooms: defaultdict[str, set[ServerConnection]] = defaultdict(set)


async def relay(connection: ServerConnection) -> None:
    """Forward each frame of this connection to all the others that asked for the same path."""
    assert connection.request
    room = rooms[connection.request.path]
    room.add(connection)
    with suppress(ConnectionClosed):
        async for frame in connection:
            broadcast(room - {connection}, frame)
    room.remove(connection)


async def main() -> None:
    """Serve on a free loopback port until the process is killed."""
    async with serve(relay, "127.0.0.1", 0, compression=None) as server:
        print(f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
        await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(main())
