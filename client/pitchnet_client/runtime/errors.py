"""The errors raised when the player's input ends, or cannot be used to go on."""

from pitchnet.errors import PitchError


class InputError(PitchError):
    """The input has ended or is of no use, so no menu can carry on."""


class NoAnswerError(InputError):
    """The input ended while a question was waiting for its answer."""

    def __init__(self) -> None:
        super().__init__("The input ended before anything was chosen.")
