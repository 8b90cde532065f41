"""The `version` of a file that people edit: rules, a player's settings, or a lobby's."""

from pitchnet.errors import PitchError
from pitchnet.parsing.typed import shown, whole_number


class FileVersionError(PitchError):
    """A version that this release does not read."""


class NewerFileError(FileVersionError):
    """A file of a later version, which must be left as it is."""


def check_version(typed: object, known: int, contents: str) -> None:
    """`contents` is a plural, such as `rules`."""
    version = whole_number(typed)
    if version is not None and version > known:
        raise NewerFileError(
            f"These {contents} were saved by a newer pitchnet. Upgrade to use them."
        )
    if version != known:
        raise FileVersionError(f"version must be {known}, not {shown(typed)}.")
