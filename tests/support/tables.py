"""Whole tables of real `Table`s in memory, on a perfect network and a clock that tests move."""

import random
from collections import deque

from pitchnet.actions import Discard
from pitchnet.identity import Identity
from pitchnet.rules import Rules
from pitchnet.table import Hosting, Setup, Table, Terms, write_record

NAMES = ("Ann", "Ben", "Cleo", "Dev", "Eve", "Flo", "Gus", "Hal")
SHORT = Rules(ranks="TJQKA", deal=3, target=3)
"""A small deck and a low target, for games that take moments."""


def random_action(view, rng):
    """Mostly the meekest bid, so that games end; otherwise any legal action."""
    if view.hand.phase == "discard":
        choice = view.discard_choice
        extra = rng.randint(choice.least, choice.most) - len(choice.must)
        return Discard(choice.must + tuple(rng.sample(choice.may, extra)))
    if view.hand.phase == "bid":
        return view.legal[0] if rng.random() < 0.9 else rng.choice(view.legal[:2])
    return rng.choice(view.legal)


def entries_of(log, first_step=0):
    """All that a log holds from this step on, in an order in which another can add it."""
    return [entry for step in log.steps[first_step:] for entry in step.entries]


class Client:
    def __init__(self, tables, setup, identity, table_class=Table):
        self.tables, self.setup, self.identity = tables, setup, identity
        self.table_class = table_class
        self.key = identity.key
        self.journal = []
        self.online = True
        self.restart()

    def restore(self, journal):
        """Start again from a copy of the journal."""
        self.journal = list(journal)
        self.restart()
        self.tables.update_presence()

    def restart(self):
        clock, rng = lambda: self.tables.now, self.tables.rng
        self.table = self.table_class(self.identity, self.setup, clock, rng.randbytes, self.journal)

    @property
    def snapshot(self):
        return self.table.snapshot()

    @property
    def record(self):
        return write_record(self.table.log)


class TableGroup:
    """Client `n` sits at seat `n`, and bots take the last seats."""

    def __init__(
        self,
        rules=SHORT,
        *,
        bots=0,
        host=0,
        seed=0,
        classes=None,
        start=True,
        identities=(),
        **terms,
    ):
        self.rng = random.Random(seed)
        self.now = 0.0
        self.clients = []
        self.in_flight = deque()
        self.wire = []
        """Every (sender, recipient, data) that was delivered."""
        self.tamper = lambda sender, recipient, data: data
        """The relay. It may change a payload, or give None to lose it."""
        people = range(rules.players - bots)
        identities = identities or [Identity(self.rng.randbytes(32)) for _ in people]
        hosting = Hosting(
            Terms(rules, **terms),
            opened_at=1_800_000_000,
            bot_seats=tuple(range(len(identities), rules.players)),
            reserved=(*(identity.key for identity in identities), *[None] * bots),
            auto_start=start,
        )
        for seat, identity in enumerate(identities):
            setup = Setup("test-table-1", NAMES[seat], hosting=hosting if seat == host else None)
            self.clients.append(Client(self, setup, identity, (classes or {}).get(seat, Table)))
        self.update_presence()

    def __getitem__(self, index):
        return self.clients[index]

    def arrive(self, identity=None, **setup):
        setup = Setup(**{"code": "test-table-1", "name": NAMES[len(self.clients)], **setup})
        client = Client(self, setup, identity or Identity(self.rng.randbytes(32)))
        self.clients.append(client)
        self.update_presence()
        return client

    def gather(self, barred=()):
        """Tell every client that all who have come are of the party."""
        for client in self.clients:
            client.table.set_party([other.key for other in self.clients], barred)
        self.settle()

    def do(self, index, call):
        call(self[index].table)
        self.settle()

    def set_online(self, index, online):
        self[index].online = online
        self.update_presence()

    def update_presence(self):
        keys = [client.key for client in self.clients if client.online]
        for client in self.clients:
            client.table.set_present(keys if client.online else (), online=client.online)
        self.settle()

    def _drain(self, client):
        output = client.table.drain()
        client.journal += output.notes
        for send in output.sends:
            self.in_flight += [(client, key, send.data) for key in send.to]
        if client.table.busy:
            self._drain(client)

    def settle(self):
        """Deliver until nothing is left to say."""
        for client in self.clients:
            self._drain(client)
        while self.in_flight:
            sender, key, data = self.in_flight.popleft()
            for recipient in self.clients:
                if recipient.key == key and recipient.online and sender.online:
                    self._deliver(sender, recipient, self.tamper(sender, recipient, data))

    def _deliver(self, sender, recipient, data):
        if data is not None:
            self.wire.append((sender, recipient, data))
            recipient.table.receive(sender.key, data)
            self._drain(recipient)

    def wait(self, seconds):
        end = self.now + seconds
        while (wake_at := min(client.table.wake_at for client in self.clients)) <= end:
            self.now = max(self.now, wake_at)
            for client in self.clients:
                client.table.wake()
            self.settle()
        self.now = end

    def move(self, choose=random_action):
        """Make the one move that is due from a client that is online. False if there is none."""
        for client in self.clients:
            snapshot = client.snapshot
            if client.online and (turn := snapshot.turn or snapshot.bot_turn):
                client.table.act(turn.token, choose(turn.view, self.rng))
                self.settle()
                return True
        return False

    def play(self, until=lambda: False, choose=random_action):
        """Play until the condition holds, or until nobody can move even after a wait."""
        for _ in range(20_000):
            if until():
                return self
            if not self.move(choose):
                self.wait(31)
                if not until() and not self.move(choose):
                    return self
        raise AssertionError("The game did not end.")
