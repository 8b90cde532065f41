"""An encrypted connection through a relay, between two players who share a secret."""

import asyncio
import os
from typing import Final

from nacl.pwhash import argon2id

from pitchnet.errors import WireError
from pitchnet.identity import Identity, digest
from pitchnet.wire.codec import MAX_FRAME_BYTES
from pitchnet_client.net.cipher import Cipher, Handshake, lock, unlock
from pitchnet_client.net.sockets import Socket
from pitchnet_client.net.transit.relay import ANSWER_SECONDS
from pitchnet_client.net.transit.streams import Stream

_LENGTH_BYTES: Final = 4
_KEY_BYTES: Final = 32
_MAX_FRAME_BYTES: Final = MAX_FRAME_BYTES + 64
_DATA, _PING, _PONG = b"\0", b"\1", b"\2"
_HASH_PASSES: Final = 3
_HASH_BYTES: Final = 64 * 2**20


async def secret_of(code: str) -> bytes:
    """Hash an invite's words slowly, since the relay could otherwise guess them from the token."""
    salt = digest("transit-salt")[: argon2id.SALTBYTES]
    return await asyncio.to_thread(argon2id.kdf, 32, code.encode(), salt, _HASH_PASSES, _HASH_BYTES)


def token_of(secret: bytes) -> str:
    return digest("transit-token", secret).hex()


class Tunnel(Socket):
    """`peer` is the key that the far end has proven. Whoever `answered` offers the room."""

    def __init__(self, stream: Stream, cipher: Cipher, peer: bytes, *, answered: bool) -> None:
        super().__init__()
        self.peer = peer
        self.answered = answered
        self._stream, self._cipher = stream, cipher
        self._pong: asyncio.Future[object] | None = None
        self._challenge = b""

    async def recv(self) -> bytes:
        while True:
            frame = self._cipher.open(await _read_frame(self._stream))
            kind, body = frame[:1], frame[1:]
            if kind == _DATA:
                return body
            if kind == _PING and self._may_write(len(frame)):
                self._seal(_PONG + body)
            elif kind == _PONG and self._pong and body == self._challenge:
                self._pong.set_result(None)
                self._pong = None

    def _send(self, frame: bytes) -> None:
        self._seal(_DATA + frame)

    async def _ping(self) -> asyncio.Future[object]:
        self._pong, self._challenge = asyncio.Future(), os.urandom(4)
        self._seal(_PING + self._challenge)
        return self._pong

    async def _close(self) -> None:
        await self._stream.close()

    def _seal(self, frame: bytes) -> None:
        _write_frame(self._stream, self._cipher.seal(frame))


async def shake_hands(stream: Stream, identity: Identity, secret: bytes, *, offers: bool) -> Tunnel:
    """Make a tunnel of a new pairing, or close it and raise.

    An end that `offers` a room begins with its key, and a guest then calls that key. If both ends
    offer one, the random nonces of those first frames decide which calls. Two hosts go on being
    paired, so each soon enters the other's room. Both must, to see who follows the other.
    """
    code = digest("transit-code", secret).hex()
    handshake = Handshake(identity, code, os.urandom(32))
    key = digest("transit-key", secret)

    def write(frame: bytes) -> None:
        _write_frame(stream, lock(key, frame))

    async def read() -> bytes:
        return unlock(key, await _read_frame(stream))

    try:
        async with asyncio.timeout(ANSWER_SECONDS):
            own_offer = lock(key, identity.key)
            if offers:
                _write_frame(stream, own_offer)
            locked = await _read_frame(stream)
            frame = unlock(key, locked)
            is_offer = len(frame) == _KEY_BYTES
            if not offers or (is_offer and own_offer > locked):
                write(handshake.call(frame))
                return Tunnel(stream, handshake.finish(frame, await read()), frame, answered=False)
            guest, reply, cipher = handshake.answer(await read() if is_offer else frame)
            write(reply)
            return Tunnel(stream, cipher, guest, answered=True)
    except BaseException:
        await stream.close(0)
        raise


def _write_frame(stream: Stream, frame: bytes) -> None:
    stream.write(len(frame).to_bytes(_LENGTH_BYTES) + frame)


async def _read_frame(stream: Stream) -> bytes:
    size = int.from_bytes(await stream.peek(_LENGTH_BYTES))
    if size > _MAX_FRAME_BYTES:
        raise WireError("A frame through a relay is too large.")
    return (await stream.read(_LENGTH_BYTES + size))[_LENGTH_BYTES:]
