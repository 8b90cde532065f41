"""The end of a game: saving it, and staying until everyone else has it too."""

from typing import TYPE_CHECKING, Final

from pitchnet_client.history.records import save_record

if TYPE_CHECKING:
    from pitchnet_client.net.links import Links
    from pitchnet_client.session.session import Session

LINGER_SECONDS: Final = 20.0
"""How long after the game's end a client stays for a seat that may lack the last entries."""
_RETURN_LINGER_SECONDS: Final = 3.0


class Farewell:
    def __init__(self, session: "Session", links: "Links | None") -> None:
        self._session = session
        self._links = links
        self._was_over = bool(session.log and session.log.state.ending)
        self._saved_end: bytes | None = None
        self._left_to_host = False
        self._linger_until = 0.0
        self._lingered = False

    def follow(self) -> None:
        """Call it after each change. A late vote or proof can change an ending."""
        session, log, snapshot = self._session, self._session.log, self._session.snapshot
        if log is None or snapshot.ending is None:
            return
        if log.head.after != self._saved_end:
            if session.had_seat:
                session.record_path = save_record(log, session.key)
            self._saved_end, self._left_to_host, self._lingered = log.head.after, False, False
            self._linger_until = session.now() + LINGER_SECONDS
        if self._links and not self._links.relayed:
            # With the lobby down a guest hears only the host, which stays for the rest.
            self._left_to_host |= snapshot.host not in (None, snapshot.me, *snapshot.unsettled)

    @property
    def _all_know(self) -> bool:
        """Nobody waits for a seat that lost the game by staying away."""
        snapshot, ending = self._session.snapshot, self._session.snapshot.ending
        absentee = ending.seat if ending and ending.kind in ("voted", "forfeited") else None
        return snapshot.me is None or self._left_to_host or set(snapshot.unsettled) <= {absentee}

    @property
    def is_owed(self) -> bool:
        if self._lingered or not self._session.snapshot.ending:
            return False
        return self._session.reporting or not self._all_know

    @property
    def is_done(self) -> bool:
        """A seat that missed the end gets one more chance, when this player resumes."""
        log = self._session.log
        if log is None or log.head.after != self._saved_end or self._session.reporting:
            return False
        return self._all_know or (self._was_over and self._lingered)

    async def linger(self) -> None:
        session, links = self._session, self._links
        if self._was_over and links:
            # The others have most likely finished and gone. Any who wait are in the room.
            await session.until(
                lambda: links.present or not session.owes_others, _RETURN_LINGER_SECONDS
            )
            self._lingered |= not (links.present or session.reporting)
        await session.until(lambda: not session.owes_others, self._linger_until - session.now())
        self._lingered = True
