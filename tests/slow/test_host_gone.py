"""The evening goes on after the host's process is killed for good, at each kind of place."""

import os
import re
from contextlib import ExitStack

import pytest

from tests.support.clients import same_game
from tests.support.lobby import LobbyProcess
from tests.support.relay_process import RelayProcess

TRIO = ["--rule", "players=3", "--rule", "teams=false", "--rule", "deal=2", "--rule", "hands=3"]
"""A short game that always has a later deal, at which a latecomer can sit down."""


class Person:
    """A command in plain mode, with a terminal to type at."""

    def __init__(self, stack, processes, name, *words):
        self._keyboard, terminal = os.openpty()
        stack.callback(os.close, self._keyboard)
        stack.callback(os.close, terminal)
        self.process = processes.sit(name, *words, "--pace", "instant", stdin=terminal)
        self._heard = 0

    def type(self, line):
        os.write(self._keyboard, f"{line}\n".encode())

    def hears(self, pattern):
        """Wait for this to be said after whatever was last waited for."""
        search = re.compile(pattern).search
        found = self.process.wait_until(lambda: search(self.process.out, self._heard))
        self._heard = found.end()
        return found


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


def flags_for(place, stack):
    if place == "lobby":
        return ["--lobby", stack.enter_context(LobbyProcess()).url]
    if place == "relay":
        return ["--internet", "--transit", stack.enter_context(RelayProcess()).tcp]
    return ["--port", "0"]


@pytest.mark.parametrize("place", ["lan", "lobby", "relay"])
def test_a_game_ends_the_next_starts_and_a_newcomer_gets_in(stack, processes, place):
    def arrive(name, *words):
        return Person(stack, processes, name, *words)

    ann = arrive("Ann", "host", *flags_for(place, stack), *TRIO, "--grace", "0")
    invite = ann.process.invite
    ben = arrive("Ben", "join", invite)
    ann.hears("Ben took seat 2")
    cleo = arrive("Cleo", "join", invite)
    for guest in (ben, cleo):
        guest.hears("Your cards: ")
        guest.type("autoplay")
    ann.hears("Your turn: ")
    ann.type("auto")
    ann.hears("Your turn: ")
    ann.type("say back in a minute")
    for guest in (ben, cleo):  # So they also have every move that Ann has passed on.
        guest.hears(r"\[chat\] Ann: back in a minute")
    ann.process.kill()

    cleo.process.wait_for("Ann has gone. Ben is now the host.")
    ben.process.wait_for("Ann has gone. You are now the host.")
    cleo.type("say has Ann gone to bed?")
    ben.process.wait_for(r"\[chat\] Cleo: has Ann gone to bed\?")
    ben.type("vote bot Ann")
    cleo.hears("give Ann's seat to a bot. Type agree")
    cleo.type("agree")
    for guest in (ben, cleo):
        guest.hears("Type rematch to play again")
        guest.type("rematch")
    for guest in (ben, cleo):
        guest.hears("Your cards: ")
    first = same_game(guest.process.record for guest in (ben, cleo))
    assert first.state.ending.kind == "won"

    if place == "lan":  # The address was that of Ann's computer, but the words stay.
        words = invite.partition("@")[0]
        invite = ben.process.wait_for(rf"Newcomers join with ({words}@\S+)")[1]
    dev = arrive("Dev", "join", invite)
    ben.hears("Dev has arrived.")
    dev.hears("Type sit")
    dev.type("sit")
    dev.hears("You get a bot's seat when this hand is over.")
    for guest in (ben, cleo):
        guest.type("autoplay")
    dev.hears("You took seat 1.")
    dev.type("autoplay")
    for person in (ben, cleo, dev):
        person.hears("Type rematch to play again")
    for person in (ben, cleo, dev):
        person.type("quit")
    second = same_game(person.process.exit().record for person in (ben, cleo, dev))
    assert second.table_id != first.table_id
    assert second.state.names == ("Dev", "Ben", "Cleo")
