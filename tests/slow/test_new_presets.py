"""The presets that came after the first release, as whole processes on a real lobby."""

import json

import pytest
from msgspec.structs import replace

from pitchnet.rules import PRESETS
from tests.support.clients import same_game
from tests.support.lobby import LobbyProcess
from tests.support.releases import first_release

LATER = [name for name, rules in PRESETS.items() if rules.requires]


@pytest.fixture(scope="module")
def lobby():
    with LobbyProcess() as lobby:
        yield lobby


@pytest.mark.parametrize("preset", LATER)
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


def test_the_first_release_is_told_to_upgrade_but_its_lobby_carries_the_game(processes):
    released = first_release()
    with LobbyProcess(program=released.lobby) as lobby:
        table = ["--rules", "call-partner", "--rule", "target=3", "--bots", 3]
        ann = processes.sit("Ann", "host", "--lobby", lobby.url, *table)
        refused = processes.sit("Eve", "join", ann.invite, program=released.client).exit(1).err
        assert "the older one must update it" in refused
        ann.wait_for("Eve must upgrade pitchnet")
        ben = processes.sit("Ben", "join", ann.invite)
        same_game(seat.exit().record for seat in (ann, ben))
    verdict = processes.start("Eve", "verify", ann.record, program=released.client).exit(1).err
    assert "needs a newer pitchnet" in verdict
