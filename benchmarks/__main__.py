"""Run the benchmarks and print each figure beside its baseline."""

import argparse
import json
import sys
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

from benchmarks.figure import Figure


def benchmark_names() -> list[str]:
    """Return the names of the modules that define `measure`, without importing them."""
    modules = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    return [path.stem for path in modules if "\ndef measure(" in path.read_text("utf-8")]


def describe(figure: Figure) -> str:
    """Return two lines of text: the figure, then its baseline and the ratio between them."""
    value = f"{figure.value:.4g} {figure.unit}".rstrip()
    baseline_value = f"{figure.baseline_value:.4g} {figure.unit}".rstrip()
    ratio = "" if figure.ratio is None else f", ratio {figure.ratio:.2f}"
    return f"{figure.what}: {value}\n    {figure.baseline}: {baseline_value}{ratio}"


def main() -> None:
    """Run the benchmarks that the command line names, or all of them."""
    known = benchmark_names()
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(known)}")
    parser.add_argument("--json", action="store_true", help="print one JSON line a figure")
    parser.add_argument("--quick", action="store_true", help="use small sizes and short runs")
    args = parser.parse_args()
    if unknown := set(args.names) - set(known):
        parser.error(f"there is no benchmark named {min(unknown)}")
    for name in args.names or known:
        print(f"Measuring {name}...", file=sys.stderr)
        for figure in import_module(f"benchmarks.{name}").measure(args.quick):
            row = {"benchmark": name, **asdict(figure), "ratio": figure.ratio}
            print(json.dumps(row) if args.json else describe(figure), flush=True)


if __name__ == "__main__":
    main()
