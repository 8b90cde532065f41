"""`pitchnet bot --stdio`: answers the bot protocol on standard input and output."""

import sys
from contextlib import closing

from pitchnet.bots.protocol import MAX_LINE_BYTES, read_request, write_answer, write_error
from pitchnet.errors import PitchError
from pitchnet_client.bots.levels import make_bot


def serve_stdio(level: str, seed: int | None = None) -> int:
    """Answer until the input ends. A bad request gets `{"error": ...}`, and the status is 1."""
    status, stdin, stdout = 0, sys.stdin.buffer, sys.stdout.buffer
    with closing(make_bot(level, seed)) as bot:
        while line := stdin.readline(MAX_LINE_BYTES + 1):
            rest = line
            while len(rest) > MAX_LINE_BYTES and not rest.endswith(b"\n"):
                rest = stdin.readline(MAX_LINE_BYTES + 1)
            if not line.strip():
                continue
            try:
                answer = write_answer(bot.choose(read_request(line)))
            except PitchError as error:
                print(error, file=sys.stderr)
                answer, status = write_error(str(error)), 1
            stdout.write(answer)
            stdout.flush()
    return status
