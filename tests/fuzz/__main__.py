"""python -m tests.fuzz [--seconds N] [--seed K] [TARGET...]"""

import argparse
import random
import time

from tests.fuzz.targets import TARGETS


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz")
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=float, default=60, help="CPU time for each target")
    parser.add_argument("--seed", type=int, default=1, help="a seed gives the same inputs again")
    args = parser.parse_args()
    if unknown := set(args.targets) - TARGETS.keys():
        parser.error(f"there is no target {min(unknown)}")
    for name in args.targets or TARGETS:
        inputs, accepted, slowest = 0, 0, 0.0
        started = last = time.process_time()
        for taken in TARGETS[name](random.Random(args.seed)):
            now = time.process_time()
            inputs, accepted, slowest = inputs + 1, accepted + taken, max(slowest, now - last)
            last = now
            if now - started > args.seconds:
                break
        print(
            f"{name}: {inputs:,} inputs, {accepted:,} accepted, no fault; "
            f"the slowest turn took {slowest * 1000:.0f} ms",
            flush=True,
        )


main()
