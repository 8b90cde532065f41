"""The games that can be resumed: one for each journal."""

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
from pitchnet.table.peer.notes import Opened, Shown, decode_note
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
    """What a journal says of its game, without its log having been checked."""

    path: Path
    code: str
    saved_at: float
    in_use: bool
    plan: GamePlan | None = None
    terms: Terms | None = None
    creator: bytes = b""
    players: tuple[Player, ...] = ()
    """Those that it started with."""
    problem: str = ""
    """Why it cannot be resumed."""
    table_id: bytes = b""
    regular: bytes = b""
    """The id of its regular table, if it has one."""
    new_invite: str = ""
    """The party's latest code, which a removal may have changed since the game was called."""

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
        """Every code that leads to it: its own, and those of its party."""
        roll = self.plan.roll if self.plan else None
        return (self.code, roll.home, self.new_invite or roll.invite) if roll else (self.code,)

    @property
    def invite(self) -> Invite | None:
        """None for a practice game."""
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
    game = UnfinishedGame(path, path.stem, path.stat().st_mtime, is_in_use(path))
    try:
        contents = read_journal(path)
        plan = _read_plan(path, contents.plan)
        game = game._replace(plan=plan, regular=plan.regular)
        _, latest_roll = load_chat(path)
        if latest_roll:
            game = game._replace(new_invite=latest_roll.invite)
        if plan.roll:
            game = game._replace(terms=plan.roll.game.terms, creator=plan.roll.game.creator)
        elif plan.setup.hosting:
            game = game._replace(terms=plan.setup.hosting.terms, creator=plan.key)
        for note in map(decode_note, contents.notes):
            if isinstance(note, Shown):
                game = game._replace(terms=note.terms, creator=note.host)
            elif isinstance(note, Opened):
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
    with suppress(WireError):
        if (plan := decode_plan(data)).level in (None, *LEVELS):
            return plan
    raise JournalError(
        f"{path} does not say how to come back to its table. It may need a newer pitchnet."
    )


def reopen(journal: Journal, identity: Identity) -> tuple[GamePlan, list[bytes]]:
    if not journal.exists:
        raise JournalError("That game has finished, or was abandoned.")
    contents = journal.reopen()
    plan = _read_plan(journal.path, contents.plan)
    if plan.key != identity.key:
        raise JournalError(f"{journal.path} was played with another key than the one you have.")
    return plan, contents.notes


def stored_table(game: UnfinishedGame, identity: Identity) -> Table:
    """Check a journal's log, and give the table as it was left."""
    journal = Journal(game.path)
    try:
        return _table_in(journal, identity)
    finally:
        journal.close()


def _table_in(journal: Journal, identity: Identity) -> Table:
    plan, notes = reopen(journal, identity)
    return Table(identity, plan.setup, time.monotonic, os.urandom, notes)


def abandon_game(game: UnfinishedGame) -> Path | None:
    """Give the game up for good. Gives its record, if it had started and can be read."""
    journal, identity, path = Journal(game.path), load_identity(), None
    try:
        log = _table_in(journal, identity).log
        if log and identity.key in log.state.roster.ever_seated:
            path = save_record(log, identity.key)
        journal.close(discard=True)
    except DamagedJournalError:
        game.path.replace(game.path.with_suffix(".damaged"))
    finally:
        journal.close()
    return path
