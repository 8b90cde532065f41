"""How both commands end: with a status, and with a sentence in place of a traceback."""

import errno
from collections.abc import Callable
from contextlib import suppress
from typing import TextIO

from pitchnet.errors import PitchError, UsageError, os_error_words


def exit_status_of(command: Callable[[], int], stdout: TextIO | None, stderr: TextIO | None) -> int:
    """A stream is `None` where a service has started the program without it."""
    try:
        status = command()
        if stdout:
            stdout.flush()
        return status
    except KeyboardInterrupt:
        return 130
    except PitchError as error:
        status, sentence = 2 if isinstance(error, UsageError) else 1, str(error)
    except OSError as error:
        status, sentence = 1, "" if _is_closed_pipe(error, stdout) else os_error_words(error)
    if stdout:
        _flush_or_close(stdout)
    if stderr and sentence:
        print(sentence, file=stderr)
    return status


def _is_closed_pipe(error: OSError, stdout: TextIO | None) -> bool:
    """Windows calls a closed pipe an invalid argument, so one more write has to tell them apart."""
    if error.errno == errno.EINVAL and stdout:
        try:
            print(file=stdout, flush=True)
        except OSError:
            return True
    return isinstance(error, BrokenPipeError)


def _flush_or_close(stream: TextIO) -> None:
    """Python flushes an open stream once more at exit, and would complain."""
    try:
        stream.flush()
    except OSError:
        with suppress(OSError):
            stream.close()
