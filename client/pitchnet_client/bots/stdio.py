"""`pitchnet bot --stdio`: answers the bot protocol on standard input and output."""

import sys
from contextlib import closing
from typing import IO

from pitchnet.bots.protocol import MAX_LINE_BYTES, read_request, write_answer, write_error
from pitchnet.errors import PitchError
from pitchnet_client.bots.levels import make_bot


def serve_stdio(level: str, seed: int | None = None) -> int:
    """Answer each request with a bot of this level until the input ends, and return the status.

    A bad request is answered with `{"error": ...}`, and makes the exit status 1.
    """
    status = 0
    with closing(make_bot(level, seed)) as bot:
        while line := _read_line(sys.stdin.buffer):
            if not line.strip():
                continue
            try:
                answer = write_answer(bot.choose(read_request(line)))
            except PitchError as error:
                print(error, file=sys.stderr)
                answer = write_error(str(error))
                status = 1
            sys.stdout.buffer.write(answer)
            sys.stdout.buffer.flush()
    return status


def _read_line(stream: IO[bytes]) -> bytes:
    """Read one line. If it is too long, return just enough to show that, and skip the rest."""
    line = chunk = stream.readline(MAX_LINE_BYTES + 1)
    while len(chunk) > MAX_LINE_BYTES and not chunk.endswith(b"\n"):
        chunk = stream.readline(MAX_LINE_BYTES + 1)
    return line
