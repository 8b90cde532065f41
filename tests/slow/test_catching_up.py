"""A tally that is being fetched says so, and shows no figure until it is right."""

import re

from pitchnet.wire.invite import parse_lobby
from tests.support.clients import LOOPBACK
from tests.support.lobby import LobbyProcess
from tests.support.stored_games import make_home, records

GAMES = 16


def test_progress_is_shown_until_the_tally_is_whole(processes, tmp_path):
    def meet(name):
        flags = ["--plain", "--bots", "0", "--name", name, *LOOPBACK]
        return processes.start(name, "meet", *flags)

    games = records(GAMES, tmp_path / "games")
    with LobbyProcess() as lobby:
        make_home(tmp_path / "Ann", "Ann", games, parse_lobby(lobby.url))
        make_home(tmp_path / "Cleo", "Cleo", [], parse_lobby(lobby.url))
        ann = meet("Ann")
        ann.wait_for(f", {GAMES} games: ")

        cleo = meet("Cleo")
        cleo.wait_for(f"Counting the tally: fetching record \\d+ of {GAMES}")
        cleo.kill()
        told = processes.start("Cleo", "meet", "--tally", "--json")
        held = told.result()["games"]
        assert f"The tally lacks {GAMES - held} game" in told.err

        cleo = meet("Cleo")
        cleo.wait_for(f", {GAMES} games: ")
        assert set(re.findall(r"(\d+) games?: ", ann.out)) == {str(GAMES)}
        assert not held or "The tally lacks" in cleo.out or f", {held} game" not in cleo.out
    told = processes.start("Cleo", "meet", "--tally", "--json")
    assert told.result()["games"] == GAMES and not told.err
