"""The simulator itself: its seeded runs pass, cover every fault, and can be repeated."""

import os
import subprocess
import sys
from dataclasses import replace

import pytest
from msgspec import structs

from pitchnet.rules import Rules
from tests.simulator.node import MOMENTS
from tests.simulator.plan import Plan, draw_plan
from tests.simulator.simulation import simulate
from tests.support.folders import ROOT

SMALLEST = Rules(players=2, teams=False, ranks="A", deal=1, points=("high",), min_bid=1, target=1)


def run_until_seen(expected, plan=None, at_least=1):
    """Any change to the table changes what a seed meets, so no test relies on a certain seed."""
    for seed in range(300):
        result = simulate(seed, plan)
        assert result.violation is None, f"seed {seed}"
        expected = expected - result.counts.keys()
        if not expected and seed + 1 >= at_least:
            return
    pytest.fail(f"No seed met {sorted(expected)}.")


def test_seeded_tables_survive_and_meet_every_common_fault():
    expected = {
        *(f"crash: {moment}" for moment in MOMENTS),
        *(f"frame: {fate}" for fate in ("lost", "duplicated", "reordered", "cut off")),
        *(f"partition: {shape}" for shape in ("halves", "one way", "star")),
        *(f"seated at first: {kind}" for kind in ("human", "program", "bot")),
        *(f"rule: {rule}" for rule in ("hands", "kitty", "misdeal", "partner")),
        "crash: unsynced notes lost",
        "crash: cards compared",
        "presence: late",
        "presence: wrong",
        "table: host changed",
        "table: spectator got the record",
        "vote carried: for a bot",
        "vote carried: by several voters",
        "race: vote undid play",
        "race: late entry beat a motion",
        "race: rival motions",
        "ordeal: star",
        "ordeal: old copy",
        "table: move taken back",
        "ending: won",
    }
    run_until_seen(expected, at_least=40)


@pytest.mark.parametrize(
    ("event", "changes"),
    [
        ("race: two humans voted each other out", {"voting": 0.9, "loss": 0.5}),
        ("race: forfeit undid play", {"voting": 0.9, "loss": 0.3, "rated": True}),
        ("vote carried: for a newcomer", {"voting": 0.1, "crash_rate": 0.3, "newcomers": 2}),
        ("seat: taken back", {"leaving": 0.5, "rules": structs.replace(SMALLEST, target=2)}),
        (
            "seat: taken from a bot",
            {
                "leaving": 0.5,
                "rules": structs.replace(SMALLEST, target=2),
                "newcomers": 1,
                "of_the_party": True,
                "storm_seconds": 4,
            },
        ),
        ("ending: resigned", {"resigning": 0.5}),
        ("ordeal: deserter", {"ordeal": "deserter", "storm_seconds": 1}),
    ],
)
def test_tables_survive_the_rarer_events(event, changes):
    run_until_seen({event}, replace(Plan(SMALLEST, ("human", "human"), grace_seconds=0), **changes))


@pytest.mark.parametrize("moment", MOMENTS)
def test_a_game_survives_a_crash_at_each_of_its_writes(moment):
    plan = Plan(SMALLEST, ("human", "human"))
    writes = simulate(0, plan).counts["table: writes"]
    assert writes > 10
    for write in range(1, writes + 1):
        result = simulate(0, replace(plan, crash_at=(write, moment)))
        assert (result.violation, result.counts[f"crash: {moment}"]) == (None, 1), write
        assert result.counts["ending: won"]


def test_a_seed_replays_exactly_in_any_process():
    plans = ((seed, draw_plan(seed)) for seed in range(1000))
    seed = next(s for s, p in plans if p.loss and p.crash_rate and p.voting and p.kinds[2:])
    lines = []
    result = simulate(seed, show=lines.append)
    assert result.fingerprint == simulate(seed).fingerprint != simulate(seed + 1).fingerprint
    for hash_seed in ("1", "2"):
        run = subprocess.run(
            [sys.executable, "-m", "tests.simulator", "--seed", str(seed)],
            cwd=ROOT,
            env={**os.environ, "PYTHONHASHSEED": hash_seed, "PYTHONIOENCODING": "utf-8"},
            capture_output=True,
            encoding="utf-8",
            check=True,
        )
        verdict = f"seed {seed}, run {result.fingerprint}: passed"
        assert run.stdout.splitlines() == [*lines, verdict]
