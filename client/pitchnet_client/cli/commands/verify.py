"""`pitchnet verify`: check records offline, and say what they prove."""

import argparse
import json
import sys
from typing import Final

from pitchnet.errors import PitchError
from pitchnet.table import MAX_RECORD_BYTES, read_record
from pitchnet.wording.text import clean_text
from pitchnet_client.cli.flags.idle import allow_idle_flags
from pitchnet_client.history.verdict import Verdict
from pitchnet_client.runtime.console import say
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


def run(args: argparse.Namespace) -> int:
    passed = sum(_verify(path, as_json=args.json) for path in args.files)
    if len(args.files) > 1 and not args.json:
        say(f"{passed} of {len(args.files)} records are whole and name no cheat.")
    return int(passed < len(args.files))


def _verify(path: str, *, as_json: bool) -> bool:
    title = clean_text(path, limit=1000)
    try:
        verdict = Verdict(read_record(read_argument(path, MAX_RECORD_BYTES)))
    except PitchError as error:
        if as_json:
            say(json.dumps({"file": path, "ok": False, "status": "refused", "message": str(error)}))
        say(f"{title}: {error}", sys.stderr)
        return False
    if as_json:
        say(json.dumps({"file": path, **verdict.facts()}))
    else:
        say(f"{title}: {verdict.headline}")
        for line in verdict.details():
            say(f"  {line}")
    return verdict.ok
