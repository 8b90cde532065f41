"""How the players of a regular table find whoever is waiting, or settle which of them hosts."""

import asyncio
import logging
from collections.abc import AsyncIterator, Collection, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from enum import IntEnum
from typing import Final, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from pitchnet.errors import PitchError, WireError
from pitchnet.identity import Identity, digest, is_signed
from pitchnet.wire.codec import Decoder, Key, Signature, encode
from pitchnet.wire.invite import Invite, LobbyAddress, Place, Relays, is_code
from pitchnet_client.net.boards import Board, LobbyBoard, NearbyBoard, RelayBoard
from pitchnet_client.net.cipher import lock, unlock
from pitchnet_client.net.links import Caller
from pitchnet_client.runtime.observable import Observable

_PATIENCE_SECONDS: Final = 15.0
"""How long another player is given to open the table that is theirs to open."""

_log: Final = logging.getLogger(__name__)


class Stage(IntEnum):
    """How far a player is. The furthest hosts, and of equals the one with the lowest key."""

    FIRM = 0
    WAITING = 1
    OPENING = 2
    LOOKING = 3
    GUEST = 4


class Sign(Struct, frozen=True, array_like=True):
    """An array, so that it fits in one record of multicast DNS."""

    stage: Stage
    key: Key
    code: str
    signature: Signature


_decode_sign: Final = Decoder[Sign](Sign, 255)


class _Player(NamedTuple):
    stage: Stage
    key: bytes
    invite: Invite | None


class Meeting(Observable):
    def __init__(
        self, board: Board, secret: bytes, identity: Identity, barred: Collection[bytes]
    ) -> None:
        super().__init__()
        self.error: PitchError | None = None
        self._board, self._identity, self._barred = board, identity, barred
        self._key = digest("meeting-key", secret)
        self._stage = Stage.LOOKING
        self._others: list[_Player] = []
        self._hosts: dict[str, bytes] = {}
        self._tried: set[str] = set()
        self._post(Stage.LOOKING)
        board.subscribe(self._read_board)

    async def find(self) -> Invite | None:
        """Give the invite of whoever is waiting, or None if this player is to host.

        Each player shows a sign before looking, and for longer than a sign takes to arrive. So of
        two who come at once, at least the one who decides last has seen the other. No invite is
        given twice, since whoever asks again has found that table closed.
        """
        self._post(Stage.LOOKING)
        await self.until(lambda: self.error or self.rival, self._board.look_seconds)
        await self.until(lambda: self.error or self.rival or self._is_first, _PATIENCE_SECONDS)
        if self.error:
            raise self.error
        if invite := self.rival:
            self._tried.add(invite.code)
        self._post(Stage.GUEST if invite else Stage.OPENING)
        return invite

    def offer(self, invite: Invite | None, *, firm: bool = False) -> None:
        """Lead arrivals to this table, or to none. A `firm` table yields to no other."""
        if invite is None:
            self._post(Stage.GUEST)
        else:
            port = invite.lobby.port if isinstance(invite.lobby, LobbyAddress) else None
            self._post(Stage.FIRM if firm else Stage.WAITING, invite.code, port)

    @property
    def rival(self) -> Invite | None:
        """The table to which this player's own should yield."""
        if self._stage is Stage.FIRM:
            return None
        return next((player.invite for player in self._ahead if player.invite), None)

    async def is_reachable(self) -> bool:
        """Whether this player can reach the place at all, and so could find anybody there."""
        return await self._board.is_reachable()

    def try_again(self) -> None:
        """Let `find` give the same invites once more, as when only the line to the host failed."""
        self._tried.clear()

    def host_of(self, invite: Invite) -> bytes:
        """Give the key that signed the offer of an invite which `find` or `rival` gave."""
        return self._hosts[invite.code]

    @property
    def _is_first(self) -> bool:
        return not (self._ahead or self._board.is_awaiting_signs)

    @property
    def _ahead(self) -> list[_Player]:
        return [
            player
            for player in self._others
            if (player.stage, player.key) < (self._stage, self._identity.key)
            and not (player.invite and player.invite.code in self._tried)
        ]

    def _post(self, stage: Stage, code: str = "", port: int | None = None) -> None:
        self._stage = stage
        signature = self._identity.sign("meeting-sign", self._key, stage, code.encode())
        sign = Sign(stage, self._identity.key, code, signature)
        self._board.post(lock(self._key, encode(sign)), port)

    def _read_board(self) -> None:
        players = filter(None, (self._read(*shown) for shown in self._board.signs.values()))
        self._others = sorted(players, key=lambda player: (player.stage, player.key))
        self.announce()

    def _read(self, locked: bytes, place: LobbyAddress | Relays) -> _Player | None:
        try:
            sign = _decode_sign(unlock(self._key, locked))
        except WireError:
            return None  # On a LAN this is usual: it is another regular table's.
        signed = ("meeting-sign", self._key, sign.stage, sign.code.encode())
        if sign.key in (self._identity.key, *self._barred):
            return None
        if not is_signed(sign.key, sign.signature, *signed):
            _log.warning("Dropped a forged sign at a regular table.")
            return None
        if sign.stage > Stage.WAITING or not is_code(sign.code):
            return _Player(sign.stage, sign.key, None)
        self._hosts[sign.code] = sign.key
        place = replace(place, host=sign.key) if isinstance(place, Relays) else place
        return _Player(sign.stage, sign.key, Invite(sign.code, place))

    async def run(self) -> None:
        try:
            await self._board.run()
        except PitchError as error:
            self.error = error
            self.announce()


@asynccontextmanager
async def open_meeting(
    place: Place,
    secret: bytes,
    players: Iterable[bytes],
    caller: Caller,
    bind: str | None = None,
    barred: Collection[bytes] = (),
) -> AsyncIterator[Meeting]:
    """Meet whoever has the secret and is not `barred`. On a LAN this uses multicast DNS."""
    board: Board
    if isinstance(place, Relays):
        board = RelayBoard(place, secret, players, caller)
    else:
        board = LobbyBoard(place, secret, caller) if place else NearbyBoard(bind)
    async with AsyncExitStack() as stack:
        await board.open(stack)
        meeting = Meeting(board, secret, caller.identity, barred)
        task = asyncio.create_task(meeting.run())
        try:
            yield meeting
        finally:
            task.cancel()
            await asyncio.wait([task])
