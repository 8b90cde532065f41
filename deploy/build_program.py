"""Builds pitchnet as one program that needs no Python, for the system on which this runs.

    python deploy/build_program.py [FOLDER]

The program is written to FOLDER, or to dist. The tools go into a temporary environment.
"""

import subprocess
import sys
import tempfile
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]


def build(folder: Path, scratch: Path, python: str) -> None:
    """Run PyInstaller, with its working files in `scratch`, and put the program in `folder`.

    `python` is an interpreter that has pitchnet installed with its `program` extra.
    """
    options = [
        *("--onefile", "--name", "pitchnet", "--noconfirm", "--log-level", "WARN"),
        *("--distpath", folder, "--workpath", scratch, "--specpath", scratch),
        # The commands are imported by name, and the bots' weights are data.
        *("--collect-all", "pitchnet_client"),
        # PyInstaller cannot see what these compiled modules import.
        *("--collect-submodules", "zeroconf", "--hidden-import", "_cffi_backend"),
    ]
    start = scratch / "start.py"
    start.write_text(_START, "utf-8")
    subprocess.run([python, "-m", "PyInstaller", *options, start], check=True, cwd=scratch)


_START = """\
import multiprocessing
import sys

from pitchnet_client.__main__ import main

multiprocessing.freeze_support()  # The workers of the arena and the history are this same program.
sys.exit(main())
"""


def main() -> None:
    """Install pitchnet and PyInstaller in a temporary environment, and build the program there."""
    folder = Path(sys.argv[1] if sys.argv[1:] else PROJECT / "dist").resolve()
    with tempfile.TemporaryDirectory() as name:
        tools = Path(name) / "tools"
        venv.create(tools, with_pip=True)
        python = str(tools / ("Scripts" if sys.platform == "win32" else "bin") / "python")
        subprocess.run([python, "-m", "pip", "install", "-q", f"{PROJECT}[program]"], check=True)
        build(folder, Path(name), python)
    print(f"The program is in {folder}.")


if __name__ == "__main__":
    main()
