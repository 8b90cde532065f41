"""The client's own kinds of refusal."""

from pitchnet.errors import PitchError


class InputError(PitchError):
    """Input has ended or leads nowhere, so no menu can carry on."""


class NoAnswerError(InputError):
    def __init__(self) -> None:
        super().__init__("The input ended before anything was chosen.")
