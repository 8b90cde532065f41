"""Loads rules by name or from a file, and saves a player's house rules under a name."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from pitchnet.errors import PitchError, RulesError, UsageError
from pitchnet.parsing.decoding import decode_toml
from pitchnet.parsing.options import NewerFileError
from pitchnet.parsing.typed import describe_value, find_name, suggestion
from pitchnet.rules import PRESETS, Rules
from pitchnet.rules.file import read_rule_flag, read_rules_file, write_rules_file
from pitchnet.rules.read import read_rules
from pitchnet_client.storage.home import home_folder, home_path, write_private
from pitchnet_client.storage.user_files import read_own_file, read_user_file


def load_rules(source: str | None, changes: Sequence[str] = ()) -> Rules:
    """Return the rules that `source` names, with `KEY=VALUE` changes applied.

    `source` is a preset, the name of saved rules, or a file. None means the default rules.
    """
    path = None if source is None else _file_for(source)
    try:
        changed = [read_rule_flag(change) for change in changes]
        if path is None:
            return read_rules({} if source is None else {"preset": source}, *changed)
    except RulesError as error:
        raise UsageError(str(error)) from None
    try:
        return read_rules(read_rules_file(read_user_file(path)), *changed)
    except PitchError as error:
        raise RulesError(f"{path}: {error}") from None


def saved_names() -> list[str]:
    """Return the names of the player's saved rules, in order."""
    return sorted(path.stem for path in home_path().glob("rules/*.toml"))


def save_rules(name: str, rules: Rules) -> Path:
    """Save rules under `name`, replacing any of that name, and return the file's path.

    The file's stem is the name by which to load them.
    """
    stem = "-".join(name.lower().split())
    if not re.fullmatch(r"\w[\w-]{0,39}", stem):
        raise UsageError(
            f"{describe_value(name)} cannot name rules. Use up to 40 letters, digits or -."
        )
    if _is_preset(stem):
        raise UsageError(f"{stem} is a preset. Choose another name for your rules.")
    path = home_folder("rules") / f"{find_name(stem, saved_names()) or stem}.toml"
    fresh = write_rules_file(rules)
    write_private(path, _replacement_text(path, fresh) if path.exists() else fresh)
    return path


def _replacement_text(path: Path, fresh: bytes) -> bytes:
    """Return the existing file edited to hold the options in `fresh`, so that its comments stay.

    A file that cannot be edited is renamed out of the way, and `fresh` is returned as it is.
    """
    from pitchnet_client.storage.toml_editing import edited

    try:
        old = read_own_file(path)
        read_rules_file(old)
        if not any(isinstance(value, dict) for value in decode_toml(old).values()):
            return edited(old, decode_toml(fresh), drop_others=True)
    except NewerFileError as error:
        raise RulesError(f"{path}: {error}") from None
    except PitchError:
        pass  # It is broken, or JSON.
    names = (path.with_suffix(f".old-{number}") for number in count(1))
    path.rename(next(name for name in names if not name.exists()))
    return fresh


def _is_preset(typed: str) -> bool:
    """Check whether `typed` means a preset. Saved rules win if a later preset takes their name."""
    return bool(find_name(typed, PRESETS)) and not find_name(typed, saved_names())


def _file_for(source: str) -> Path | None:
    """Return the file that `source` names, or None if it names a preset."""
    if _is_preset(source):
        return None
    if re.search(r"[./\\]", source):
        return Path(source)
    saved = saved_names()
    if name := find_name(source, saved):
        return home_path() / "rules" / f"{name}.toml"
    with suppress(OSError):
        if Path(source).is_file():
            return Path(source)
    raise UsageError(
        f"Unknown preset {describe_value(source)}. {suggestion(source, [*PRESETS, *saved])}"
    )
