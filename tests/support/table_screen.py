"""The real table screens, in this process, over a `TableGroup` of real tables in memory."""

import asyncio
import os
from contextlib import asynccontextmanager
from types import SimpleNamespace

from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from pitchnet.bots.easy import choose
from pitchnet.party.agenda import game_at
from pitchnet.party.messages import PartyGame, Roll
from pitchnet.party.names import shown_names
from pitchnet.party.party import Party
from pitchnet.rules import Rules
from pitchnet.wire.invite import parse_invite
from pitchnet_client.party import Visit
from pitchnet_client.runtime.observable import Observable
from pitchnet_client.session import LinkStatus
from pitchnet_client.storage.settings import Settings
from pitchnet_client.ui.controls.controls import Controls
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.shell import hold_terminal
from pitchnet_client.ui.screen.table import run_table
from pitchnet_client.ui.screen.table.chat import ChatPanel
from tests.support.lobby import PATIENCE_SECONDS

LONG = Rules(ranks="9TJQKA", deal=4, target=30)
"""Short hands, in a game that outlasts a test."""


def sensibly(view, _):
    """Choose a move as the easy bot does. Pass it to `TableGroup.play` or `TableGroup.move`."""
    return choose(view)


def flat(text):
    """Return a screen's text as one line without frames, so that wrapping does not matter."""
    return " ".join(text.replace("│", " ").split())


def has_choice(tables, phase, index=0):
    """Return whether this client is on turn in this phase, with more than one legal move."""
    turn = tables[index].snapshot.turn
    return turn and turn.view.hand.phase == phase and turn.view.forced is None


def hand_of(tables):
    return tables[0].snapshot.hand


class FakeSession(Observable):
    """Stands in for a `Session`. It makes no moves, and goes by the tables' clock."""

    error = None
    abandoned = False

    def __init__(self, tables, index, pace):
        super().__init__()
        self.tables = tables
        self.client = tables[index]
        self.key = self.client.key
        self.snapshot = self.client.snapshot
        self.link = LinkStatus("relay", 0.0)
        self.notices = []
        self.plan = SimpleNamespace(setup=self.client.setup)
        self.leaving = SimpleNamespace(may_hand_over=False, begun=False, at_once=self.abandon)
        self.mover = SimpleNamespace(pace=pace, held=False, autoplay=False, deadline=None)
        self.ladder = SimpleNamespace(summons=None)
        self.end = SimpleNamespace(record_path=None)

    def now(self):
        return self.tables.now

    def call_table(self, call):
        """Call the table, deliver all that follows, and tell the subscribers."""
        call(self.client.table)
        self.tables.settle()
        self.snapshot = self.client.snapshot
        self.announce()

    def abandon(self):
        self.abandoned = True


def parties_of(tables):
    """Return each client's real `Party` by its key, once they have all exchanged their news."""
    if not hasattr(tables, "parties"):
        tables.parties = {}
    host = next(client for client in tables.clients if client.setup.hosting)
    terms = host.setup.hosting.terms
    code = host.setup.code
    called = PartyGame(code, host.key, terms, (None,) * terms.rules.players)
    online = [client.key for client in tables.clients if client.online]
    everyone = [client.key for client in tables.clients]
    for client in tables.clients:
        if client.key not in tables.parties:
            role = "watcher" if client.setup.watching else "person"
            party = Party(
                client.identity,
                client.setup.name,
                role,
                lambda: tables.now,
                os.urandom,
                invite=code,
            )
            if client is host:
                party.found(Roll(host.key, code, code, (party.own_entry(),), called, terms))
            tables.parties[client.key] = party
        party = tables.parties[client.key]
        party.follow(game_at(called, client.snapshot) if party.roll else None)
    if not all(party.roll for party in tables.parties.values()):
        exchange(tables.parties, everyone)
    exchange(tables.parties, online)
    return tables.parties


