"""Plain mode in the test's own event loop: type lines, and wait for what it says."""

import asyncio
import io
import queue

from pitchnet_client.storage.settings import Settings
from pitchnet_client.ui.controls.controls import Controls
from pitchnet_client.ui.plain.game import PlainGame
from pitchnet_client.ui.plain.lines import Keyboard, LineConsole
from tests.support.lobby import PATIENCE_SECONDS


class Transcribed(LineConsole):
    """Plain mode's `LineConsole`, which keeps all output in `text`.

    Its input is the `piped` text if there is any, and otherwise what the test passes to `type`.
    """

    def __init__(self, piped=None):
        self._typed = queue.SimpleQueue()
        self.reads = 0
        source = None if piped is None else io.BytesIO(piped.encode())

        def read(size):
            self.reads += 1
            return source.readline(size) if source else self._typed.get()

        super().__init__(ascii=False, keyboard=Keyboard(read, "utf-8", attended=piped is None))
        self.text = ""
        self._heard = 0
        self._spoke = asyncio.Event()

    def say(self, *lines):
        self.text += "".join(f"{line}\n" for line in lines)
        self._spoke.set()

    def type(self, line):
        self._typed.put(f"{line}\n".encode())

    def end_input(self):
        self._typed.put(b"")

    async def hears(self, wanted):
        """Wait for this to be said after whatever was last waited for. Return all in between."""
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                while wanted not in self.text[self._heard :]:
                    self._spoke.clear()
                    await self._spoke.wait()
        except TimeoutError:
            raise AssertionError(f"{wanted!r} was not said:\n{self.text[-3000:]}") from None
        start = self._heard
        self._heard = self.text.index(wanted, start) + len(wanted)
        return self.text[start : self._heard]

    async def answers(self, line, wanted):
        """Type a line, and return what is said up to and including `wanted`."""
        self._heard = len(self.text)
        self.type(line)
        return await self.hears(wanted)

    def play(self, visit, **settings):
        """Show each game of the visit, until the player leaves."""
        controls = Controls(visit)
        game = PlainGame(controls, Settings(**settings), self)

        async def show_each():
            async for session in visit.each_game():
                controls.show_game(session)
                await game.run()
                if controls.has_left:
                    return

        self.game = asyncio.create_task(show_each())
        return self
