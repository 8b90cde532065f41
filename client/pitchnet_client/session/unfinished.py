"""The games that have a journal on disk: listing, reopening and abandoning them."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pitchnet.errors import PitchError, WireError
from pitchnet.identity import Identity, digest
from pitchnet.rules import Rules
from pitchnet.table import Player, Table, Terms
from pitchnet.table.log.opening import display_names, read_opening
from pitchnet.table.peer.notes import OpeningNote, TermsNote, decode_note
from pitchnet.wire.invite import Invite
from pitchnet_client.bots import LEVELS
from pitchnet_client.history.records import save_record
from pitchnet_client.session.plan import GamePlan, decode_plan
from pitchnet_client.storage.chat import load_chat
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
    """A summary of one journal, for lists and menus. The log in it has not been checked."""

    path: Path
    code: str
    """The game's own code, after which the journal is named."""
    saved_at: float
    """When the journal was last written, in seconds since 1970."""
    in_use: bool
    """Whether a running client has the journal open."""
    plan: GamePlan | None = None
    terms: Terms | None = None
    creator: bytes = b""
    """The key of the player who opened the table."""
    players: tuple[Player, ...] = ()
    """The players with whom the game started. Empty if it has not started."""
    problem: str = ""
    """Why the game cannot be resumed, or "" if it can."""
    table_id: bytes = b""
    regular: bytes = b""
    """The id of its regular table, if it has one."""
    latest_invite_code: str = ""
    """The party's latest invite code. It changes when someone is removed from the party."""

    @property
    def started(self) -> bool:
        return bool(self.players)

    @property
    def names(self) -> tuple[str, ...]:
        return display_names(self.players)

    @property
    def rules(self) -> Rules | None:
        return self.terms.rules if self.terms else None

    @property
    def codes(self) -> tuple[str, ...]:
        """Every code that leads to the game: its own, then its party's first and latest."""
        roll = self.plan.roll if self.plan else None
        return (
            (self.code, roll.home, self.latest_invite_code or roll.invite) if roll else (self.code,)
        )

    @property
    def invite(self) -> Invite | None:
        """The latest invite to the game, or None for a practice game."""
        place = self.plan.place if self.plan else None
        return Invite(self.codes[-1], place) if place else None


def unfinished_games() -> list[UnfinishedGame]:
    """List the games that have a journal, the newest first."""
    games = []
    for path in journal_paths():
        with suppress(FileNotFoundError):  # Its game has just ended.
            games.append(_describe(path))
    return sorted(games, key=lambda game: -game.saved_at)


def _describe(path: Path) -> UnfinishedGame:
    """Summarise a journal. If it cannot be read, the summary's `problem` says why."""
    game = UnfinishedGame(path, path.stem, path.stat().st_mtime, is_in_use(path))
    try:
        contents = read_journal(path)
        plan = _read_plan(path, contents.plan)
        game = game._replace(plan=plan, regular=plan.regular)
        _, latest_roll = load_chat(path)
        if latest_roll:
            game = game._replace(latest_invite_code=latest_roll.invite)
        if plan.roll:
            game = game._replace(terms=plan.roll.game.terms, creator=plan.roll.game.creator)
        elif plan.setup.hosting:
            game = game._replace(terms=plan.setup.hosting.terms, creator=plan.key)
        for note in map(decode_note, contents.notes):
            if isinstance(note, TermsNote):
                game = game._replace(terms=note.terms, creator=note.host)
            elif isinstance(note, OpeningNote):
                opening = read_opening(note.opening)
                return game._replace(
                    terms=opening.terms,
                    creator=opening.players[opening.creator].key,
                    players=opening.players,
                    table_id=digest("table", note.opening),
                    regular=opening.regular or plan.regular,
                )
    except WireError:  # Each note has passed its checksum, so it is as it was written.
        return game._replace(problem=f"{path} needs a newer pitchnet.")
    except PitchError as error:
        return game._replace(problem=str(error))
    return game


def _read_plan(path: Path, data: bytes) -> GamePlan:
    """Decode a journal's plan. Refuse a level that is not built in, since it would be a command."""
    with suppress(WireError):
        plan = decode_plan(data)
        if plan.level is None or plan.level in LEVELS:
            return plan
    raise JournalError(
        f"{path} does not say how to come back to its table. It may need a newer pitchnet."
    )


def reopen_journal(journal: Journal, identity: Identity) -> tuple[GamePlan, list[bytes]]:
    """Open a journal for appending, and return its plan and its notes.

    Raises `JournalError` if it is gone, cannot be read, or was played with another key.
    """
    if not journal.exists:
        raise JournalError("That game has finished, or was abandoned.")
    contents = journal.reopen()
    plan = _read_plan(journal.path, contents.plan)
    if plan.key != identity.key:
        raise JournalError(f"{journal.path} was played with another key than the one you have.")
    return plan, contents.notes


def stored_table(game: UnfinishedGame, identity: Identity) -> Table:
    """Rebuild the table from a game's journal, checking the log, and return it as it was left."""
    journal = Journal(game.path)
    try:
        return _restore_table(journal, identity)
    finally:
        journal.close()


def _restore_table(journal: Journal, identity: Identity) -> Table:
    plan, notes = reopen_journal(journal, identity)
    return Table(identity, plan.setup, time.monotonic, os.urandom, notes)


def abandon_game(game: UnfinishedGame) -> Path | None:
    """Delete a game's journal for good, and return the path of the record saved in its place.

    There is no record if the player never had a seat in the started game. A damaged journal has
    none either, and is renamed rather than deleted.
    """
    journal = Journal(game.path)
    identity = load_identity()
    record_path = None
    try:
        log = _restore_table(journal, identity).log
        if log and identity.key in log.state.roster.ever_seated:
            record_path = save_record(log, identity.key)
        journal.close(discard=True)
    except DamagedJournalError:
        game.path.replace(game.path.with_suffix(".damaged"))
    finally:
        journal.close()
    return record_path
