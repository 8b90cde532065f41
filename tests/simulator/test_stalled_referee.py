"""A referee that is frozen or cut off uses up nobody's time."""

import pytest

from pitchnet.rules import Rules
from pitchnet_lobby.club.ladder import countdown
from tests.simulator.plan import Plan
from tests.simulator.simulation import simulate

SMALLEST = Rules(players=2, teams=False, ranks="A", deal=1, points=("high",), min_bid=1, target=2)
STALLS = Plan(SMALLEST, ("human",) * 2, rated=True, upset_seconds=8, voting=0.9, dawdling=0.5)


def test_games_outlast_a_referee_that_stalls():
    unseen = {(how, end) for how in ("frozen", "cut off") for end in ("won", "forfeited")}
    for seed in range(300):
        violation, counts, _ = simulate(seed, STALLS)
        assert violation is None, f"seed {seed}"
        unseen -= {
            it for it in unseen if counts[f"referee: {it[0]}"] and counts[f"ending: {it[1]}"]
        }
        if not unseen:
            return
    pytest.fail(f"No seed met {unseen}.")


def counts_its_silence(patch):
    tick = countdown.Countdown.tick
    patch(countdown.Countdown, "tick", lambda self, now, hearing: tick(self, now, hearing=True))


def overlooks_its_stall(patch):
    patch(countdown, "STALL_SECONDS", 3600)


@pytest.mark.parametrize("plant", [counts_its_silence, overlooks_its_stall])
def test_a_referee_that_counts_deaf_time_is_found(plant, monkeypatch):
    plant(monkeypatch.setattr)
    violations = (simulate(seed, STALLS).violation for seed in range(300))
    assert next(filter(None, violations)).invariant == "time to answer"