def exchange(parties, online):
    """Deliver the parties' messages among the `online` keys, until none is left."""
    for key, party in parties.items():
        party.set_present(online if key in online else (), connected=False)
    while sends := [(key, send) for key, party in parties.items() for send in party.drain().sends]:
        for sender, send in sends:
            parties[send.to[0]].receive(sender, send.data)


def chat_at(tables, index):
    """Return the text of each line of chat that this client has."""
    return [line.text for line in parties_of(tables)[tables[index].key].chat.lines]


class FakeVisit(Observable):
    """Stands in for a `Visit` that stays at its one game."""

    results = ()
    invite = parse_invite("maple-otter-42@cards.example.org")

    def __init__(self, tables, index, pace):
        super().__init__()
        self.session = FakeSession(tables, index, pace)
        self.key = self.session.key
        self.party = parties_of(tables)[self.key]
        self.session.subscribe(lambda: parties_of(tables))
        self.games = SimpleNamespace(earlier=())
        catch_up = SimpleNamespace(games=(), remarks=())
        self.meeting = SimpleNamespace(table=None, catch_up=catch_up, may_keep=False)

    roll = Visit.roll
    each_game = Visit.each_game
    ask_for_next_game = Visit.ask_for_next_game
    want_seat = Visit.want_seat
    remove = Visit.remove

    @property
    def is_over(self):
        return self.session.abandoned

    @property
    def names(self):
        return shown_names(self.roll, self.session.snapshot, {})

    def call_party(self, call=lambda party: None):
        call(self.party)
        self.session.call_table(lambda _: None)


class Seat:
    """One player's table screen, which a test looks at and types into."""

    def __init__(self, visit, shell, size):
        self.visit = visit
        self.session = visit.session
        self.shell = shell
        self.size = size
        self.task = asyncio.create_task(run_table(Controls(visit), ChatPanel()))

    async def settle(self):
        """Deliver all that is in flight, and let the screen's tasks run."""
        self.session.call_table(lambda _: None)
        for _ in range(5):
            await asyncio.sleep(0)

    async def look(self):
        """Return the screen as text, once it has taken in all that the tables did."""
        await self.settle()
        self.canvas = Canvas(*self.size)
        self.shell.paint(self.canvas)
        return str(self.canvas)

    async def press(self, *keys):
        """Press each key deliberately, never as a double press, and return the screen."""
        for key in keys:
            await self.look()
            self.shell.press("c-@")
            self.shell.press(key)
        return await self.look()

    def type(self, text, pause=0):
        """Send text as a typist or a paste does, with `pause` seconds before each key."""
        for char in text:
            self.session.tables.now += pause
            self.shell.press({" ": "space", "\n": "enter"}.get(char, char))

    async def until(self, wanted):
        """Wait for this text to show, and return the screen."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while wanted not in (text := await self.look()):
                await asyncio.sleep(0.01)
        return text

    def close_dialogs(self):
        """Close every dialog, and the chat's field."""
        for screen in [*self.shell._stack][1:]:
            self.shell.remove(screen)
        for screen in self.shell._stack:
            screen.chat.field = None

    async def click(self, text):
        """Click the lowest place that shows this text, and return the screen."""
        rows = (await self.look()).splitlines()
        y = max(y for y, row in enumerate(rows) if text in row)
        self.shell.press("c-@")
        self.shell.click(self.canvas.target_at(rows[y].index(text), y))
        return await self.look()


@asynccontextmanager
async def seated(tables, index=0, size=(80, 24), **settings):
    """Open the table screen of client `index`, and yield it as a `Seat`."""
    with create_pipe_input() as keyboard, create_app_session(keyboard, DummyOutput()):
        async with hold_terminal(Settings(**{"pace": 0, **settings})) as shell:
            shell.app.invalidate = lambda: None  # `look` does the drawing.
            seat = Seat(FakeVisit(tables, index, shell.settings.pace), shell, size)
            try:
                await seat.look()
                yield seat
            finally:
                seat.task.cancel()
                await asyncio.wait([seat.task])
            if not seat.task.cancelled():
                seat.task.result()
