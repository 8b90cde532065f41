"""The tunnel: an encrypted connection through a transit relay, between two who know an invite.

The invite's words give a *secret*. From that come the token by which the relay pairs the two, and
the key that hides their handshake from the relay.
"""

import asyncio
import os
from typing import Final

from nacl.pwhash import argon2id

from pitchnet.errors import WireError
from pitchnet.identity import Identity, digest
from pitchnet.wire.codec import MAX_FRAME_BYTES
from pitchnet_client.net.cipher import Cipher, Handshake, decrypt_shared, encrypt_shared
from pitchnet_client.net.sockets import Socket
from pitchnet_client.net.transit.relay import ANSWER_SECONDS
from pitchnet_client.net.transit.streams import Stream

_LENGTH_BYTES: Final = 4
_KEY_BYTES: Final = 32
_MAX_FRAME_BYTES: Final = MAX_FRAME_BYTES + 64
# The first byte of each decrypted frame is one of these.
_DATA: Final = b"\0"
_PING: Final = b"\1"
_PONG: Final = b"\2"
_HASH_PASSES: Final = 3
_HASH_BYTES: Final = 64 * 2**20


async def secret_of(code: str) -> bytes:
    """Derive the secret from an invite's words.

    The hash is slow, since the relay could otherwise guess the words from the token.
    """
    salt = digest("transit-salt")[: argon2id.SALTBYTES]
    return await asyncio.to_thread(argon2id.kdf, 32, code.encode(), salt, _HASH_PASSES, _HASH_BYTES)


def token_of(secret: bytes) -> str:
    """Derive the token that both ends show the relay in order to be paired."""
    return digest("transit-token", secret).hex()


class Tunnel(Socket):
    """A socket whose frames travel encrypted through a relay. `shake_hands` makes one."""

    def __init__(self, stream: Stream, cipher: Cipher, peer: bytes, *, answered: bool) -> None:
        super().__init__()
        self.peer = peer
        """The key that the far end has proven to hold."""
        self.answered = answered
        """Whether this end answered the handshake, and so is the one that offers the room."""
        self._stream = stream
        self._cipher = cipher
        self._pong: asyncio.Future[object] | None = None
        self._ping_body = b""

    async def recv(self) -> bytes:
        """Wait for the next message, and deal with any pings and pongs that come first."""
        while True:
            frame = self._cipher.open(await _read_frame(self._stream))
            kind = frame[:1]
            body = frame[1:]
            if kind == _DATA:
                return body
            if kind == _PING and self._may_write(len(frame)):
                self._write_sealed(_PONG + body)
            elif kind == _PONG and self._pong and body == self._ping_body:
                self._pong.set_result(None)
                self._pong = None

    def _send(self, frame: bytes) -> None:
        self._write_sealed(_DATA + frame)

    async def _ping(self) -> asyncio.Future[object]:
        self._pong = asyncio.Future()
        self._ping_body = os.urandom(4)
        self._write_sealed(_PING + self._ping_body)
        return self._pong

    async def _close(self) -> None:
        await self._stream.close()

    def _write_sealed(self, frame: bytes) -> None:
        _write_frame(self._stream, self._cipher.seal(frame))


async def shake_hands(stream: Stream, identity: Identity, secret: bytes, *, offers: bool) -> Tunnel:
    """Make a tunnel on a stream that the relay has just paired, or close the stream and raise.

    An end that `offers` a room begins with its key, and a guest then calls that key. If both ends
    offer one, the random nonces of those first frames decide which calls. Two hosts go on being
    paired, so each soon enters the other's room. Both must, to see who follows the other.
    """
    code = digest("transit-code", secret).hex()
    handshake = Handshake(identity, code, os.urandom(32))
    key = digest("transit-key", secret)

    def write(frame: bytes) -> None:
        _write_frame(stream, encrypt_shared(key, frame))

    async def read() -> bytes:
        return decrypt_shared(key, await _read_frame(stream))

    try:
        async with asyncio.timeout(ANSWER_SECONDS):
            own_offer = encrypt_shared(key, identity.key)
            if offers:
                _write_frame(stream, own_offer)
            locked_frame = await _read_frame(stream)
            frame = decrypt_shared(key, locked_frame)
            is_offer = len(frame) == _KEY_BYTES
            if not offers or (is_offer and own_offer > locked_frame):
                write(handshake.call(frame))
                cipher = handshake.finish(frame, await read())
                return Tunnel(stream, cipher, frame, answered=False)
            call = await read() if is_offer else frame
            guest, reply, cipher = handshake.answer(call)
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
