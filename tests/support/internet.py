"""An internet of network namespaces: public machines, homes behind NAT, and transit relays."""

import subprocess
import sys

from tests.support.clients import Processes
from tests.support.namespaces import Machine, new_switch
from tests.support.relay_process import RelayProcess

PUBLIC = "198.51.100"
ROUTER = """
echo 1 > /proc/sys/net/ipv4/ip_forward
nft -f - <<END
table ip router {
    chain out { type nat hook postrouting priority 100; oifname eth0 masquerade random; }
    chain through {
        type filter hook forward priority 0; policy drop;
        ct state established accept
        iifname inside tcp flags syn / syn,ack accept
        iifname inside meta l4proto udp %s
    }
    chain in { type filter hook input priority 0; policy drop; }
}
END
"""
"""It forgets in silence any connection whose beginning it did not see, as a home's router does."""
CAPTURE = """
import socket, sys
wire = socket.socket(socket.AF_PACKET, socket.SOCK_RAW, socket.htons(3))
wire.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**24)
with open(sys.argv[1], "wb", buffering=0) as file:
    print("ready", flush=True)
    while True:
        file.write(wire.recv(2**17))
"""


class Internet:
    def __init__(self, stack, folder):
        self._stack, self._folder, self._count = stack, folder, 0
        self._switch = new_switch(stack)
        self.processes = Processes(folder)
        stack.callback(self.processes.close)

    def _plug(self, upstream, port, address):
        machine = Machine(self._stack, *self._switch.prefix, "unshare", "--net")
        machine.address = address
        upstream.run(f"ip link add name {port} up type veth peer name eth0 netns {machine.pid}")
        machine.run(f"ip address add {address}/24 dev eth0; ip link set lo up; ip link set eth0 up")
        return machine

    def public_machine(self):
        self._count += 1
        machine = self._plug(self._switch, f"p{self._count}", f"{PUBLIC}.{self._count}")
        self._switch.run(f"ip link set p{self._count} master lan")
        return machine

    def behind(self, router, network="192.168.1", udp="accept"):
        machine = self._plug(router, "inside", f"{network}.2")
        router.run(f"ip address add {network}.1/24 dev inside\n{ROUTER % udp}")
        machine.run(f"ip route add default via {network}.1")
        return machine

    def relay(self):
        """Return a relay, its machine, and the file of every packet to or from it."""
        machine = self.public_machine()
        capture = self._folder / f"{machine.address}.packets"
        command = [*machine.prefix, sys.executable, "-c", CAPTURE, capture]
        listener = self._stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
        self._stack.callback(listener.kill)
        assert listener.stdout.readline()
        relay = self._stack.enter_context(RelayProcess(machine.address, machine.prefix))
        return relay, machine, capture

    def sit(self, machine, name, *words):
        return self.processes.sit(name, *words, network=[], prefix=machine.prefix)
