"""`pitchnet verify`: check records offline, and say what they prove."""

import argparse
import json
import sys
from contextlib import closing
from typing import Any, Final, NamedTuple

from pitchnet.errors import PitchError
from pitchnet.table import MAX_RECORD_BYTES, read_record
from pitchnet.wording.text import clean_text
from pitchnet_client.cli.flags.idle import allow_idle_flags
from pitchnet_client.history.verdict import RecordVerdict
from pitchnet_client.runtime.console import say
from pitchnet_client.runtime.workers import map_on_all_cores
from pitchnet_client.storage.user_files import read_argument

EXAMPLES: Final = """\
pitchnet verify game.pitch       what was checked, or who cheated, or where the file is damaged
pitchnet verify --json *.pitch   one line a record; exits 0 only if all are whole and name no cheat
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="RECORD", help="a game's record; - reads standard input"
    )
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each record")
    allow_idle_flags(parser, "--plain")


class _Finding(NamedTuple):
    """What one record proves, in a form that can come back from another process."""

    facts: dict[str, Any]
    headline: str
    details: list[str]
    ok: bool


def run(args: argparse.Namespace) -> int:
    findings = map_on_all_cores(_verify, map(_read, args.files), len(args.files))
    with closing(findings):
        pairs = zip(args.files, findings, strict=True)
        passed = sum(_report(path, found, as_json=args.json) for path, found in pairs)
    if len(args.files) > 1 and not args.json:
        say(f"{passed} of {len(args.files)} records are whole and name no cheat.")
    return int(passed < len(args.files))


def _read(path: str) -> bytes | str:
    """Give the file's bytes, or a sentence on why it cannot be read."""
    try:
        return read_argument(path, MAX_RECORD_BYTES)
    except PitchError as error:
        return str(error)


def _verify(record: bytes | str) -> _Finding | str:
    if isinstance(record, str):
        return record
    try:
        verdict = RecordVerdict(read_record(record))
    except PitchError as error:
        return str(error)
    return _Finding(verdict.facts(), verdict.headline, list(verdict.details()), verdict.ok)


def _report(path: str, found: _Finding | str, *, as_json: bool) -> bool:
    title = clean_text(path, limit=1000)
    if isinstance(found, str):
        if as_json:
            say(json.dumps({"file": path, "ok": False, "status": "refused", "message": found}))
        say(f"{title}: {found}", sys.stderr)
        return False
    if as_json:
        say(json.dumps({"file": path, **found.facts}))
    else:
        say(f"{title}: {found.headline}")
        for line in found.details:
            say(f"  {line}")
    return found.ok
