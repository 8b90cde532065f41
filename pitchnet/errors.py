"""The exceptions shared by all three packages.

The message of each is a sentence that can be shown to a player as it is.
"""


class PitchError(Exception):
    """The base of every error that pitchnet reports with a message instead of a traceback."""


class UsageError(PitchError):
    """A command was given a wrong flag, argument or environment variable. It exits with 2."""


class RulesError(PitchError):
    """A rule option is mistyped, or the options cannot work together."""


class NotationError(PitchError):
    """Text cannot be read as a card, an action or a part of a sheet."""


class IllegalActionError(PitchError):
    """An action is well formed, but the rules forbid it at this point."""


class WireError(PitchError):
    """Bytes from a peer or a file are malformed, too large or wrongly signed."""


class UpgradeError(PitchError):
    """Data is valid, but only a later release of pitchnet understands it."""


def os_error_words(error: OSError) -> str:
    """Describe an operating system error in one sentence, with the file's name if it has one."""
    place = f"{error.filename}: " if error.filename else ""
    return f"{place}{error.strerror or error}."
