"""Machines made of network namespaces, which have no way out to any real network."""

import re
import shutil
import subprocess

import pytest

TOOLS = ("unshare", "nsenter", "ip", "nft")


class Machine:
    """It lasts as long as its one process, which ends when the test closes that one's input."""

    def __init__(self, stack, *unshare):
        command = [*unshare, "sh", "-c", "echo ready; exec cat"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        holder = stack.enter_context(subprocess.Popen(command, text=True, **pipes))
        if (answer := holder.stdout.readline().strip()) != "ready":
            pytest.skip(f"network namespaces cannot be made here: {answer}")
        self.pid = holder.pid
        self.prefix = [
            "nsenter",
            f"--target={self.pid}",
            "--user",
            "--net",
            "--preserve-credentials",
        ]

    def run(self, script):
        done = subprocess.run([*self.prefix, "sh", "-ec", script], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def drop(self, match):
        self.run(f"nft add rule inet wall in iifname eth0 {match} counter drop")

    @property
    def dropped(self):
        return sum(map(int, re.findall(r"packets (\d+)", self.run("nft list ruleset"))))


def new_switch(stack):
    """Return a machine with a bridge named `lan`, or skip the test where none can be made."""
    if missing := [tool for tool in TOOLS if not shutil.which(tool)]:
        pytest.skip(f"it needs {', '.join(missing)}")
    switch = Machine(stack, "unshare", "--user", "--map-root-user", "--net")
    try:
        switch.run(
            "ip link add name lan type bridge mcast_snooping 0; ip link set lan up;"
            "ip link add name one type veth peer name two; nft add table inet wall"
        )
    except AssertionError as error:
        pytest.skip(f"this kernel lacks bridges, veth pairs or nftables: {error}")
    return switch
