"""The end of a game: saving its record, and staying until the other seats have the ending too.

It also decides whether a session's journal is kept when the session closes.
"""

from pathlib import Path
from typing import Final

from pitchnet.errors import PitchError
from pitchnet.table import Log
from pitchnet_client.history.records import save_record
from pitchnet_client.session.driver import Driver
from pitchnet_client.session.ladder import LadderReporter
from pitchnet_client.storage.journal import JournalError

LINGER_SECONDS: Final = 20.0
"""How long after the game's end a client stays for a seat that may lack the last entries."""
_RETURN_LINGER_SECONDS: Final = 3.0
"""How long to look for other seats after resuming a game that was already over."""
_UPLOAD_SECONDS: Final = 600.0
"""The longest wait for a rated game's record to reach the lobby."""


class GameEnd:
    """Saves the record when a game ends, and knows when the client may leave the table."""

    def __init__(self, driver: Driver, ladder: LadderReporter, *, resumed: bool) -> None:
        self.record_path: Path | None = None
        """Where the record was saved. None until then, and for a client that never had a seat."""
        self._driver = driver
        self._ladder = ladder
        self._resumed = resumed
        self._was_over = bool(driver.log and driver.log.state.ending)
        """Whether the game had already ended when this session opened."""
        self._saved_head: bytes | None = None
        """The hash of the log as it was last saved."""
        self._host_will_tell_others = False
        self._linger_until = 0.0
        self._lingered = False
        driver.subscribe(self._on_change)

    def _on_change(self) -> None:
        """Save an ended game's record, and again if a late vote or proof alters the ending."""
        driver = self._driver
        log = driver.log
        snapshot = driver.snapshot
        if log is None or driver.error or not (snapshot.ending or driver.abandoned):
            return
        if log.head.after != self._saved_head:
            try:
                self.record_path = save_record(log, driver.key) if driver.had_seat else None
            except PitchError as error:
                driver.fail(error)
                return
            self._saved_head = log.head.after
            self._host_will_tell_others = False
            self._lingered = False
            self._linger_until = driver.now() + LINGER_SECONDS
        if driver.links and not driver.links.relayed:
            # With the lobby down a guest hears only the host, which stays for the rest.
            is_guest = snapshot.host not in (None, snapshot.me)
            if is_guest and snapshot.host not in snapshot.unsettled:
                self._host_will_tell_others = True

    @property
    def _others_have_ending(self) -> bool:
        """Whether no other seat still needs the game's last entries from this client."""
        snapshot = self._driver.snapshot
        if snapshot.me is None or self._host_will_tell_others:
            return True
        # Nobody waits for a seat that lost the game by staying away.
        ending = snapshot.ending
        absentee = ending.seat if ending and ending.kind in ("voted", "forfeited") else None
        return set(snapshot.unsettled) <= {absentee}

    @property
    def owes_others(self) -> bool:
        """Whether the game is over, but another seat or the ladder may still lack its ending."""
        if self._driver.stopped or self._lingered or not self._driver.snapshot.ending:
            return False
        return self._ladder.reporting or not self._others_have_ending

    @property
    def _is_uploading(self) -> bool:
        return self.owes_others and self._ladder.sending_first_result

    async def linger(self) -> None:
        """Wait, for a bounded time, until the other seats and the ladder have the ending."""
        driver = self._driver
        links = driver.links
        if self._was_over and links:
            # The others have most likely finished and gone. Any who wait are in the room.
            await driver.until(
                lambda: links.present or not self.owes_others, _RETURN_LINGER_SECONDS
            )
            if not (links.present or self._ladder.reporting):
                self._lingered = True
        await driver.until(lambda: not self.owes_others, self._linger_until - driver.now())
        if self._is_uploading:  # On a slow line a long record needs more time.
            await driver.until(lambda: not self._is_uploading, _UPLOAD_SECONDS)
            await driver.until(lambda: not self.owes_others, LINGER_SECONDS)
        self._lingered = True

    @property
    def resumable(self) -> bool:
        """Whether the journal should be kept, if the session were to close now."""
        log = self._driver.log
        if log and self._driver.had_seat:
            return self._is_resumable_after_sitting(log)
        return self._is_resumable_before_sitting()

    def _is_resumable_after_sitting(self, log: Log) -> bool:
        """Check whether the record is unsaved, or someone still needs the game's ending."""
        if log.head.after != self._saved_head:
            return True
        if self._driver.abandoned:
            return False
        # A seat that missed the end gets one more chance, when this player resumes.
        had_last_chance = self._was_over and self._lingered
        return self._ladder.reporting or not (self._others_have_ending or had_last_chance)

    def _is_resumable_before_sitting(self) -> bool:
        """Check whether this client may have a seat that it has not heard of yet.

        The game may have started, or a vote have carried, with a seat that only this journal can
        play.
        """
        driver = self._driver
        snapshot = driver.snapshot
        if not driver.has_journal or driver.abandoned:
            return False
        if isinstance(driver.error, JournalError) or snapshot.proposals:
            return True
        if snapshot.stage == "waiting" and snapshot.me is not None:
            return all(snapshot.seats) or driver.link.kind == "reconnecting"
        return snapshot.stage == "knocking" and self._resumed
