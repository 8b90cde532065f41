"""The one clock, the one source of chance, and the one account of a run."""

import hashlib
import heapq
import itertools
import random
from collections import Counter


class World:
    def __init__(self, seed, show=None):
        """`show` is given each line of the trace."""
        self.rng = random.Random(f"world {seed}")
        self.now = 0.0
        self.stormy = True
        self.counts = Counter()
        self.show = show
        self._events = []
        self._order = itertools.count()
        self._history = hashlib.sha256()

    def chance(self, probability):
        return self.rng.random() < probability

    def later(self, seconds, event, *arguments):
        heapq.heappush(self._events, (self.now + seconds, next(self._order), event, arguments))

    def run_for(self, seconds):
        end = self.now + seconds
        while self._events and self._events[0][0] <= end:
            self.now, _, event, arguments = heapq.heappop(self._events)
            event(*arguments)
        self.now = end

    def happened(self, what, who="", detail=""):
        self.counts[what] += 1
        self.trace(who, f"{what} {detail}")

    def trace(self, who, text):
        if self.show:
            self.show(f"{self.now:8.3f} {who:<5} {text}".rstrip())

    def absorb(self, data):
        self._history.update(self.now.hex().encode() + data)

    @property
    def fingerprint(self):
        """Of every byte written and sent, and when. Two runs that share it were the same run."""
        return self._history.hexdigest()[:16]
