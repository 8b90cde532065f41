"""The tests that play against bots rely on being dealt the same cards in every run."""

import time

from pitchnet.rules import Rules
from tests.support.clients import practising, until
from tests.support.seeded import seed_deals


async def test_the_deal_depends_on_the_seed_and_not_on_the_clock(monkeypatch, tmp_path):
    async def dealt(seed, now):
        monkeypatch.setenv("PITCHNET_HOME", str(tmp_path / f"{seed}-{now}"))
        monkeypatch.setenv("TEST_SEED", seed)
        monkeypatch.setattr(time, "time", lambda: now)
        seed_deals(monkeypatch.setattr)
        async with practising(Rules()) as visit:
            session = visit.session
            await until(session, lambda snapshot: snapshot.turn)
            return session.snapshot.turn.view

    assert await dealt("1", 1e9) == await dealt("1", 2e9) != await dealt("2", 1e9)
