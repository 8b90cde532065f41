"""Presets with a kitty, a called partner or a rob, as whole processes on a real lobby."""

import json

import pytest
from msgspec.structs import replace

from pitchnet.rules import PRESETS
from tests.support.clients import same_game
from tests.support.lobby import LobbyProcess

UNUSUAL = ["kitty", "three-a-side", "call-partner", "pedro", "pidro", "nine-five"]


@pytest.fixture(scope="module")
def lobby():
    with LobbyProcess() as lobby:
        yield lobby


@pytest.mark.parametrize("preset", UNUSUAL)
def test_a_preset_is_played_to_its_end_and_replays_to_the_same_score(processes, lobby, preset):
    """Two clients sit down, and the host runs bots in the other seats. A low target saves time."""
    rules = replace(PRESETS[preset], target=3)
    table = ["--rules", preset, "--rule", f"target={rules.target}", "--bots", rules.players - 2]
    ann = processes.sit("Ann", "host", "--lobby", lobby.url, *table)
    ben = processes.sit("Ben", "bot", ann.invite)
    state = same_game(seat.exit(seconds=300).record for seat in (ann, ben)).state
    assert (state.terms.rules, state.ending.kind) == (rules, "won")
    replayed = json.loads(processes.start("Eve", "replay", "--json", ann.record).exit().out)
    assert (replayed["scores"], replayed["winner"]) == (list(state.game.scores), state.game.winner)
