"""What a player prefers and used last: `settings.toml`."""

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
    UnfitError,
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
"""Seconds for each move that the player does not make."""
LEVEL_NOTES: Final = {
    "easy": "plays by rules of thumb",
    "normal": "a strong player",
    "expert": "stronger, and thinks for a moment",
}
"""The levels that a file may name. It never names a program to run."""
_SLOWEST_PACE: Final = 10.0
_HEADING: Final = "# pitchnet's settings. You may edit them, and add comments."
_OLD_HEADING: Final = "# pitchnet rewrites this file when a setting changes, and keeps no comments."


class SettingsError(PitchError):
    """A setting, or a settings file, that cannot be used."""


class Settings(Struct, frozen=True, kw_only=True):
    name: str = ""
    """Empty until the player has given one."""
    lobby: str = ""
    place: Literal["lobby", "lan", "internet"] = "lobby"
    """Where the player hosted last. With no `lobby`, "lobby" means this network."""
    transit: str = ""
    """Transit relays between commas. Empty means the default one."""
    relays_explained: str = ""
    """Those of which the player has been told what they see."""
    level: str = "normal"
    pace: float = PACES["normal"]
    ascii: bool = False
    four_colour: bool = False
    bell: bool = True
    confirm: bool = False
    plain: bool = False
    rules: Rules = Rules()

    @property
    def player_name(self) -> str:
        """The name to play under: the login name stands in until one is given."""
        login = os.environ.get("USER") or os.environ.get("USERNAME") or ""
        return self.name or clean_name(login.capitalize())


def settings_path() -> Path:
    return home_folder() / "settings.toml"


def load_settings() -> tuple[Settings, str]:
    """All of the file that can be used, and a message on the rest ("" if there is none)."""
    path = settings_path()
    if not path.exists():
        return Settings(), ""
    try:
        settings, faults = read_settings(read_own_file(path))
    except PitchError as error:
        settings, faults = Settings(), [str(error)]
    return settings, f"{path}: {' '.join(faults[:3])} The file is left as it is." if faults else ""


def save_settings(**changes: Any) -> None:
    """Change these settings in the file. One with a fault is never overwritten."""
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


def set_aside() -> Path:
    """Keep a faulty file under another name, and save what could be read of it."""
    path, (settings, _) = settings_path(), load_settings()
    names = (path.with_name(f"settings-faulty-{number}.toml") for number in count(1))
    kept = path.rename(next(name for name in names if not name.exists()))
    write_private(path, write_settings(settings))
    return kept


def remember(**used: Any) -> None:
    """Note settings that were just used, such as `name`. No game is held up if that fails."""
    with suppress(PitchError, OSError):
        save_settings(**{key: value for key, value in used.items() if value})


def read_settings(data: bytes) -> tuple[Settings, list[str]]:
    """The settings, with the default in place of each that has a fault, and those faults."""
    faults: list[str] = []
    pairs = without_version(decode_toml(data).items(), SETTINGS_VERSION)
    return Settings(**_READER.read(pairs, faults)), faults


def read_setting(key: str, typed: object) -> tuple[str, Any]:
    """One setting's name and value, from the way that a person wrote them."""
    return _READER.read([(key, typed)]).popitem()


def read_pace(typed: object) -> float:
    if name := find_name(typed, PACES):
        return PACES[name]
    with suppress(ValueError, RecursionError):
        if 0 <= (seconds := float(str(typed).replace(",", "."))) <= _SLOWEST_PACE:
            return seconds
    raise UnfitError(f"{', '.join(PACES)} or 0 to {_SLOWEST_PACE:g} seconds")


def _read_transit(typed: object) -> str:
    from pitchnet.wire.invite import MAX_RELAYS, parse_relays  # Too slow for the first menu.

    text = " ".join(read_value(str, url) for url in (typed if isinstance(typed, list) else [typed]))
    try:
        return str(parse_relays(text)) if text else ""
    except PitchError:
        raise UnfitError(f"up to {MAX_RELAYS} URLs such as tcp://relay.example.org:4001") from None


_SPECIAL_KINDS: Final = {
    "name": lambda typed: (name := read_value(str, typed)) and clean_name(name),
    "lobby": lambda typed: clean_text(read_value(str, typed), 300),
    "transit": _read_transit,
    "level": Literal[*LEVEL_NOTES],
    "pace": read_pace,
    "rules": lambda typed: read_rules(typed if isinstance(typed, dict) else {"preset": typed}),
}
_READER: Final = OptionReader("setting", SettingsError, Settings.__annotations__ | _SPECIAL_KINDS)


def pace_name(seconds: float) -> str | float:
    return next((name for name, pace in PACES.items() if pace == seconds), seconds)


def write_settings(settings: Settings) -> bytes:
    values: dict[str, Any] = {"version": SETTINGS_VERSION} | _as_written(settings)
    rules = write_options(values.pop("rules"))
    return f"{_HEADING}\n{write_options(values)}\n[rules]\n{rules}".encode()


def _as_written(settings: Settings) -> dict[str, Any]:
    worded = {"pace": pace_name(settings.pace), "rules": short_options(settings.rules)}
    return asdict(settings) | worded
