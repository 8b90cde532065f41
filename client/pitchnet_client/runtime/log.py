"""The client's log file: what peers did wrong, and where the program itself failed."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Final

from pitchnet.errors import PitchError
from pitchnet.version import __version__

MAX_LOG_BYTES: Final = 64 * 1024
"""The size limit of the log file, and of the one older file that is kept beside it."""
_MAX_FRAMES: Final = 40


class _LogFile(RotatingFileHandler):
    """A handler that writes nothing private, and never interrupts a game."""

    def format(self, record: logging.LogRecord) -> str:
        """Format a record without the text of libraries and exceptions.

        That text might quote cards, chat or keys.
        """
        is_ours = record.name.startswith("pitchnet_client")
        message = record.getMessage() if is_ours else f"a problem in {record.funcName}"
        lines = [f"{logging.Formatter().formatTime(record)} {__version__} {record.name}: {message}"]
        error = record.exc_info[1] if record.exc_info else None
        if error:
            for frame in traceback.extract_tb(error.__traceback__, -_MAX_FRAMES):
                file = "/".join(Path(frame.filename).parts[-2:])
                lines.append(f"  {file}:{frame.lineno} in {frame.name}")
            lines.append(f"  {type(error).__name__}")
        return "\n".join(lines)

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            Path(self.baseFilename).parent.mkdir(0o700, parents=True, exist_ok=True)
        if not Path(self.baseFilename).is_fifo():  # Opening one would wait for a reader.
            super().emit(record)

    def handleError(self, record: logging.LogRecord) -> None:
        """Ignore the error: a log that cannot be written is no reason to print over a game."""


@contextmanager
def logging_to(path: Path) -> Iterator[None]:
    """Write warnings to the file at `path` within the block.

    An unexpected exception is logged there too, and raised again as a `PitchError` that names the
    file.
    """
    handler = _LogFile(path, maxBytes=MAX_LOG_BYTES, backupCount=1, encoding="utf-8", delay=True)
    logging.root.addHandler(handler)
    try:
        yield
    except (PitchError, OSError):
        raise
    except Exception as error:
        logging.getLogger(__name__).exception("an unexpected error")
        raise PitchError(
            f"pitchnet met a fault of its own ({type(error).__name__}). Any game is kept, and "
            f"the details are in {path}"
        ) from error
    finally:
        logging.root.removeHandler(handler)
        handler.close()
