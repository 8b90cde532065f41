"""The home folders of release 472747a, which tests/released/test_stored_homes.py describes."""

import shutil

from tests.support.folders import DATA_FOLDER

HOMES = DATA_FOLDER / "472747a/homes"
PLAYERS = {"regular": ("Ann", "Ben", "Cleo"), "lan": ("Ann", "Ben"), "lobby": ("Ann", "Ben")}


def restore(table, name, home):
    """Copy a player's folder to `home`. Its files are new, as if the game had just stopped."""
    return shutil.copytree(HOMES / table / name.lower(), home, copy_function=shutil.copyfile)


def holds(today, released):
    """Whether today's output has all that the released one had. It may have more keys."""
    if isinstance(released, dict):
        return all(holds(today[key], value) for key, value in released.items())
    if isinstance(released, list):
        return len(today) == len(released) and all(map(holds, today, released))
    return today == released
