"""The folders of the project that tests read."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
DATA_FOLDER = ROOT / "tests" / "data"
DOCS_FOLDER = ROOT / "docs"
