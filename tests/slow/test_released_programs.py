"""The first release and today's, as whole processes, at one table and on each other's lobbies."""

import pytest

from tests.support.clients import same_game
from tests.support.lobby import LobbyProcess
from tests.support.releases import DUEL, TODAY, first_release


@pytest.fixture(params=["today's", "released"])
def releases(request):
    """One release, and the other."""
    return (TODAY, first_release()) if request.param == "today's" else (first_release(), TODAY)


def test_one_release_plays_a_rated_match_on_the_lobby_of_the_other(processes, releases, tmp_path):
    server, players = releases
    with LobbyProcess("--data", tmp_path / "club", "--ladder", program=server.lobby) as lobby:
        match = ["join", "--lobby", lobby.url, "--rated", *DUEL]
        seats = [processes.sit(name, *match, program=players.client) for name in ("Ann", "Ben")]
        log = same_game(seat.exit().record for seat in seats)
        assert f"Rated table {log.table_id[:8].hex()} (won)" in lobby.log
    processes.start("Eve", "verify", seats[0].record, program=server.client).exit()


@pytest.mark.parametrize("embedded", [True, False], ids=["host's lobby", "guest's lobby"])
def test_both_releases_sit_at_one_table_and_verify_each_other(processes, releases, embedded):
    hosts, guests = releases
    with LobbyProcess(program=guests.lobby) as lobby:
        place = ["--port", "0"] if embedded else ["--lobby", lobby.url]
        table = ["host", *place, "--bots", "1", "--rule", "target=5"]
        ann = processes.sit("Ann", *table, program=hosts.client)
        ben = processes.sit("Ben", "join", ann.invite, program=guests.client)
        cleo = processes.sit("Cleo", "bot", ann.invite, program=guests.client)
        same_game(seat.exit().record for seat in (ann, ben, cleo))
    assert ann.record.read_bytes().startswith(b"pitchnet record 1\n")
    processes.start("Ben", "verify", ann.record, program=guests.client).exit()
    processes.start("Ann", "verify", ben.record, program=hosts.client).exit()


def test_a_game_begun_with_one_release_is_finished_with_the_other(processes, releases):
    before, after = releases
    ann = processes.sit("Ann", "host", "--port", "0", *DUEL, program=before.client)
    ben = processes.sit("Ben", "bot", ann.invite, "--delay", "30", program=before.client)
    ben.wait_until(lambda: ben.journal_bytes > 6000)
    ben.kill()
    ben = processes.sit("Ben", "bot", "--resume", program=after.client)
    same_game(seat.exit().record for seat in (ann, ben))


def test_the_first_release_plays_at_a_regular_table_and_counts_in_its_tally(processes):
    ann = processes.sit("Ann", "host", "--port", "0", "--keep", "Family", *DUEL)
    ben = processes.sit("Ben", "join", ann.invite, program=first_release().client)
    assert same_game(seat.exit().record for seat in (ann, ben)).opening.regular
    processes.start("Ben", "verify", ann.record, program=first_release().client).exit()
    tally = processes.start("Ann", "meet", "--tally", "--json").result()
    assert tally["games"] == 1 and {row["name"] for row in tally["players"]} == {"Ann", "Ben"}
