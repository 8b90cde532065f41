"""Spreads an arena's deals over several processes."""

import multiprocessing
import signal
import sys
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Final, cast

from pitchnet.errors import PitchError
from pitchnet.rules import Rules
from pitchnet_client.bots.arena import RandomBot, duplicate_deal, duplicate_game
from pitchnet_client.bots.levels import Bot, make_bot
from pitchnet_client.bots.program import BotError

RANDOM: Final = "random"


@dataclass(frozen=True)
class BotMatch:
    rules: Rules
    first: str
    second: str
    count: int
    whole_games: bool
    seed: int

    def results(self, jobs: int) -> Generator[float, None, None]:
        """The first bot's result in each deal or game. `jobs` changes only their order."""
        jobs = min(jobs, self.count)
        if jobs == 1:
            yield from self._share(0, 1)
            return
        context, workers, pipes = multiprocessing.get_context("spawn"), [], []
        try:
            for job in range(jobs):
                ours, theirs = context.Pipe(duplex=False)
                worker = context.Process(target=self._work, args=(job, jobs, theirs), daemon=True)
                with theirs:
                    worker.start()
                workers.append(worker)
                pipes.append(ours)
            yield from _collect(list(pipes))
        finally:
            for worker, pipe in zip(workers, pipes, strict=True):
                worker.terminate()
                worker.join()
                pipe.close()

    def _share(self, job: int, jobs: int) -> Iterator[float]:
        play = duplicate_game if self.whole_games else duplicate_deal
        with closing(self._bot(self.first)) as first, closing(self._bot(self.second)) as second:
            for number in range(job, self.count, jobs):
                yield play(self.rules, first, second, self.seed, number)

    def _bot(self, level: str) -> Bot:
        return RandomBot(self.seed) if level == RANDOM else make_bot(level, self.seed)

    def _work(self, job: int, jobs: int, pipe: Connection) -> None:
        # Leaving by an exception closes the bots, and so ends their programs.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        with suppress(KeyboardInterrupt, BrokenPipeError):
            try:
                for result in self._share(job, jobs):
                    pipe.send(result)
                pipe.send(None)
            except PitchError as error:
                pipe.send(str(error))
            finally:  # An exit raised while Python is already exiting would print a traceback.
                signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _collect(pipes: list[Connection]) -> Iterator[float]:
    while pipes:
        for pipe in cast(list[Connection], wait(pipes)):
            try:
                message = pipe.recv()
            except EOFError:
                raise BotError("One of the arena's processes stopped before it was done.") from None
            if isinstance(message, str):
                raise BotError(message)
            if message is None:
                pipes.remove(pipe)
            else:
                yield message
