"""Settings from a TOML file, the environment and flags, each overriding the one before."""

import argparse
import os
import re
from collections.abc import Iterator, Mapping
from ipaddress import ip_network
from pathlib import Path
from typing import Any, Final, get_args, get_origin

from pitchnet.errors import PitchError, UsageError
from pitchnet.parsing.decoding import MAX_FILE_BYTES, decode_text, decode_toml
from pitchnet.parsing.file_version import check_version
from pitchnet.parsing.typed import find_name, nearest_name, shown, whole_number, yes_or_no
from pitchnet.rules import Rules
from pitchnet.rules.file import read_change, read_rules_file
from pitchnet.rules.read import format_value, read_options, read_rules
from pitchnet.wire.invite import parse_lobby
from pitchnet.wording.text import listed
from pitchnet_lobby.settings import DEFAULTS, FIELDS, Settings, read_member

ENVIRONMENT_PREFIX: Final = "PITCHNET_LOBBY_"
FILE_VERSION: Final = 1

_PATHS: Final = ("data", "tls_certificate", "tls_key", "rules")


class SettingError(PitchError):
    """A setting that is wrong, or that does not fit another."""


def add_setting_flags(parser: argparse.ArgumentParser, *, listed_in_help: bool) -> None:
    """Flags that are not given leave no trace, so they may stand before or after a command."""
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
        about = f"{meta.description}{f' Default: {default}.' if default else ''}"
        help_text = about if listed_in_help else argparse.SUPPRESS
        group.add_argument(_flag(name), default=argparse.SUPPRESS, help=help_text, **options)


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def load_settings(flags: Mapping[str, object], environment: Mapping[str, str]) -> Settings:
    variables = {
        name: value for name, value in environment.items() if name.startswith(ENVIRONMENT_PREFIX)
    }
    from_environment = variables.pop(f"{ENVIRONMENT_PREFIX}CONFIG", "")
    file = str(flags.get("config") or from_environment)
    values = _read_config(Path(file)) if file else {}
    given: list[tuple[str, str, object]] = [
        (name, name.removeprefix(ENVIRONMENT_PREFIX), raw) for name, raw in variables.items()
    ]
    given += [(_flag(name), name, raw) for name, raw in flags.items() if name in FIELDS]
    for source, key, raw in given:
        try:
            name = _read_name(key)
            values[name] = _read_value(name, raw)
        except PitchError as error:
            raise UsageError(f"{source}: {error}") from None
    settings = Settings(**values)
    for clash in _clashes(settings):
        raise SettingError(clash)
    return settings


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise SettingError(f"The file cannot be read: {error.strerror}.") from None


def _read_config(path: Path) -> dict[str, Any]:
    values: dict[str, Any] = {}
    try:
        content = _read_bytes(path)
        if not decode_text(content).strip():  # A failed save must not open a private club.
            raise SettingError(
                "The file is empty. `pitchnet-lobby sample` prints one to start from."
            )
        for key, raw in _flattened(_without_version(decode_toml(content))):
            name = _read_name(key)
            if name in values:
                raise SettingError(f"{name} is given twice.")
            values[name] = _read_value(name, raw)
    except PitchError as error:
        raise SettingError(f"{path}: {error}") from None
    for name in _PATHS:
        if values.get(name) and (name != "rules" or _is_file_name(values[name])):
            values[name] = str(path.parent / values[name])
    return values


def _without_version(table: dict[str, Any]) -> dict[str, Any]:
    """The version is checked first, since a newer file's other keys may mean nothing here."""
    for key in [key for key in table if find_name(key, ["version"])]:
        check_version(table.pop(key), FILE_VERSION, "settings")
    return table


def _is_file_name(rules: str) -> bool:
    return re.search(r"[./\\]", rules) is not None


def _flattened(table: dict[str, Any]) -> Iterator[tuple[str, object]]:
    """A `[rules]` table holds house rules as a rules file does."""
    for key, raw in table.items():
        if isinstance(raw, dict) and find_name(key, ("rules", "rule")):
            options = read_options(raw.items())
            if "preset" in options:
                yield "rules", options.pop("preset")
            yield "rule", [f"{name}={format_value(value)}" for name, value in options.items()]
        else:
            yield key, raw


def _read_name(key: str) -> str:
    name = find_name(key, FIELDS)
    if name is None:
        near = nearest_name(key, FIELDS)
        advice = f"Did you mean {near}?" if near else "`pitchnet-lobby sample` lists them all."
        raise SettingError(f"There is no setting {shown(key)}. {advice}")
    return name


def _read_value(name: str, raw: object) -> object:
    kind, meta = FIELDS[name]
    value: object
    if kind is bool:
        value, wanted = yes_or_no(raw), "true or false"
    elif kind is int:
        low, high = int(meta.ge or 0), int(meta.le or 2**40)
        number = whole_number(raw)
        value = number if number is not None and low <= number <= high else None
        wanted = f"a whole number from {low} " + (f"to {high}" if meta.le else "up")
    elif kind is str:
        value, wanted = _read_text(name, raw, meta.max_length or 4096), "text"
    elif get_origin(kind) is tuple:
        value, wanted = _read_list(name, raw), "a list of texts"
    else:
        value, wanted = find_name(raw, get_args(kind)), listed(get_args(kind), "or")
    if value is None:
        raise SettingError(f"{name} must be {wanted}, not {shown(raw)}.")
    return value


def _read_text(name: str, raw: object, longest: int) -> str | None:
    if not isinstance(raw, str | int) or isinstance(raw, bool) or "\0" in str(raw):
        return None
    text = str(raw).strip()
    if len(text) > longest:
        raise SettingError(f"{name} may have {longest} characters, and has {len(text)}.")
    if name == "path" and text.strip("/"):
        if not re.fullmatch(r"[\w.~/-]+", text, re.ASCII):
            raise SettingError(f"path must be like /pitch, not {shown(raw)}.")
        return f"/{text.strip('/')}"
    if name in _PATHS:
        return os.path.expanduser(text)  # noqa: PTH111 (a Path would turn "" into ".")
    return text.strip("/") if name == "path" else text


def _read_list(name: str, raw: object) -> tuple[str, ...] | None:
    """In one text, semicolons part the items, and so do commas where no item can hold one."""
    texts: list[Any] = raw if isinstance(raw, list) else [raw]
    if not all(isinstance(text, str) for text in texts):
        return None
    marks = r"[;\n]" if name in ("rule", "members") else r"[;,\s]"
    items = [item.strip() for text in texts for item in re.split(marks, text) if item.strip()]
    return tuple(_read_item(name, item) for item in items)


def _read_item(name: str, item: str) -> str:
    try:
        if name == "hosts":
            return parse_lobby(item).host
        if name == "trusted_proxies":
            return str(ip_network(item, strict=False))
        if name == "rule":
            read_change(item)
        else:
            read_member(item)
    except ValueError:
        raise SettingError(f"{name}: {shown(item)} is not an IP address or network.") from None
    except PitchError as error:
        raise SettingError(f"{name}: {error}") from None
    return item


def _clashes(settings: Settings) -> Iterator[str]:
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


def house_rules(settings: Settings) -> Rules | None:
    source = settings.rules
    if not source and not settings.rule:
        return None
    try:
        base: dict[str, object] = {"preset": source} if source else {}
        if _is_file_name(source):
            base = read_rules_file(_read_bytes(Path(source)))
        return read_rules(base, *map(read_change, settings.rule))
    except PitchError as error:
        raise SettingError(f"rules{f' ({source})' if source else ''}: {error}") from None
