"""The selector that a listening program uses on Windows."""

import selectors
import socket
import time
from contextlib import ExitStack

from pitchnet_lobby import event_loop
from pitchnet_lobby.event_loop import WindowsSelector


def test_more_sockets_than_one_select_takes_are_all_watched(monkeypatch):
    monkeypatch.setattr(event_loop, "MAX_SOCKETS_PER_SELECT", 3)
    one_select = selectors.SelectSelector.select

    def limited(self, timeout=None):
        assert len(self.get_map()) <= 3
        return one_select(self, timeout)

    monkeypatch.setattr(selectors.SelectSelector, "select", limited)
    with ExitStack() as stack, WindowsSelector() as selector:
        pairs = [[*map(stack.enter_context, socket.socketpair())] for _ in range(8)]
        for number, (ours, _) in enumerate(pairs):
            selector.register(ours, selectors.EVENT_READ, number)
        assert selector.select(None) == []
        for number in (0, 4, 7):
            pairs[number][1].send(b"x")
        heard, deadline = set(), time.monotonic() + 60
        while len(heard) < 3 and time.monotonic() < deadline:
            heard |= {key.data for key, _ in selector.select(None)}
        assert heard == {0, 4, 7}


def test_no_wait_is_endless_so_that_ctrl_c_is_noticed():
    ours, theirs = socket.socketpair()
    with ours, theirs, WindowsSelector() as selector:
        selector.register(ours, selectors.EVENT_READ)
        assert selector.select(None) == []
