"""A regular table meets again on a LAN and through relays, as real commands."""

import pytest

from tests.support.clients import same_game
from tests.support.relay_process import RelayProcess

NAMES = ("Ann", "Ben", "Cleo", "Dev", "Eve")
TINY = ["--rule", "target=1", "--rule", "deal=1"]


@pytest.mark.timeout(300)
@pytest.mark.parametrize("place", ["lan", "relay"])
def test_three_evenings_all_at_once_with_another_host_and_a_fifth(internet, place):
    machines = {name: internet.public_machine() for name in NAMES}
    where = []
    if place == "relay":
        machines = {name: internet.behind(router) for name, router in machines.items()}
        where = ["--internet", "--transit", internet.relay()[0].tcp]

    def sit(name, *words):
        return internet.sit(machines[name], name, *words)

    def one_game(players):
        return same_game(player.exit(seconds=120).record for player in players)

    def tally(name):
        return internet.processes.start(name, "meet", "--tally", "--json").result()

    ann = sit("Ann", "host", "--keep", "Family", *where, *TINY)
    first = one_game([ann, *(sit(name, "join", ann.invite) for name in NAMES[1:4])])
    second = one_game([sit(name, "meet") for name in NAMES[:4]])
    assert second.table_id != first.table_id

    cleo = sit("Cleo", "meet")
    eve = sit("Eve", "join", cleo.invite)
    third = one_game([cleo, eve, sit("Ben", "meet"), sit("Dev", "meet")])
    assert third.opening.players[third.opening.creator].name == "Cleo"
    assert tally("Eve") == tally("Ben") and tally("Ann")["games"] == 2
    games = {row["name"]: row["games"] for row in tally("Eve")["players"]}
    assert games == {"Ann": 2, "Ben": 3, "Cleo": 3, "Dev": 3, "Eve": 1}


def test_an_interrupted_game_goes_on_through_the_tables_new_relay(processes):
    rules = ["--rule", "players=2", "--rule", "teams=false", "--rule", "hands=4"]
    with RelayProcess() as old:
        where = ["--internet", "--transit", old.tcp]
        ann = processes.sit("Ann", "host", "--keep", "Family", *where, *rules, "--pace", "fast")
        ben = processes.sit("Ben", "join", ann.invite, "--pace", "fast")
        ben.wait_for("keeps this table as Family")
        for player in (ann, ben):
            player.wait_for("Hand 1 verified")
        ann.kill()
        ben.kill()
    with RelayProcess() as new:
        players = [
            processes.sit(name, "meet", "Family", "--transit", new.tcp) for name in NAMES[:2]
        ]
        same_game(player.exit().record for player in players)
    assert all("Hand 4 verified" in it.out and "Hand 1. " not in it.out for it in players)
    assert not any(it.journal_bytes for it in players)
