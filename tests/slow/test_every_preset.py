"""Every preset, played to its end over real sockets."""

import asyncio

import pytest
from msgspec.structs import replace

from pitchnet.rules import PRESETS


@pytest.mark.parametrize("preset", PRESETS)
async def test_every_preset_finishes_through_a_lobby(lobby, friends, preset):
    rules = replace(PRESETS[preset], target=2)
    await friends.sit_down(lobby, rules, options={"relay_only": True})
    log = await friends.finish()
    assert log.state.ending.kind == "won" and log.state.terms.rules == rules
    await asyncio.gather(*(player.leave() for player in friends.seated))
    assert all(player.snapshot.settled and not player.games for player in friends.seated)
