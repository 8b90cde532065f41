"""Running a command so that it ends with an exit status and a sentence, not a traceback.

Both `pitchnet` and `pitchnet-lobby` run through `exit_status_of`.
"""

import errno
from collections.abc import Callable
from contextlib import suppress
from typing import TextIO

from pitchnet.errors import PitchError, UsageError, os_error_words


def exit_status_of(command: Callable[[], int], stdout: TextIO | None, stderr: TextIO | None) -> int:
    """Run a command and return its exit status, printing any expected error to `stderr`.

    The status is 130 after Ctrl-C, 2 for a `UsageError`, and 1 for any other `PitchError` or
    `OSError`. A closed pipe is not reported. A stream is None where a service has started the
    program without it.
    """
    try:
        status = command()
        if stdout:
            stdout.flush()
        return status
    except KeyboardInterrupt:
        return 130
    except PitchError as error:
        status = 2 if isinstance(error, UsageError) else 1
        sentence = str(error)
    except OSError as error:
        status = 1
        sentence = "" if _is_closed_pipe(error, stdout) else os_error_words(error)
    if stdout:
        _flush_or_close(stdout)
    if stderr and sentence:
        print(sentence, file=stderr)
    return status


def _is_closed_pipe(error: OSError, stdout: TextIO | None) -> bool:
    """Return whether the error means that the reader of our output has gone.

    Windows reports a closed pipe as an invalid argument, so one more write has to tell them apart.
    """
    if error.errno == errno.EINVAL and stdout:
        try:
            print(file=stdout, flush=True)
        except OSError:
            return True
    return isinstance(error, BrokenPipeError)


def _flush_or_close(stream: TextIO) -> None:
    """Flush the stream, or close it if that fails, so that Python does not complain at exit."""
    try:
        stream.flush()
    except OSError:
        with suppress(OSError):
            stream.close()
