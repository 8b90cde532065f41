"""The games that can be resumed: one for each journal."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pitchnet.errors import PitchError, WireError
from pitchnet.identity import Identity, digest
from pitchnet.rules import Rules
from pitchnet.table import Table
from pitchnet.table.notes import Opened, Shown, decode_note
from pitchnet.table.opening import display_names, read_opening
from pitchnet.wire.invite import Invite
from pitchnet_client.bots import LEVELS
from pitchnet_client.history.records import save_record
from pitchnet_client.session.plan import Plan, decode_plan
from pitchnet_client.storage.home import journal_paths
from pitchnet_client.storage.identity import load_identity
from pitchnet_client.storage.journal import (
    DamagedJournalError,
    Journal,
    JournalError,
    is_in_use,
    read_journal,
)


class UnfinishedGame(NamedTuple):
    path: Path
    code: str
    saved_at: float
    in_use: bool
    invite: Invite | None = None
    """None for a practice game."""
    rules: Rules | None = None
    names: tuple[str, ...] = ()
    started: bool = False
    problem: str = ""
    """Why it cannot be resumed."""
    table_id: bytes = b""
    regular: bytes = b""
    """The id of its regular table, once it has started."""


def unfinished_games() -> list[UnfinishedGame]:
    """The newest first."""
    games = []
    for path in journal_paths():
        with suppress(FileNotFoundError):  # Its game has just ended.
            games.append(_describe(path))
    return sorted(games, key=lambda game: -game.saved_at)


def _describe(path: Path) -> UnfinishedGame:
    game = UnfinishedGame(path, path.stem, path.stat().st_mtime, is_in_use(path))
    try:
        contents = read_journal(path)
        plan = _read_plan(path, contents.plan)
        hosting = plan.setup.hosting
        game = game._replace(
            invite=Invite(plan.setup.code, plan.place) if plan.place else None,
            rules=hosting.terms.rules if hosting else None,
        )
        for note in map(decode_note, contents.notes):
            if isinstance(note, Shown):
                game = game._replace(rules=note.terms.rules)
            elif isinstance(note, Opened):
                opening = read_opening(note.opening)
                names = display_names(opening.players)
                table_id = digest("table", note.opening)
                game = game._replace(table_id=table_id, regular=opening.regular)
                return game._replace(rules=opening.terms.rules, names=names, started=True)
    except WireError:  # Each note has passed its checksum, so it is as it was written.
        return game._replace(problem=f"{path} needs a newer pitchnet.")
    except PitchError as error:
        return game._replace(problem=str(error))
    return game


def _read_plan(path: Path, data: bytes) -> Plan:
    with suppress(WireError):
        if (plan := decode_plan(data)).level in (None, *LEVELS):
            return plan
    raise JournalError(
        f"{path} does not say how to come back to its table. It may need a newer pitchnet."
    )


def reopen(journal: Journal, identity: Identity) -> tuple[Plan, list[bytes]]:
    if not journal.exists:
        raise JournalError("That game has finished, or was abandoned.")
    contents = journal.reopen()
    plan = _read_plan(journal.path, contents.plan)
    if plan.key != identity.key:
        raise JournalError(f"{journal.path} was played with another key than the one you have.")
    return plan, contents.notes


def abandon_game(game: UnfinishedGame) -> Path | None:
    """Give the game up for good. Gives its record, if it had started and can be read."""
    journal, identity, path = Journal(game.path), load_identity(), None
    try:
        plan, notes = reopen(journal, identity)
        log = Table(identity, plan.setup, time.monotonic, os.urandom, notes).log
        if log and identity.key in log.state.roster.ever_seated:
            path = save_record(log, identity.key)
        journal.close(discard=True)
    except DamagedJournalError:
        game.path.replace(game.path.with_suffix(".damaged"))
    finally:
        journal.close()
    return path
