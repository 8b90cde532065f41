"""Verifies a game's record for the referee, and sums up what it shows.

Verifying is slow, so a running lobby does it in a child process, where it holds up no table.
"""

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
from pitchnet_lobby.club.ladder.transcripts import GameTranscript, transcript_of

TIMEOUT_SECONDS: Final = 600


class VerifiedRecord(Struct, frozen=True):
    """What a verified record shows, once merged with what the referee already had of that game."""

    record: bytes
    """The merged record."""
    opening: Opening
    table: bytes
    """The table's id."""
    referee: bytes | None
    """The key that the table's terms name as its referee."""
    people: tuple[Person, ...]
    """The players, by seat."""
    accepted_by_all: bool
    """Whether every seat has signed the opening."""
    unrated_reason: str
    """Why the game cannot count, whoever played it. It is empty if the game can."""
    step: int
    """The number of the step at which the log stands."""
    log_hash: bytes
    """The hash of the log up to that step."""
    awaited: tuple[int, ...]
    """The seats that the table is waiting for. The one whose side is furthest behind is first."""
    ending: Ending | None
    """How the game ended. This and the next two are None while it is unfinished."""
    result: RatedResult | None
    transcript: GameTranscript | None
    """The game's hands, face up, for the club's page."""
    new_entries: tuple[bytes, ...]
    """Encoded entries that the known record lacked, including the ruling."""
    missing_entries: tuple[bytes, ...]
    """Encoded entries that the known record had, and the uploaded one lacked."""


def verify_record(
    record: bytes, known: bytes | None = None, ruling: Entry | None = None
) -> VerifiedRecord:
    """Verify a record in this process, or raise `PitchError` if it is bad.

    `known` is an earlier record of the same game, to merge with it. `ruling` is an entry of the
    referee's, to add at the end.
    """
    log = read_record(record)
    new_entries: list[bytes] = []
    missing_entries: list[bytes] = []
    if known is not None:
        uploaded = list(log.deciding_entries())
        log = read_record(known)
        for entry in uploaded:
            if log.add(entry) is Added.NEW:
                new_entries.append(encode(entry))
        uploaded_set = set(uploaded)
        missing_entries = [
            encode(entry) for entry in log.deciding_entries() if entry not in uploaded_set
        ]
    if ruling is not None and log.add(ruling) is Added.NEW:
        new_entries.append(encode(ruling))
    people = tuple(Person(player.key, player.name) for player in log.opening.players)
    return VerifiedRecord(
        record=write_record(log),
        opening=log.opening,
        table=log.table_id,
        referee=log.state.terms.referee,
        people=people,
        # Anyone can write an opening that names a stranger. Only the stranger can sign its step 0.
        accepted_by_all=not log.steps[0].awaited,
        unrated_reason=_unrated_reason(log),
        step=log.head.number,
        log_hash=log.head.after,
        awaited=_awaited_seats(log),
        ending=log.state.ending,
        result=_result(log, people),
        transcript=transcript_of(log.state),
        new_entries=tuple(new_entries),
        missing_entries=tuple(missing_entries),
    )


def _awaited_seats(log: Log) -> tuple[int, ...]:
    """List the seats that the log waits for, lowest score first. A bot's runner stands for it."""
    state = log.state
    seats = {state.roster.runner_of(seat) for seat in log.head.awaited}
    side_of = state.terms.rules.side_of
    return tuple(sorted(seats, key=lambda seat: (state.game.scores[side_of(seat)], seat)))


def _unrated_reason(log: Log) -> str:
    if any(hand.result is None for hand in log.state.past):
        return "A game with a void hand is not rated."
    return ""


def _result(log: Log, people: tuple[Person, ...]) -> RatedResult | None:
    ending = log.state.ending
    if ending is None:
        return None
    rules = log.state.terms.rules
    if ending.seat is None:
        ranks = [0 if side == ending.winner else 1 for side in range(rules.sides)]
    else:
        # All but the leaver's side rank level. Otherwise a seat could throw the game at any old
        # step, to hand the win to whoever led then.
        leavers_side = rules.side_of(ending.seat)
        ranks = [1 if side == leavers_side else 0 for side in range(rules.sides)]
    return RatedResult(
        table=log.table_id,
        rules=rules_title(rules),
        people=people,
        sides=tuple(map(rules.side_of, range(rules.players))),
        scores=tuple(log.state.game.scores),
        ranks=tuple(ranks),
        ending=ending.kind,
        walked_out=ending.seat,
    )


async def verify_in_subprocess(
    record: bytes, known: bytes | None = None, ruling: Entry | None = None
) -> VerifiedRecord:
    """Run `verify_record` in a child process at low priority.

    Raise `PitchError` for a bad record, and `OSError` if the process failed or took too long.
    """
    script = f"import {__name__}; {__name__}._child_main()"
    # Not asyncio's own subprocess, which the loop that the lobby runs on Windows lacks.
    child = subprocess.Popen(
        [sys.executable, "-P", "-c", script],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
    )
    try:
        answering = asyncio.to_thread(child.communicate, pickle.dumps((record, known, ruling)))
        output, _ = await asyncio.wait_for(answering, TIMEOUT_SECONDS)
    finally:
        if child.poll() is None:
            child.kill()
    if child.returncode:
        raise OSError(f"the verifier ended with status {child.returncode}")
    answer: VerifiedRecord | str = pickle.loads(
        output
    )  # Written by our own child, never by a peer.
    if isinstance(answer, str):
        raise PitchError(answer)
    return answer


def _child_main() -> None:
    """Read pickled arguments from standard input, and write the result or the error's text."""
    if sys.platform != "win32":
        os.nice(10)
    answer: VerifiedRecord | str
    try:
        answer = verify_record(*pickle.load(sys.stdin.buffer))
    except PitchError as error:
        answer = str(error)
    pickle.dump(answer, sys.stdout.buffer)
