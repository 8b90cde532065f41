"""The `pitchnet-lobby` command."""

import argparse
import asyncio
import sys

from pitchnet.errors import PitchError
from pitchnet_lobby.server import DEFAULT_PORT, embedded_lobby


async def _serve(bind: str, port: int) -> None:
    async with embedded_lobby(bind, port) as bound:
        print(f"Lobby ready at ws://{bind or 'localhost'}:{bound}", flush=True)
        await asyncio.Future()


def main() -> int:
    parser = argparse.ArgumentParser(prog="pitchnet-lobby")
    parser.add_argument("--bind", default="")
    parser.add_argument("--port", type=int, default=DEFAULT_PORT)
    args = parser.parse_args()
    try:
        asyncio.run(_serve(args.bind, args.port))
    except PitchError as error:
        print(error, file=sys.stderr)
        return 1
    return 0
