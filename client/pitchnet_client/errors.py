"""The client's own kinds of refusal, and the system's as a sentence."""

from pitchnet.errors import PitchError


class UsageError(PitchError):
    """A wrong call, which exits with 2."""


class InputError(PitchError):
    """Input has ended or leads nowhere, so no menu can carry on."""


class NoAnswerError(InputError):
    def __init__(self) -> None:
        super().__init__("The input ended before anything was chosen.")


def os_error_words(error: OSError) -> str:
    place = f"{error.filename}: " if error.filename else ""
    return f"{place}{error.strerror or error}."
