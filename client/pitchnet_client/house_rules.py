"""Rules from the command line, from a file, or saved under a name."""

import argparse
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Final

from pitchnet.decoding import decode_json, decode_text, decode_toml
from pitchnet.errors import PitchError, RulesError
from pitchnet.rules import PRESETS, Rules
from pitchnet.rules.read import read_options, read_rules, short_options
from pitchnet.typed import find_name, fold, shown, suggestion, whole_number
from pitchnet_client.cli import UsageError
from pitchnet_client.home import home_folder, write_private
from pitchnet_client.user_files import read_user_file

FILE_VERSION: Final = 1


class _NewerFileError(RulesError):
    pass


def add_rules_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rules",
        metavar="PRESET|FILE",
        help="a preset, saved house rules or a TOML file (see `pitchnet rules --list`)",
    )
    parser.add_argument(
        "--rule",
        metavar="KEY=VALUE",
        action="append",
        default=[],
        help="change one option, as in target=21; may be repeated",
    )


def rules_from_args(args: argparse.Namespace) -> Rules | None:
    """None when neither flag is given."""
    if args.rules is None and not args.rule:
        return None
    return load_rules(args.rules, args.rule)


def load_rules(source: str | None, changes: Sequence[str] = ()) -> Rules:
    """The rules that a preset, saved name or file stands for, with `KEY=VALUE` changes."""
    changed = [_read_change(change) for change in changes]
    path = None if source is None else _file_for(source)
    if path is None:
        try:
            return read_rules({} if source is None else {"preset": source}, *changed)
        except RulesError as error:
            raise UsageError(str(error)) from None
    try:
        return read_rules(_read_file(path), *changed)
    except PitchError as error:
        raise RulesError(f"{path}: {error}") from None


def saved_names() -> list[str]:
    return sorted(path.stem for path in home_folder("rules").glob("*.toml"))


def save_rules(name: str, rules: Rules) -> Path:
    """Save, in place of any rules of that name. The file's stem is the name to load them by."""
    stem = "-".join(name.lower().split())
    if not re.fullmatch(r"\w[\w-]{0,39}", stem):
        raise UsageError(f"{shown(name)} cannot name rules. Use up to 40 letters, digits or -.")
    if find_name(stem, PRESETS):
        raise UsageError(f"{stem} is a preset. Choose another name for your rules.")
    path = home_folder("rules") / f"{find_name(stem, saved_names()) or stem}.toml"
    try:
        _read_file(path)
    except _NewerFileError as error:
        raise RulesError(f"{path}: {error}") from None
    except PitchError:
        pass  # Absent or broken, so there is nothing to keep.
    options = {"version": FILE_VERSION} | short_options(rules)
    lines = (f"{key} = {json.dumps(value)}\n" for key, value in options.items())
    write_private(path, "".join(lines).encode())
    return path


def _read_change(change: str) -> dict[str, Any]:
    key, equals, value = change.partition("=")
    if not equals:
        raise UsageError(f"--rule takes KEY=VALUE, as in target=21, not {shown(change)}.")
    try:
        return read_options({key: value.strip().strip("\"'")})
    except RulesError as error:
        raise UsageError(str(error)) from None


def _file_for(source: str) -> Path | None:
    """None for a preset."""
    if find_name(source, PRESETS):
        return None
    if re.search(r"[./\\]", source):
        return Path(source)
    saved = saved_names()
    if name := find_name(source, saved):
        return home_folder("rules") / f"{name}.toml"
    if Path(source).is_file():
        return Path(source)
    raise UsageError(f"Unknown preset {shown(source)}. {suggestion(source, [*PRESETS, *saved])}")


def _read_file(path: Path) -> dict[str, Any]:
    """TOML, or the JSON of `pitchnet rules --json`. The options may stand under `[rules]`."""
    data = read_user_file(path)
    is_json = decode_text(data).lstrip().startswith("{")
    options: dict[str, Any] = {}
    for key, value in (decode_json(data) if is_json else decode_toml(data)).items():
        if fold(key) == "version":
            _check_version(value)
        elif fold(key) == "rules" and isinstance(value, dict):
            if twice := options.keys() & value.keys():
                raise RulesError(f"The option {shown(min(twice))} is given twice.")
            options |= value
        else:
            options[key] = value
    return options


def _check_version(typed: object) -> None:
    version = whole_number(typed)
    if version is not None and version > FILE_VERSION:
        raise _NewerFileError("These rules were saved by a newer pitchnet. Upgrade to use them.")
    if version != FILE_VERSION:
        raise RulesError(f"version must be {FILE_VERSION}, not {shown(typed)}.")
