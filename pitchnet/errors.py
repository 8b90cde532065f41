"""Refusals. Each carries a sentence that can be shown to a player as it is."""


class PitchError(Exception):
    """Something was refused, and the message says why."""


class UsageError(PitchError):
    """A wrong flag, variable or argument, which exits with 2."""


class RulesError(PitchError):
    """Rules that are mistyped or cannot work."""


class NotationError(PitchError):
    """Text that is not a card or an action."""


class IllegalActionError(PitchError):
    """A well-formed action that the rules forbid here."""


class WireError(PitchError):
    """Bytes from a peer or a file that are malformed, too large or wrongly signed."""


class UpgradeError(PitchError):
    """Something sound that only a later release understands."""


def os_error_words(error: OSError) -> str:
    place = f"{error.filename}: " if error.filename else ""
    return f"{place}{error.strerror or error}."
