"""A LAN of network namespaces: discovery, direct links, a firewall and packet loss."""

import os
import re
import subprocess
from contextlib import ExitStack

import pytest

from tests.support.clients import same_game
from tests.support.lobby import LOBBY
from tests.support.namespaces import Machine, new_switch

SHORT = ["--rule", "target=2", "--rule", "deal=3"]
TURNS = ["--rule", "target=5", "--rule", "deal=3"]


class Lan:
    """Machines on one bridge, with no way out."""

    def __init__(self, stack, processes):
        self._stack, self._processes, self._count = stack, processes, 0
        self._switch = new_switch(stack)

    def machine(self, ipv6_only=False):
        self._count += 1
        machine, port = (
            Machine(self._stack, *self._switch.prefix, "unshare", "--net"),
            f"p{self._count}",
        )
        machine.address = f"fd77::{self._count}" if ipv6_only else f"10.77.0.{self._count}"
        self._switch.run(
            f"ip link add name {port} type veth peer name eth0 netns {machine.pid};"
            f"ip link set {port} master lan up"
        )
        machine.run(
            f"ip address add {machine.address}/{'64 nodad' if ipv6_only else '24'} dev eth0;"
            "ip link set lo up; ip link set eth0 up; nft add table inet wall;"
            "nft add chain inet wall in '{ type filter hook input priority 0; }'"
        )
        return machine

    def lobby(self):
        machine = self.machine()
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        server = self._stack.enter_context(subprocess.Popen([*machine.prefix, *LOBBY], **pipes))
        self._stack.callback(server.kill)
        assert server.stdout.readline()
        return machine, f"{machine.address}:7424"

    def sit(self, machine, name, *words, **options):
        return self._processes.sit(name, *words, network=[], prefix=machine.prefix, **options)


@pytest.fixture
def lan(processes):
    with ExitStack() as stack:
        yield Lan(stack, processes)


@pytest.mark.parametrize("ipv6_only", [False, True], ids=["ipv4", "ipv6"])
def test_a_table_is_found_with_nothing_to_type(lan, ipv6_only):
    here, there = lan.machine(ipv6_only), lan.machine(ipv6_only)
    host = lan.sit(here, "Ann", "host", "--bots", "2", *SHORT)
    assert here.address in host.invite
    guest = lan.sit(there, "Ben", "join")
    same_game(player.exit().record for player in (host, guest))
    assert re.search(rf"1\. Ann's table: .*1 free seat \({re.escape(host.invite)}\)", guest.err)


def test_the_next_host_announces_the_table_when_the_first_has_lost_its_power(lan):
    here, there, yonder = lan.machine(), lan.machine(), lan.machine()
    ann = lan.sit(here, "Ann", "host", "--bots", "1", *SHORT)
    words = ann.invite.partition("@")[0]
    ben = lan.sit(there, "Ben", "join")
    ben.wait_for(r"Ben \(you|You took seat")
    here.run("ip link set eth0 down")
    ann.kill()
    ben.wait_for("Ann has gone. You are now the host.")
    late = [lan.sit(yonder, name, "join") for name in ("Cleo", "Dev")]
    same_game(player.exit().record for player in (ben, *late))
    assert re.search(rf"1\. Ben's table: .*\({words}@{there.address}:\d+\)", late[0].err)


def test_a_player_chooses_among_the_tables_that_are_announced_and_have_room(lan):
    here, there = lan.machine(), lan.machine()
    names = {"Ann": [], "Ben": [], "Cleo": ["--no-discovery"], "Dev": ["--bots", "2"]}
    hosts = {name: lan.sit(here, name, "host", "--port", "0", *names[name]) for name in names}
    assert all(host.invite for host in hosts.values())
    lan.sit(here, "Eve", "bot", hosts["Dev"].invite, "--delay", "999").wait_for("In seat")
    keyboard, terminal = os.openpty()
    guest = lan.sit(there, "Flo", "join", stdin=terminal)
    guest.wait_for("Which table")
    listed = re.findall(r"(?m)^\d\. (\w+)'s table", guest.err)
    assert sorted(listed) == ["Ann", "Ben"]
    os.write(keyboard, b"2\n")
    hosts[listed[1]].wait_for("Flo")
    os.close(keyboard)
    os.close(terminal)


def test_one_guest_links_directly_and_a_firewalled_one_uses_the_relay(lan):
    (_, url), here, near, walled = lan.lobby(), lan.machine(), lan.machine(), lan.machine()
    here.drop(f"ip saddr {walled.address}")
    host = lan.sit(here, "Ann", "host", "--lobby", url, "--bots", "1", *TURNS)
    direct = lan.sit(near, "Ben", "bot", host.invite)
    direct.wait_for("link: direct")
    relayed = lan.sit(walled, "Cleo", "bot", host.invite)
    same_game(player.exit().record for player in (host, direct, relayed))
    assert "link: relay" in relayed.err and "link: direct" not in relayed.err
    assert here.dropped


def test_play_falls_back_to_the_relay_when_a_firewall_cuts_a_live_link(lan):
    (_, url), here, there = lan.lobby(), lan.machine(), lan.machine()
    host = lan.sit(here, "Ann", "host", "--lobby", url, "--bots", "1", *SHORT)
    guest = lan.sit(there, "Ben", "bot", host.invite)
    guest.wait_for("link: direct")
    here.drop(f"ip saddr {there.address}")
    last = lan.sit(here, "Cleo", "bot", host.invite)
    same_game(player.exit().record for player in (host, guest, last))
    assert re.search(r"link: direct(?s:.*)link: relay", guest.err)


def test_a_game_finishes_with_a_tenth_of_all_packets_lost(lan):
    (server, url), here, there = lan.lobby(), lan.machine(), lan.machine()
    host = lan.sit(here, "Ann", "host", "--lobby", url, *SHORT)
    direct = lan.sit(there, "Ben", "bot", host.invite)
    relayed = lan.sit(there, "Cleo", "bot", host.invite, "--relay-only")
    direct.wait_for("link: direct")
    relayed.wait_for("In seat")
    for machine in (server, here, there):
        machine.drop("numgen random mod 10 == 0")
    last = lan.sit(server, "Dev", "bot", host.invite)
    same_game(player.exit(seconds=150).record for player in (host, direct, relayed, last))
    assert server.dropped + here.dropped + there.dropped
