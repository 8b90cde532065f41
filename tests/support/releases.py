"""The programs of other releases: the first one, and a made-up later one."""

import ast
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tests.support.clients import PITCHNET
from tests.support.lobby import LOBBY

ROOT = Path(__file__).parents[2]
DUEL = [f"--rule={rule}" for rule in ("players=2", "teams=false", "deal=3", "target=1")]


class Release(NamedTuple):
    client: list
    lobby: list


TODAY = Release(PITCHNET, LOBBY)


@cache
def first_release():
    subprocess.run(["bash", ROOT / ".ci/install-released"], check=True)
    programs = ROOT / ".venv/released/bin"
    return Release([programs / "pitchnet"], [programs / "pitchnet-lobby"])


def later_release(folder):
    """Today's source with the option `wild`, and the term `stakes`, which brings a new entry.

    The variable `STAKES` turns the term on. Nothing is added to any list of features.
    """
    for package in ("pitchnet", "client/pitchnet_client", "lobby_server/pitchnet_lobby"):
        shutil.copytree(ROOT / package, folder / Path(package).name)
    core = folder / "pitchnet"
    _add_field(core / "rules/options.py", "Rules", "wild: int = 0")
    _replace(core / "table/opening.py", "\nfrom typing", "\nimport os, msgspec\nfrom typing")
    stakes = "msgspec.field(default=0)\n    def __post_init__(self):\n        "
    stakes += "'STAKES' in os.environ and msgspec.structs.force_setattr(self, 'stakes', 1)"
    _add_field(core / "table/opening.py", "Terms", f"stakes: int = {stakes}")
    wager = "import os\nclass Wager(Nonce, frozen=True): ...\nBody: TypeAlias = Wager |"
    _replace(core / "table/entries.py", "Body: TypeAlias =", wager)
    staked = "Wager(body.nonce) if 'STAKES' in os.environ and type(body) is Nonce else body"
    _replace(core / "table/entries.py", "encode(body)", f"encode({staked})")
    python = ["env", f"PYTHONPATH={folder}", sys.executable, "-P", "-m"]
    return Release([*python, "pitchnet_client"], [*python, "pitchnet_lobby"])


def _replace(path, old, new):
    text = path.read_text("utf-8")
    assert old in text, f"{path.name} no longer holds {old!r}."
    path.write_text(text.replace(old, new, 1), "utf-8")


def _add_field(path, class_name, field):
    text = path.read_text("utf-8")
    [struct] = [node for node in ast.parse(text).body if getattr(node, "name", "") == class_name]
    last = max(node.end_lineno for node in struct.body if isinstance(node, ast.AnnAssign))
    lines = text.splitlines(keepends=True)
    lines.insert(last, f"    {field}\n")
    path.write_text("".join(lines), "utf-8")
