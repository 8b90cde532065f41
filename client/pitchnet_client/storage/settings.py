"""Reads and writes `settings.toml`: the player's preferences, and the choices they last made.

The player may edit the file. So a bad value costs only that one setting, a file with a bad value is
never overwritten, and a change keeps the file's comments and order.
"""

import os
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, Final, Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from pitchnet.errors import PitchError
from pitchnet.parsing.decoding import decode_toml
from pitchnet.parsing.options import (
    OptionReader,
    WrongValueError,
    read_value,
    without_version,
    write_options,
)
from pitchnet.parsing.typed import find_name
from pitchnet.rules import Rules
from pitchnet.rules.read import read_rules, short_options
from pitchnet.wording.text import clean_name, clean_text
from pitchnet_client.storage.home import home_folder, write_private
from pitchnet_client.storage.user_files import read_own_file

SETTINGS_VERSION: Final = 1
PACES: Final = {"instant": 0.0, "fast": 0.3, "normal": 0.7, "slow": 1.5}
"""The named paces, as the seconds taken by each move that the player does not make."""
LEVEL_DESCRIPTIONS: Final = {
    "easy": "plays by rules of thumb",
    "normal": "a strong player",
    "expert": "stronger, and thinks for a moment",
}
"""The bot levels that the file may name, each with a description. It never names a program."""
_SLOWEST_PACE: Final = 10.0
_HEADING: Final = "# pitchnet's settings. You may edit them, and add comments."
_OLD_HEADING: Final = "# pitchnet rewrites this file when a setting changes, and keeps no comments."
"""The heading that earlier releases wrote. It is replaced at the next change."""


class SettingsError(PitchError):
    """A setting, or a settings file, that cannot be used."""


class Settings(Struct, frozen=True, kw_only=True):
    """The player's settings. The field names are the keys of the file."""

    name: str = ""
    """The player's name. It is empty until they have given one."""
    lobby: str = ""
    """The address of the lobby that the player last used."""
    place: Literal["lobby", "lan", "internet"] = "lobby"
    """Where the player hosted last. With no `lobby`, "lobby" means this network."""
    transit: str = ""
    """The URLs of transit relays, separated by commas. Empty means the default relay."""
    relays_explained: str = ""
    """The relays whose privacy notice has been shown."""
    level: str = "normal"
    """The level of the player's bots."""
    pace: float = PACES["normal"]
    """The seconds that a bot's move takes."""
    ascii: bool = False
    """Whether to draw with ASCII characters only."""
    four_colour: bool = False
    """Whether each suit has a colour of its own."""
    bell: bool = True
    """Whether to ring the terminal's bell, as when it is the player's turn."""
    confirm: bool = False
    """Whether a move must be confirmed before it is made."""
    plain: bool = False
    """Whether to use plain mode, which prints lines instead of drawing a full screen."""
    rules: Rules = Rules()

    @property
    def player_name(self) -> str:
        """The name to play under: the login name stands in until one is given."""
        login = os.environ.get("USER") or os.environ.get("USERNAME") or ""
        return self.name or clean_name(login.capitalize())


def settings_path() -> Path:
    """Return the path of the settings file, which may not exist yet."""
    return home_folder() / "settings.toml"


def load_settings() -> tuple[Settings, str]:
    """Return the settings, and a message about any faults in the file ("" if it has none).

    A setting that is missing or faulty has its default value.
    """
    path = settings_path()
    if not path.exists():
        return Settings(), ""
    try:
        settings, faults = read_settings(read_own_file(path))
    except PitchError as error:
        settings = Settings()
        faults = [str(error)]
    if not faults:
        return settings, ""
    return settings, f"{path}: {' '.join(faults[:3])} The file is left as it is."


