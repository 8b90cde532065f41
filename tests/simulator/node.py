"""One client: a real `Table`, the disk under its journal, and the ways in which it dies."""

from pitchnet.table import Table
from pitchnet.table.peer import messages, notes
from tests.simulator.network import describe

MOMENTS = ("before a write", "within a write", "before the sync", "before sending", "while sending")


class Disk:
    """Notes are whole or absent: finding a torn one by its checksum is the real journal's job."""

    def __init__(self):
        self.notes = []
        self.synced = 0

    def append(self, notes):
        self.notes += notes

    def sync(self):
        self.synced = len(self.notes)

    def restore_backup(self, length):
        del self.notes[length:]
        self.synced = len(self.notes)

    def lose_power(self, rng):
        """Return how many notes were lost. Those that are left are on the disk for good."""
        kept = rng.choice((self.synced, rng.randint(self.synced, len(self.notes))))
        lost = len(self.notes) - kept
        del self.notes[kept:]
        self.synced = kept
        return lost


class Node:
    def __init__(self, simulation, identity, setup):
        self._simulation, self._world = simulation, simulation.world
        self.identity, self.setup = identity, setup
        self.key, self.name = identity.key, setup.name
        self.disk = Disk()
        self.table = None
        """None while the client is not running."""
        self.deserted = False
        self._present = None
        self._alarm = None

    @property
    def log(self):
        return self.table.log if self.table else None

    @property
    def is_running(self):
        return self.table is not None

    def receive(self, sender, data):
        paged = getattr(messages.decode_payload(data), "more", None) is not None
        self._world.counts["frame: a page of a long fetch"] += paged
        self.do(lambda table: table.receive(sender.key, data))

    def describe(self, sender, data):
        return describe(data)

    def boot(self):
        if self.table or self.deserted:
            return
        world = self._world
        world.trace(self.name, f"starts with {len(self.disk.notes)} notes")
        clock, random = lambda: world.now, world.rng.randbytes
        self.table = Table(self.identity, self.setup, clock, random, self.disk.notes)
        if self._simulation.plan.of_the_party:
            self.table.set_party(node.key for node in self._simulation.nodes)
        self._present = self._alarm = None
        self._simulation.invariants.restarted(self)
        self._simulation.network.announce()
        self.do(lambda table: None)

    def see(self, others):
        present = [other.key for other in others if other is not self]
        if self.table and present != self._present:
            self._present = present
            self._world.trace(self.name, "sees " + " ".join(other.name for other in others))
            self.do(lambda table: table.set_present(present, online=True))

    def do(self, give_input):
        """Give the table one input, and obey its output as far as this client lives to."""
        give_input(self.table)
        output = self.table.drain()
        self._simulation.invariants.stepped(self)
        moment = self._simulation.crash_moment() if output.notes or output.durable else None
        self._obey(output, moment)
        if moment:
            for note in output.notes:
                kind = type(notes.decode_note(note)).__name__.lower()
                self._world.counts[f"crash at a note: {kind}"] += 1
            self.crash(moment)
        else:
            self._set_alarm()
            self._simulation.people.notice(self)

    def _obey(self, output, moment):
        world, invariants = self._world, self._simulation.invariants
        if moment == "before a write":
            return
        if moment == "within a write":
            self.disk.append(output.notes[: world.rng.randrange(len(output.notes) or 1)])
            return
        self.disk.append(output.notes)
        world.absorb(b"".join(output.notes))
        invariants.wrote(self)
        if moment == "before the sync":
            return
        if output.durable:
            self.disk.sync()
            invariants.synced(self, output.notes)
        if moment == "before sending":
            return
        for send in output.sends:
            keys = [key for key in send.to if moment is None or world.chance(0.5)]
            world.absorb(b"".join(keys) + send.data)
            invariants.sent(self, send.data)
            self._simulation.network.send(self, keys, send.data)

    def _set_alarm(self):
        wake_at = self.table.wake_at
        if self._alarm is None or wake_at < self._alarm:
            self._alarm = wake_at
            self._world.later(max(wake_at - self._world.now, 0) + 1e-6, self._ring, wake_at)

    def _ring(self, alarm):
        if self.table and alarm == self._alarm:
            self._alarm = None
            self.do(lambda table: table.wake())

    def crash(self, moment):
        """A kill leaves unsynced notes in the system's cache, where a later power cut gets them."""
        world = self._world
        world.happened(f"crash: {moment}", self.name)
        if world.chance(0.5) and (lost := self.disk.lose_power(world.rng)):
            world.happened("crash: unsynced notes lost", self.name, str(lost))
        self.stop(world.rng.choice((0.1, 0.5, 2, 6)))

    def stop(self, seconds):
        self.table = None
        self._simulation.network.announce()
        self._world.later(seconds, self.boot)
