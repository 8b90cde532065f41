"""Frames between clients, and what each client is told about who is there."""

from itertools import permutations

from pitchnet.table.peer import messages


class Network:
    def __init__(self, world, plan, nodes):
        self._world, self._plan, self._nodes = world, plan, nodes
        self._cut = set()
        """(sender, recipient) for each direction that carries nothing."""
        self._unnoticed = False
        self._latest_arrival = {}

    def send(self, sender, keys, data):
        world, plan = self._world, self._plan
        for recipient in self._nodes:
            if recipient.key not in keys:
                continue
            if (sender, recipient) in self._cut:
                world.counts["frame: cut off"] += 1
            elif world.stormy and world.chance(plan.loss):
                world.happened("frame: lost", sender.name, f"to {recipient.name}")
            else:
                self._carry(sender, recipient, data)
                if world.stormy and world.chance(plan.duplication):
                    world.counts["frame: duplicated"] += 1
                    self._carry(sender, recipient, data)

    def _carry(self, sender, recipient, data):
        world = self._world
        delay = 0.01
        if world.stormy:
            straggler = self._plan.loss and world.chance(0.02)
            delay = world.rng.expovariate(1 / (5 if straggler else self._plan.delay_seconds))
        if world.now + delay < self._latest_arrival.get((sender, recipient), 0):
            world.counts["frame: reordered"] += 1
        else:
            self._latest_arrival[sender, recipient] = world.now + delay
        world.later(delay, self._deliver, sender, recipient, data)

    def _deliver(self, sender, recipient, data):
        if recipient.is_running and (sender, recipient) not in self._cut:
            self._world.counts["frame: delivered"] += 1
            if self._world.show:
                self._world.trace(
                    recipient.name, f"< {sender.name} {recipient.describe(sender, data)}"
                )
            recipient.receive(sender, data)

    def partition(self):
        world, rng, nodes = self._world, self._world.rng, self._nodes
        shape = rng.choice(("halves", "halves", "one alone", "one way", "star", "ragged", "total"))
        one, half = rng.choice(nodes), rng.sample(nodes, len(nodes) // 2)
        outward, hub = world.chance(0.5), rng.choice((nodes[0], one))
        is_cut = {
            "halves": lambda a, b: (a in half) != (b in half),
            "one alone": lambda a, b: one in (a, b),
            "one way": lambda a, b: one is (a if outward else b),
            "star": lambda a, b: hub not in (a, b),
            "ragged": lambda a, b: world.chance(0.4),
            "total": lambda a, b: True,
        }[shape]
        self._cut_where(is_cut, f"partition: {shape}", unnoticed=world.chance(0.25))

    def leave_only_direct_links(self):
        """The lobby is down: guests reach the table's creator, and nobody else."""
        self._cut_where(lambda a, b: self._nodes[0] not in (a, b), "ordeal: star")

    def cut_off(self, node):
        self._cut_where(lambda a, b: node in (a, b), "partition: one alone")

    def heal(self):
        self._cut_where(lambda a, b: False, "partition: healed")

    def _cut_where(self, is_cut, what, unnoticed=False):
        cut = [pair for pair in permutations(self._nodes, 2) if is_cut(*pair)]
        self._cut, self._unnoticed = set(cut), unnoticed
        self._world.happened(what, detail=" ".join(f"{a.name}>{b.name}" for a, b in cut))
        self._world.counts["presence: partition unnoticed"] += unnoticed
        self.announce()

    def announce(self):
        """Someone came or went. Each client hears of it in its own time."""
        world = self._world
        for node in self._nodes:
            late = world.stormy and self._plan.upset_seconds and world.chance(0.2)
            world.counts["presence: late"] += bool(late)
            world.later(world.rng.uniform(0, 4 if late else 0.05), self._tell_truth, node)

    def _tell_truth(self, node):
        def seems_there(other):
            return self._unnoticed or not {(node, other), (other, node)} <= self._cut

        node.see([other for other in self._nodes if other.is_running and seems_there(other)])

    def mislead(self):
        world = self._world
        node = world.rng.choice(self._nodes)
        world.happened("presence: wrong", node.name)
        node.see([other for other in self._nodes if world.chance(0.5)])
        world.later(world.rng.uniform(0, 4), self._tell_truth, node)


def describe(data):
    match payload := messages.decode_payload(data):
        case messages.Entries(entries):
            return "entries " + " ".join(f"{e.step}/{e.seat}" for e in entries)
    match content := messages.decode_content(payload.content):
        case messages.Have(marks):
            return f"have {marks[0].step} {marks[0].after[:2].hex()}"
        case messages.Fetch(step):
            return f"fetch {step}"
        case messages.Refusal(reason=reason):
            return f"refusal {reason}"
    return type(content).__name__.lower()