def save_settings(**changes: Any) -> None:
    """Change the named settings in the file. Raises `SettingsError` if the file has a fault."""
    before, fault = load_settings()
    if fault:
        raise SettingsError(fault)
    after = replace(before, **changes)
    if after == before:
        return
    path = settings_path()
    if not path.exists():
        write_private(path, write_settings(after))
        return
    from pitchnet_client.storage.toml_editing import edited

    old = _as_written(before)
    changed = {name: value for name, value in _as_written(after).items() if value != old[name]}
    data = read_own_file(path).replace(_OLD_HEADING.encode(), _HEADING.encode())
    write_private(path, edited(data, changed))


def set_aside_settings() -> Path:
    """Rename a faulty settings file, and return its new path.

    A fresh file is written in its place, with the settings that could be read.
    """
    path = settings_path()
    settings, _ = load_settings()
    names = (path.with_name(f"settings-faulty-{number}.toml") for number in count(1))
    kept = path.rename(next(name for name in names if not name.exists()))
    write_private(path, write_settings(settings))
    return kept


def remember(**used: Any) -> None:
    """Save choices that were just made, such as `name`. Empty values and failures are ignored."""
    with suppress(PitchError, OSError):
        save_settings(**{key: value for key, value in used.items() if value})


def read_settings(data: bytes) -> tuple[Settings, list[str]]:
    """Parse a settings file, and return the settings and a message for each faulty one.

    A faulty setting has its default value.
    """
    faults: list[str] = []
    pairs = without_version(decode_toml(data).items(), SETTINGS_VERSION)
    return Settings(**_READER.read(pairs, faults)), faults


def read_setting(key: str, typed: object) -> tuple[str, Any]:
    """Parse one setting as a person wrote it, and return its proper name and its value."""
    return _READER.read([(key, typed)]).popitem()


def read_pace(typed: object) -> float:
    """Parse a pace, given by name or as a number, into seconds. Raises `WrongValueError`."""
    if name := find_name(typed, PACES):
        return PACES[name]
    with suppress(ValueError, RecursionError):
        seconds = float(str(typed).replace(",", "."))
        if 0 <= seconds <= _SLOWEST_PACE:
            return seconds
    raise WrongValueError(f"{', '.join(PACES)} or 0 to {_SLOWEST_PACE:g} seconds")


def _read_name(typed: object) -> str:
    name = read_value(str, typed)
    return clean_name(name) if name else ""


def _read_transit(typed: object) -> str:
    from pitchnet.wire.invite import MAX_RELAYS, parse_relays  # Too slow for the first menu.

    urls = typed if isinstance(typed, list) else [typed]
    text = " ".join(read_value(str, url) for url in urls)
    try:
        return str(parse_relays(text)) if text else ""
    except PitchError:
        raise WrongValueError(
            f"up to {MAX_RELAYS} URLs such as tcp://relay.example.org:4001"
        ) from None


_SPECIAL_READERS: Final = {
    "name": _read_name,
    "lobby": lambda typed: clean_text(read_value(str, typed), 300),
    "transit": _read_transit,
    "level": Literal[*LEVEL_DESCRIPTIONS],
    "pace": read_pace,
    "rules": lambda typed: read_rules(typed if isinstance(typed, dict) else {"preset": typed}),
}
_READER: Final = OptionReader("setting", SettingsError, Settings.__annotations__ | _SPECIAL_READERS)


def pace_name(seconds: float) -> str | float:
    """Return the name of this pace, or the number itself if it has no name."""
    return next((name for name, pace in PACES.items() if pace == seconds), seconds)


def write_settings(settings: Settings) -> bytes:
    """Return the contents of a new settings file that holds these settings."""
    values: dict[str, Any] = {"version": SETTINGS_VERSION} | _as_written(settings)
    rules = write_options(values.pop("rules"))
    return f"{_HEADING}\n{write_options(values)}\n[rules]\n{rules}".encode()


def _as_written(settings: Settings) -> dict[str, Any]:
    """Return the settings by name, with each value in the form that the file uses."""
    worded = {"pace": pace_name(settings.pace), "rules": short_options(settings.rules)}
    return asdict(settings) | worded
