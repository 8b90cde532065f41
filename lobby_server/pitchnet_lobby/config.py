"""Reads and checks the lobby's settings, which `settings.py` defines.

They come from a TOML file, the environment and flags, each overriding the one before.
"""

import argparse
import json
import os
import re
import textwrap
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from ipaddress import ip_network
from pathlib import Path
from typing import Any, Final, get_origin
from zoneinfo import available_timezones

from pitchnet.errors import PitchError, UsageError
from pitchnet.parsing.decoding import BACKSLASH_HINT, MAX_FILE_BYTES, decode_text, decode_toml
from pitchnet.parsing.options import OptionReader, WrongValueError, read_value, without_version
from pitchnet.parsing.typed import describe_value, find_name, nearest_name
from pitchnet.rules import Rules
from pitchnet.rules.file import read_rule_flag, read_rules_file
from pitchnet.rules.read import format_value, read_options, read_rules
from pitchnet.wire.invite import parse_lobby
from pitchnet_lobby.settings import DEFAULTS, FIELDS, LobbySettings, read_member

ENVIRONMENT_PREFIX: Final = "PITCHNET_LOBBY_"
FILE_VERSION: Final = 1
"""The version of the settings file's format."""

_CONFIG_VARIABLE: Final = f"{ENVIRONMENT_PREFIX}CONFIG"
_PATH_SETTINGS: Final = ("data", "tls_certificate", "tls_key", "rules")


class SettingError(PitchError):
    """A setting that is wrong, or that does not fit another."""


def add_setting_flags(parser: argparse.ArgumentParser, *, listed_in_help: bool) -> None:
    """Add `--config` and a flag for each setting to a parser.

    A flag that is not given sets no attribute, so flags may stand before or after a subcommand.
    """
    group = parser.add_argument_group("settings")
    group.add_argument(
        "--config",
        metavar="FILE",
        default=argparse.SUPPRESS,
        help="A TOML file of settings. Each setting is also a flag, and a variable such as "
        f"{ENVIRONMENT_PREFIX}PORT.",
    )
    for name, (kind, meta) in FIELDS.items():
        options: dict[str, Any] = {"metavar": "N" if kind is int else "TEXT"}
        if kind is bool:
            options = {"action": argparse.BooleanOptionalAction}
        elif get_origin(kind) is tuple:
            options["action"] = "append"
        default = getattr(DEFAULTS, name)
        about = f"{meta.description} Default: {default}." if default else meta.description
        help_text = about if listed_in_help else argparse.SUPPRESS
        group.add_argument(_flag(name), default=argparse.SUPPRESS, help=help_text, **options)


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def sample_config() -> str:
    """Return a commented settings file, which changes nothing until a line is uncommented."""
    opening = (
        "Settings for pitchnet-lobby, each at its default. Give this file with --config, and try "
        "it with `pitchnet-lobby check`. Each key is also a flag (--max-connections) and a "
        f"variable ({ENVIRONMENT_PREFIX}MAX_CONNECTIONS). Paths start from this file's folder."
    )
    comment = partial(textwrap.fill, width=88, initial_indent="# ", subsequent_indent="# ")
    blocks = [comment(opening), f"version = {FILE_VERSION}"]
    for name, (_, meta) in FIELDS.items():
        default = json.dumps(getattr(DEFAULTS, name))
        blocks.append(f"{comment(meta.description or '')}\n#{name} = {default}")
    return "\n\n".join(blocks) + "\n"


def load_settings(flags: Mapping[str, object], environment: Mapping[str, str]) -> LobbySettings:
    """Combine the file, the environment and the flags into checked settings.

    `flags` holds the parsed arguments. A wrong flag or variable raises `UsageError`. A wrong file,
    or settings that conflict, raise `SettingError`.
    """
    file = flags.get("config") or environment.get(_CONFIG_VARIABLE)
    values = _read_config(Path(str(file))) if file else {}
    for source, key, raw in _overrides(flags, environment):
        try:
            values |= _READER.read([(key, raw)])
        except PitchError as error:
            raise UsageError(f"{source}: {error}") from None
    settings = LobbySettings(**values)
    for conflict in _conflicts(settings):
        raise SettingError(conflict)
    return settings


def _overrides(
    flags: Mapping[str, object], environment: Mapping[str, str]
) -> Iterator[tuple[str, str, object]]:
    """Yield each variable and then each flag: what the user typed, the setting, and the value."""
    for name, text in environment.items():
        if name.startswith(ENVIRONMENT_PREFIX) and name != _CONFIG_VARIABLE:
            yield name, name.removeprefix(ENVIRONMENT_PREFIX), text
    for name, raw in flags.items():
        if name in FIELDS:
            yield _flag(name), name, raw


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise SettingError(f"The file cannot be read: {error.strerror}.") from None


def _read_config(path: Path) -> dict[str, Any]:
    """Read a settings file. Paths in it are taken from the file's own folder."""
    try:
        content = _read_bytes(path)
        if not decode_text(content).strip():  # A failed save must not open a private club.
            raise SettingError("The file is empty. `pitchnet-lobby sample` prints one to edit.")
        values = _READER.read(_config_items(decode_toml(content)))
    except PitchError as error:
        raise SettingError(f"{path}: {error}") from None
    for name in _PATH_SETTINGS:
        if values.get(name) and (name != "rules" or _is_file_name(values[name])):
            values[name] = str(path.parent / values[name])
    return values


