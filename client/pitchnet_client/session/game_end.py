"""The end of a game: saving its record, and staying until everyone else has it too."""

from pathlib import Path
from typing import Final

from pitchnet.errors import PitchError
from pitchnet_client.history.records import save_record
from pitchnet_client.session.driver import Driver
from pitchnet_client.session.ladder import LadderReporter
from pitchnet_client.storage.journal import JournalError

LINGER_SECONDS: Final = 20.0
"""How long after the game's end a client stays for a seat that may lack the last entries."""
_RETURN_LINGER_SECONDS: Final = 3.0
_UPLOAD_SECONDS: Final = 600.0


class GameEnd:
    def __init__(self, driver: Driver, ladder: LadderReporter, *, resumed: bool) -> None:
        self.record_path: Path | None = None
        self._driver = driver
        self._ladder = ladder
        self._resumed = resumed
        self._was_over = bool(driver.log and driver.log.state.ending)
        self._saved_end: bytes | None = None
        self._left_to_host = False
        self._linger_until = 0.0
        self._lingered = False
        driver.subscribe(self._follow)

    def _follow(self) -> None:
        """Save the record again after each change, since a late vote or proof can alter an end."""
        driver, log, snapshot = self._driver, self._driver.log, self._driver.snapshot
        if log is None or driver.error or not (snapshot.ending or driver.abandoned):
            return
        if log.head.after != self._saved_end:
            try:
                self.record_path = save_record(log, driver.key) if driver.had_seat else None
            except PitchError as error:
                driver.fail(error)
                return
            self._saved_end, self._left_to_host, self._lingered = log.head.after, False, False
            self._linger_until = driver.now() + LINGER_SECONDS
        if driver.links and not driver.links.relayed:
            # With the lobby down a guest hears only the host, which stays for the rest.
            self._left_to_host |= snapshot.host not in (None, snapshot.me, *snapshot.unsettled)

    @property
    def _all_know(self) -> bool:
        """Nobody waits for a seat that lost the game by staying away."""
        snapshot, ending = self._driver.snapshot, self._driver.snapshot.ending
        absentee = ending.seat if ending and ending.kind in ("voted", "forfeited") else None
        return snapshot.me is None or self._left_to_host or set(snapshot.unsettled) <= {absentee}

    @property
    def owes_others(self) -> bool:
        """Whether the game is over, and leaving now might keep that from a seat or the ladder."""
        if self._driver.stopped or self._lingered or not self._driver.snapshot.ending:
            return False
        return self._ladder.reporting or not self._all_know

    @property
    def _is_uploading(self) -> bool:
        return self.owes_others and self._ladder.sending_first_result

    async def linger(self) -> None:
        """Stay, for a bounded time, until the other seats and the ladder have the game's end."""
        driver, links = self._driver, self._driver.links
        if self._was_over and links:
            # The others have most likely finished and gone. Any who wait are in the room.
            await driver.until(
                lambda: links.present or not self.owes_others, _RETURN_LINGER_SECONDS
            )
            self._lingered |= not (links.present or self._ladder.reporting)
        await driver.until(lambda: not self.owes_others, self._linger_until - driver.now())
        if self._is_uploading:  # On a slow line a long record needs more time.
            await driver.until(lambda: not self._is_uploading, _UPLOAD_SECONDS)
            await driver.until(lambda: not self.owes_others, LINGER_SECONDS)
        self._lingered = True

    @property
    def resumable(self) -> bool:
        """Whether the journal is worth keeping, were the session to close now."""
        driver, log, snapshot = self._driver, self._driver.log, self._driver.snapshot
        if log and driver.had_seat:
            if log.head.after != self._saved_end:
                return True
            # A seat that missed the end gets one more chance, when this player resumes.
            told = self._all_know or (self._was_over and self._lingered)
            return not driver.abandoned and (self._ladder.reporting or not told)
        if not driver.has_journal or driver.abandoned:
            return False
        # The game may have started, or a vote have carried, with a seat for this journal alone.
        if isinstance(driver.error, JournalError) or snapshot.proposals:
            return True
        if snapshot.stage == "waiting" and snapshot.me is not None:
            return all(snapshot.seats) or driver.link.kind == "reconnecting"
        return snapshot.stage == "knocking" and self._resumed
