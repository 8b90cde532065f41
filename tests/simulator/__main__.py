"""python -m tests.simulator --seeds N, or --seed K for one run with its trace."""

import argparse
import sys
import time
from collections import Counter

from tests.simulator.evening.evening import simulate_evening
from tests.simulator.simulation import simulate


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.simulator", description=__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--seeds", type=int, default=100, metavar="N", help="how many seeds to run")
    choice.add_argument("--seed", type=int, metavar="K", help="run this seed, and print its trace")
    parser.add_argument("--first", type=int, default=0, metavar="K", help="the first of the seeds")
    parser.add_argument("--evenings", action="store_true", help="whole evenings, not single games")
    args = parser.parse_args()
    if args.seeds < 1:
        parser.error("--seeds must be 1 or more")
    run = simulate_evening if args.evenings else simulate
    if args.seed is None:
        return run_many(range(args.first, args.first + args.seeds), run)
    result = run(args.seed, show=print)
    print(f"seed {args.seed}, run {result.fingerprint}: {result.violation or 'passed'}")
    return 1 if result.violation else 0


def run_many(seeds, run=simulate):
    times, runs, failed = Counter(), Counter(), 0
    for done, seed in enumerate(seeds, 1):
        result = run(seed)
        times.update(result.counts)
        runs.update(result.counts.keys())
        if result.violation:
            failed += 1
            print(f"seed {seed}, run {result.fingerprint}: {result.violation}", flush=True)
        if done % 500 == 0:
            print(f"{done} of {len(seeds)} seeds", file=sys.stderr)
    print(f"{'':<48}{'times':>10}{'seeds':>8}")
    for what in sorted(times):
        print(f"{what:<48}{times[what]:>10}{runs[what]:>8}")
    print(f"{len(seeds)} seeds, {failed} failed, {time.process_time():.0f} CPU seconds")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
