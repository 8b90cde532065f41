"""Real `Party`s in memory, with no games, on a perfect network and a clock that tests move."""

import random

from msgspec.structs import replace

from pitchnet.identity import Identity
from pitchnet.party.messages import Envelope, PartyGame, Roll
from pitchnet.party.party import Party
from pitchnet.table import Terms
from pitchnet.wire.codec import encode
from tests.support.tables import NAMES, SHORT

INVITE = "maple-otter-42"


class Gathering:
    """Ann hosts, and the others come in order. `gathering[n]` is a `Party`."""

    def __init__(self, count=3, **roll):
        self.rng = random.Random(0)
        self.now = 1_800_000_000.0
        self.parties = []
        self.identities = {}
        self.apart = set()
        """The keys that reach only each other."""
        self.silent = set()
        """The keys whose own clients say nothing, so that a test can speak for them."""
        self.wire = []
        ann, terms = self.make("Ann"), Terms(SHORT)
        game = PartyGame(INVITE, ann.key, terms, (ann.key, None, None, None))
        ann.found(Roll(ann.key, INVITE, INVITE, (ann.own_entry(),), game, terms, **roll))
        self.enter(ann)
        for _ in range(count - 1):
            self.arrive()

    def __getitem__(self, index):
        return self.parties[index]

    def make(self, name, role="person", invite="", identity=None):
        identity = identity or Identity(self.rng.randbytes(32))
        self.identities[identity.key] = identity
        return Party(identity, name, role, lambda: self.now, self.rng.randbytes, invite=invite)

    def enter(self, party):
        self.parties.append(party)
        self.settle()
        return party

    def arrive(self, role="person", invite=INVITE):
        return self.enter(self.make(NAMES[len(self.identities) % 8], role, invite))

    def kill(self, party):
        self.parties.remove(party)
        self.settle()

    def resumed(self, party):
        """Return the client that comes back with this one's key and roll. It is yet to `enter`."""
        again = self.make(party.name, identity=self.identities[party.key])
        again.rejoin(party.roll)
        return again

    def _reach(self, party):
        return [it for it in self.parties if (it.key in self.apart) == (party.key in self.apart)]

    def settle(self):
        for party in self.parties:
            party.set_present([other.key for other in self._reach(party)], connected=True)
        for _ in range(50):
            frames = [(it, send) for it in self.parties for send in it.drain().sends]
            if not frames:
                return
            for sender, send in frames:
                for recipient in self._reach(sender):
                    if recipient.key in send.to and sender.key not in self.silent:
                        self.wire.append((sender.key, recipient.key, send.data))
                        recipient.receive(sender.key, send.data)
        raise AssertionError("The parties never stop talking.")

    def wait(self, seconds):
        for _ in range(seconds):
            self.now += 1
            self.settle()

    def forge(self, sender, recipient, content):
        """Deliver what the sender's own client would never say."""
        self.silent.add(sender.key)
        message = encode(Envelope(sender.key, content))
        boxed = self.identities[sender.key].box(recipient.key, message, self.rng.randbytes(24))
        recipient.set_present([other.key for other in self._reach(recipient)], connected=True)
        recipient.receive(sender.key, boxed)

    def claim_to_host(self, liar, roll):
        """Have the liar tell everyone that it hosts under this roll, and came first of all."""
        first = replace(liar.own_entry(), arrived=0)
        people = (first, *(person for person in roll.people if person.key != liar.key))
        roll = replace(roll, host=liar.key, people=people, game=replace(roll.game, stage="playing"))
        for party in self.parties:
            if presence := party.company.presences.get(liar.key):
                claim = replace(presence, number=2**30, whole=True, hosting=True, roll=roll)
                self.forge(liar, party, claim)
        self.settle()

    def hosts(self, *parties):
        """Return the name of the host that each follows, or None where it has none."""
        names = {party.key: party.name for party in self.parties}
        return {names.get(it.roll.host) if it.has_host else None for it in parties or self.parties}
