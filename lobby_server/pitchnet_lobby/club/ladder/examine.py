"""Verifying a record, in a process of its own, so that it never holds up the relay."""

import asyncio
import os
import pickle
import subprocess
import sys
from typing import Final

from msgspec import Struct

from pitchnet.errors import PitchError
from pitchnet.rules import rules_title
from pitchnet.table import Added, Ending, Entry, Log, read_record, write_record
from pitchnet.table.log.opening import Opening
from pitchnet.wire.codec import encode
from pitchnet.wire.greeting import Person
from pitchnet_lobby.club.ladder.games import RatedResult
from pitchnet_lobby.club.ladder.stories import Story, tell

PATIENCE_SECONDS: Final = 600


class Finding(Struct, frozen=True):
    """What a verified record shows, once joined with what the referee knew."""

    record: bytes
    opening: Opening
    table: bytes
    referee: bytes | None
    people: tuple[Person, ...]
    accepted_by_all: bool
    flaw: str
    """Why the game cannot count whoever played it, or nothing."""
    step: int
    after: bytes
    awaited: tuple[int, ...]
    """Seats, the one whose side is furthest behind first."""
    ending: Ending | None
    result: RatedResult | None
    story: Story | None
    gained: tuple[bytes, ...]
    """Entries that only the new record had."""
    lacking: tuple[bytes, ...]
    """Entries that it did not have."""


def find(record: bytes, known: bytes | None, ruling: Entry | None) -> Finding:
    log = shown = read_record(record)
    gained: list[bytes] = []
    lacking: list[bytes] = []
    if known is not None:
        log = read_record(known)
        theirs = list(shown.deciding_entries())
        gained = [encode(entry) for entry in theirs if log.add(entry) is Added.NEW]
        has = set(theirs)
        lacking = [encode(entry) for entry in log.deciding_entries() if entry not in has]
    if ruling is not None and log.add(ruling) is Added.NEW:
        gained.append(encode(ruling))
    state, head = log.state, log.head
    people = tuple(Person(player.key, player.name) for player in log.opening.players)
    awaited = {state.roster.runner_of(seat) for seat in head.awaited}
    side_of = state.terms.rules.side_of
    return Finding(
        write_record(log),
        log.opening,
        log.table_id,
        state.terms.referee,
        people,
        # Anyone can write an opening that names a stranger. Only the stranger can sign its step 0.
        accepted_by_all=not log.steps[0].awaited,
        flaw=_flaw(log),
        step=head.number,
        after=head.after,
        awaited=tuple(sorted(awaited, key=lambda seat: (state.game.scores[side_of(seat)], seat))),
        ending=state.ending,
        result=_result(log, people),
        story=tell(state),
        gained=tuple(gained),
        lacking=tuple(lacking),
    )


def _flaw(log: Log) -> str:
    if any(hand.result is None for hand in log.state.past):
        return "A game with a void hand is not rated."
    return ""


def _result(log: Log, people: tuple[Person, ...]) -> RatedResult | None:
    ending, rules = log.state.ending, log.state.terms.rules
    if ending is None:
        return None
    if ending.seat is None:
        ranks = [int(side != ending.winner) for side in range(rules.sides)]
    else:
        # The others rank level: a seat could throw the game at any old step, to crown who led then.
        ranks = [int(side == rules.side_of(ending.seat)) for side in range(rules.sides)]
    sides = tuple(map(rules.side_of, range(rules.players)))
    scores = tuple(log.state.game.scores)
    title = rules_title(rules)
    return RatedResult(
        log.table_id, title, people, sides, scores, tuple(ranks), ending.kind, ending.seat
    )


async def examine(record: bytes, known: bytes | None, ruling: Entry | None) -> Finding:
    """Raises `PitchError` for a bad record, and `OSError` if the work itself failed."""
    script = f"import {__name__}; {__name__}._answer()"
    # Not asyncio's own subprocess, which the loop that the lobby runs on Windows lacks.
    command, pipe = [sys.executable, "-P", "-c", script], subprocess.PIPE
    child = subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True)
    try:
        answering = asyncio.to_thread(child.communicate, pickle.dumps((record, known, ruling)))
        output, _ = await asyncio.wait_for(answering, PATIENCE_SECONDS)
    finally:
        if child.poll() is None:
            child.kill()
    if child.returncode:
        raise OSError(f"the verifier ended with status {child.returncode}")
    answer: Finding | str = pickle.loads(output)  # Written by our own child, never by a peer.
    if isinstance(answer, str):
        raise PitchError(answer)
    return answer


def _answer() -> None:
    if sys.platform != "win32":
        os.nice(10)
    answer: Finding | str
    try:
        answer = find(*pickle.load(sys.stdin.buffer))
    except PitchError as error:
        answer = str(error)
    pickle.dump(answer, sys.stdout.buffer)
