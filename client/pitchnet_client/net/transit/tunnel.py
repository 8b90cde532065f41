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
    """`peer` is the key that the far end has proven."""

    def __init__(self, stream: Stream, cipher: Cipher, peer: bytes) -> None:
        super().__init__()
        self.peer = peer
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


async def answer(stream: Stream, identity: Identity, secret: bytes) -> Tunnel:
    """Take the host's part in the handshake."""
    handshake, key = _begin(identity, secret)
    try:
        async with asyncio.timeout(ANSWER_SECONDS):
            _write_frame(stream, lock(key, identity.key))
            guest, reply, cipher = handshake.answer(unlock(key, await _read_frame(stream)))
            _write_frame(stream, lock(key, reply))
    except BaseException:
        await stream.close(0)
        raise
    return Tunnel(stream, cipher, guest)


async def call(stream: Stream, identity: Identity, secret: bytes, expected: bytes | None) -> Tunnel:
    """Take a guest's part in the handshake. With `expected`, no other host is accepted."""
    handshake, key = _begin(identity, secret)
    try:
        async with asyncio.timeout(ANSWER_SECONDS):
            host = unlock(key, await _read_frame(stream))
            if expected not in (None, host):
                raise WireError("Someone other than the table's host waits at the relay.")
            _write_frame(stream, lock(key, handshake.call(host)))
            cipher = handshake.finish(host, unlock(key, await _read_frame(stream)))
    except BaseException:
        await stream.close(0)
        raise
    return Tunnel(stream, cipher, host)


def _begin(identity: Identity, secret: bytes) -> tuple[Handshake, bytes]:
    """Give a handshake that is bound to the secret, and the key that hides it from the relay."""
    code = digest("transit-code", secret).hex()
    return Handshake(identity, code, os.urandom(32)), digest("transit-key", secret)


def _write_frame(stream: Stream, frame: bytes) -> None:
    stream.write(len(frame).to_bytes(_LENGTH_BYTES) + frame)


async def _read_frame(stream: Stream) -> bytes:
    size = int.from_bytes(await stream.peek(_LENGTH_BYTES))
    if size > _MAX_FRAME_BYTES:
        raise WireError("A frame through a relay is too large.")
    return (await stream.read(_LENGTH_BYTES + size))[_LENGTH_BYTES:]
