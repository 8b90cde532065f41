"""Runs a match between two bots for `pitchnet arena`, spread over several processes."""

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

RANDOM_LEVEL: Final = "random"
"""The name of the level that plays at random, which only the arena has."""


@dataclass(frozen=True)
class BotMatch:
    """A series of duplicate deals or games between two levels of bot."""

    rules: Rules
    first: str
    """The level of the bot whose results are measured."""
    second: str
    """The level of its opponent."""
    count: int
    """How many deals are played, or how many games if `whole_games` is set."""
    whole_games: bool
    seed: int

    def results(self, jobs: int) -> Generator[float, None, None]:
        """Play the match in `jobs` processes, and yield the first bot's result each time.

        A result is its net points in a deal, or its share of the wins in a game. `jobs` changes
        only the order of the results.
        """
        jobs = min(jobs, self.count)
        if jobs == 1:
            yield from self._play_share(0, 1)
            return
        context = multiprocessing.get_context("spawn")
        workers = []
        pipes = []
        try:
            for job in range(jobs):
                receiver, sender = context.Pipe(duplex=False)
                worker = context.Process(target=self._work, args=(job, jobs, sender), daemon=True)
                with sender:
                    worker.start()
                workers.append(worker)
                pipes.append(receiver)
            yield from _collect(list(pipes))
        finally:
            for worker, pipe in zip(workers, pipes, strict=True):
                worker.terminate()
                worker.join()
                pipe.close()

    def _play_share(self, job: int, jobs: int) -> Iterator[float]:
        """Play every `jobs`-th deal or game, starting from number `job`."""
        play = duplicate_game if self.whole_games else duplicate_deal
        with closing(self._bot(self.first)) as first, closing(self._bot(self.second)) as second:
            for number in range(job, self.count, jobs):
                yield play(self.rules, first, second, self.seed, number)

    def _bot(self, level: str) -> Bot:
        return RandomBot(self.seed) if level == RANDOM_LEVEL else make_bot(level, self.seed)

    def _work(self, job: int, jobs: int, pipe: Connection) -> None:
        """Run in a worker process: send each result, and then None, or else an error's text."""
        # Leaving by an exception closes the bots, and so ends their programs.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        with suppress(KeyboardInterrupt, BrokenPipeError):
            try:
                for result in self._play_share(job, jobs):
                    pipe.send(result)
                pipe.send(None)
            except PitchError as error:
                pipe.send(str(error))
            finally:  # An exit raised while Python is already exiting would print a traceback.
                signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _collect(pipes: list[Connection]) -> Iterator[float]:
    """Yield the workers' results as they arrive, and raise `BotError` if a worker fails."""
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