def _is_file_name(rules: str) -> bool:
    """Return whether the setting `rules` names a file rather than a preset."""
    return re.search(r"[./\\]", rules) is not None


def _config_items(table: dict[str, Any]) -> Iterator[tuple[str, object]]:
    """Yield a settings file's keys and values, with a `[rules]` table as `rules` and `rule`."""
    for key, raw in without_version(table.items(), FILE_VERSION):
        if isinstance(raw, dict) and find_name(key, ("rules", "rule")):
            options = read_options(raw.items())
            if "preset" in options:
                yield "rules", options.pop("preset")
            yield "rule", [f"{name}={format_value(value)}" for name, value in options.items()]
        else:
            yield key, raw


def _read_url_path(raw: object) -> str:
    path = read_value(str, raw).strip("/")
    if not re.fullmatch(r"[\w.~/-]*", path, re.ASCII):
        raise WrongValueError("like /pitch")
    return f"/{path}" if path else ""


def _read_file_path(raw: object) -> str:
    path: str = read_value(str, raw)
    if re.search(r"[\b\t\n\f\r]", path):  # In double quotes, the \t of C:\temp is a tab.
        raise SettingError(
            f"The path {describe_value(path)} holds a control character. {BACKSLASH_HINT}"
        )
    return os.path.expanduser(path)  # noqa: PTH111 (a Path would turn "" into ".")


def _read_timezone(raw: object) -> str:
    typed = read_value(str, raw)
    if not typed:
        return ""
    zones = available_timezones()
    zone = find_name(typed, zones)
    if zone is None:
        zone_by_city = {name.rpartition("/")[2]: name for name in sorted(zones)}
        nearest_city = nearest_name(typed.rpartition("/")[2], zone_by_city, 0.8)
        example = zone_by_city[nearest_city] if nearest_city else "America/Chicago"
        raise WrongValueError(f"a time zone, such as {example}")
    return zone


def _read_list(name: str, separators: str, read: Callable[[str], Any], raw: Any) -> tuple[str, ...]:
    """Read a list setting, given as a list or as one text. `separators` is a regex class."""
    texts = raw if isinstance(raw, list) else [raw]
    if not all(isinstance(text, str) for text in texts):
        raise WrongValueError("a list of texts")
    items = [item.strip() for text in texts for item in re.split(f"[{separators}]", text)]
    try:
        return tuple(read(item) for item in items if item)
    except PitchError as error:
        raise SettingError(f"{name}: {error}") from None


def _read_network(item: str) -> str:
    try:
        return str(ip_network(item, strict=False))
    except ValueError:
        raise SettingError(f"{describe_value(item)} is not an IP address or network.") from None


def _check_rule(item: str) -> str:
    """Check a `KEY=VALUE` change to the rules, and return it as it was written."""
    read_rule_flag(item)
    return item


def _check_member(item: str) -> str:
    """Check a member's key and name, and return them as they were written."""
    read_member(item)
    return item


_SPECIAL_READERS: Final = dict.fromkeys(_PATH_SETTINGS, _read_file_path) | {
    "path": _read_url_path,
    "timezone": _read_timezone,
    "hosts": partial(_read_list, "hosts", r";,\s", lambda item: parse_lobby(item).host),
    "trusted_proxies": partial(_read_list, "trusted_proxies", r";,\s", _read_network),
    "rule": partial(_read_list, "rule", r";\n", _check_rule),
    "members": partial(_read_list, "members", r";\n", _check_member),
}
"""How to read each setting for which its type alone is not enough."""
_READER: Final = OptionReader(
    "setting", SettingError, LobbySettings.__annotations__ | _SPECIAL_READERS
)


def _conflicts(settings: LobbySettings) -> Iterator[str]:
    """Yield a sentence for each pair of settings that do not fit together."""
    if settings.ladder and not settings.data:
        yield "ladder needs data, the folder for its database."
    if settings.membership == "invitation" and not (settings.data or settings.members):
        yield 'membership = "invitation" needs data (for codes) or members, or nobody can come in.'
    if settings.members and settings.membership == "open":
        yield 'members lists who may come in, so it needs membership = "invitation".'
    if settings.tls_key and not settings.tls_certificate:
        yield "tls_key needs tls_certificate."
    if settings.metrics_port and settings.metrics_port == settings.port:
        yield "metrics_port must differ from port."


def house_rules(settings: LobbySettings) -> Rules | None:
    """Return the rules that the settings `rules` and `rule` give, or None if neither is set."""
    source = settings.rules
    if not source and not settings.rule:
        return None
    try:
        base: dict[str, object] = {"preset": source} if source else {}
        if _is_file_name(source):
            base = read_rules_file(_read_bytes(Path(source)))
        return read_rules(base, *map(read_rule_flag, settings.rule))
    except PitchError as error:
        label = f"rules ({source})" if source else "rules"
        raise SettingError(f"{label}: {error}") from None
