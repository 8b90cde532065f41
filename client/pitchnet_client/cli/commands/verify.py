"""`pitchnet verify`: check the records of games offline, and say what each proves.

The records are checked in worker processes. A refusal is passed along as a sentence in place of
the result, so that one bad file does not stop the others.
"""

import argparse
import json
import sys
from contextlib import closing
from typing import Any, Final, NamedTuple

from pitchnet.errors import PitchError
from pitchnet.table import MAX_RECORD_BYTES, read_record
from pitchnet.wording.text import clean_text
from pitchnet_client.cli.flags.ignored import add_ignored_flags
from pitchnet_client.history.verdict import RecordVerdict
from pitchnet_client.runtime.console import say
from pitchnet_client.runtime.workers import map_on_all_cores
from pitchnet_client.storage.user_files import read_argument

EXAMPLES: Final = """\
pitchnet verify game.pitch       what was checked, or who cheated, or where the file is damaged
pitchnet verify --json *.pitch   one line a record; exits 0 only if all are whole and name no cheat
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `pitchnet verify`."""
    parser.add_argument(
        "files", nargs="+", metavar="RECORD", help="a game's record; - reads standard input"
    )
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each record")
    add_ignored_flags(parser, "--plain")


class _Finding(NamedTuple):
    """What one record proves, in a form that can come back from another process."""

    facts: dict[str, Any]
    """What `--json` prints."""
    headline: str
    details: list[str]
    ok: bool
    """Whether the record is whole and names no cheat."""


def run(args: argparse.Namespace) -> int:
    """Verify and report each record. Return 0 only if all are whole and name no cheat."""
    count = len(args.files)
    passed = 0
    with closing(map_on_all_cores(_verify, map(_read, args.files), count)) as findings:
        for path, finding in zip(args.files, findings, strict=True):
            _report(path, finding, as_json=args.json)
            if isinstance(finding, _Finding) and finding.ok:
                passed += 1
    if count > 1 and not args.json:
        say(f"{passed} of {count} records are whole and name no cheat.")
    return 0 if passed == count else 1


def _read(path: str) -> bytes | str:
    """Return the file's bytes, or a sentence that says why it cannot be read."""
    try:
        return read_argument(path, MAX_RECORD_BYTES)
    except PitchError as error:
        return str(error)


def _verify(record: bytes | str) -> _Finding | str:
    """Check a record, or return a sentence that says why it is refused."""
    if isinstance(record, str):
        return record
    try:
        verdict = RecordVerdict(read_record(record))
    except PitchError as error:
        return str(error)
    return _Finding(verdict.facts(), verdict.headline, list(verdict.details()), verdict.ok)


def _report(path: str, finding: _Finding | str, *, as_json: bool) -> None:
    title = clean_text(path, limit=1000)
    if isinstance(finding, str):
        if as_json:
            say(json.dumps({"file": path, "ok": False, "status": "refused", "message": finding}))
        say(f"{title}: {finding}", sys.stderr)
        return
    if as_json:
        say(json.dumps({"file": path, **finding.facts}))
    else:
        say(f"{title}: {finding.headline}")
        for line in finding.details:
            say(f"  {line}")
