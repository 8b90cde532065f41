"""Records of whole games at one regular table, and home folders that hold them.

They serve the measurements of a long history. Playing a thousand games takes minutes, so the
records are kept in the checkout's `.benchmark_cache`.
"""

import multiprocessing
import os
import random
import shutil
from pathlib import Path
from unittest import mock

from msgspec.structs import replace

from pitchnet.identity import Identity
from pitchnet.rules import Rules
from pitchnet.table import Table, Terms
from pitchnet.table.charter import Charter, CharterMember
from pitchnet.table.log.opening import GAME_FORMAT
from pitchnet_client.bots import make_bot
from pitchnet_client.runtime.workers import map_on_all_cores
from pitchnet_client.storage.regular_tables import new_table, save_table
from tests.support.folders import ROOT
from tests.support.tables import TableGroup

FOLDER = ROOT / f".benchmark_cache/games-{GAME_FORMAT}"
SECRETS = {name: random.Random(name).randbytes(32) for name in ("Ann", "Ben", "Cleo")}
MEMBERS = tuple(CharterMember(Identity(secret).key, name) for name, secret in SECRETS.items())
CHARTER = Charter(bytes(32), "Family", bytes(range(32)), False, Terms(Rules()), MEMBERS)


def records(count: int, folder: Path = FOLDER) -> list[Path]:
    """Return the paths of this many records, playing any games that are not yet stored.

    Each is a game of `family` to 12 between Ann and Ben, with a bot as partner for each.
    """
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{number}.pitch" for number in range(count)]
    unplayed = [path for path in paths if not path.exists()]
    list(map_on_all_cores(_play, unplayed, len(unplayed)))
    for worker in multiprocessing.active_children():
        worker.join()  # Or its CPU would be put down to whatever is measured next.
    return paths


def _play(path: Path) -> None:
    def table_of_the_family(identity, setup, *rest):
        hosting = setup.hosting and replace(setup.hosting, regular=CHARTER.id)
        return Table(identity, replace(setup, hosting=hosting), *rest)

    identities = [Identity(SECRETS[name]) for name in ("Ann", "Ben")]
    classes = dict.fromkeys((0, 1), table_of_the_family)
    tables = TableGroup(
        Rules(), bots=2, seed=int(path.stem), classes=classes, identities=identities
    )
    bot = make_bot("easy", 0)
    tables.play(choose=lambda view, rng: bot.choose(view))
    path.with_suffix(".part").write_bytes(tables[0].record)
    path.with_suffix(".part").replace(path)


def make_home(home: Path, name: str, games: list[Path], place=None) -> Path:
    """Make a member's home folder, with these records and no index."""
    (home / "records").mkdir(parents=True)
    (home / "identity.key").write_text(f"pitchnet identity 1\n{SECRETS[name].hex()}\n")
    for path in games:
        shutil.copyfile(path, home / "records" / path.name)
    with mock.patch.dict(os.environ, PITCHNET_HOME=str(home)):
        save_table(new_table(CHARTER, place))
    return home
