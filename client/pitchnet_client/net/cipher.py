"""The cryptography of direct links and tunnels, with no I/O. See docs/link-protocol.md.

A host sends a guest an encrypted `Offer` of its address. The two then run a `Handshake`, in which
each proves its identity key, and which gives each a `Cipher` for all later frames.
`encrypt_shared` and `decrypt_shared` serve groups that already share a secret.
"""

import os
from typing import Annotated, Final

from msgspec import Meta, Struct
from nacl import bindings
from nacl.exceptions import CryptoError
from nacl.secret import SecretBox

from pitchnet.errors import WireError
from pitchnet.identity import BOX_NONCE_BYTES, Identity, digest, is_signed
from pitchnet.wire.codec import Bytes32, Decoder, Key, Message, Signature, encode

OFFER_PREFIX: Final = b"\xc1"
"""The first byte of an offer. msgpack never uses it, so no table message begins with it."""
MAX_OFFERED_ADDRESSES: Final = 4
_MAX_HANDSHAKE_BYTES: Final = 1024


class Offer(Struct, frozen=True):
    """A host's message to one guest, which says where the host listens for a direct link."""

    code: str
    """The table's code."""
    host: Key
    addresses: Annotated[tuple[str, ...], Meta(max_length=MAX_OFFERED_ADDRESSES)]
    port: Annotated[int, Meta(ge=1, le=65535)]


class HandshakeCall(Message, frozen=True, tag="call"):
    """The guest's first frame: its identity key, and a signed key for this connection alone."""

    key: Key
    ephemeral: Bytes32
    signature: Signature


class HandshakeAnswer(Message, frozen=True, tag="answer"):
    """The host's reply: its own key for this connection, and its signature over the handshake."""

    ephemeral: Bytes32
    signature: Signature


_decode_offer: Final = Decoder[Offer](Offer, _MAX_HANDSHAKE_BYTES)
_decode_call: Final = Decoder[HandshakeCall](HandshakeCall, _MAX_HANDSHAKE_BYTES)
_decode_answer: Final = Decoder[HandshakeAnswer](HandshakeAnswer, _MAX_HANDSHAKE_BYTES)


def box_offer(identity: Identity, guest: bytes, offer: Offer) -> bytes:
    """Encrypt an offer so that only `guest` can read it, and return it as a room's payload."""
    return OFFER_PREFIX + identity.box(guest, encode(offer), os.urandom(BOX_NONCE_BYTES))


def unbox_offer(identity: Identity, sender: bytes, code: str, payload: bytes) -> Offer:
    """Decrypt an offer. Raises `WireError` unless it is `sender`'s own, for the table `code`."""
    offer = _decode_offer(identity.unbox(sender, payload.removeprefix(OFFER_PREFIX)))
    if (offer.code, offer.host) != (code, sender):
        raise WireError("The offer is for another table, or from another host.")
    return offer


def encrypt_shared(key: bytes, data: bytes) -> bytes:
    """Encrypt `data` so that anyone who has the shared `key` can read it."""
    return bytes(SecretBox(key).encrypt(data))


def decrypt_shared(key: bytes, ciphertext: bytes) -> bytes:
    """Decrypt what `encrypt_shared` made. Raises `WireError` for a wrong key or changed data."""
    try:
        return SecretBox(key).decrypt(ciphertext)
    except CryptoError:
        raise WireError("A message does not open with the shared key.") from None


class Cipher:
    """Encrypts and decrypts the frames of one connection, at one end.

    Each frame's nonce is its number, so decryption fails if a frame is dropped, repeated or moved.
    """

    def __init__(self, sending_key: bytes, receiving_key: bytes) -> None:
        self._sending_key = sending_key
        self._receiving_key = receiving_key
        self._sent = 0
        self._received = 0

    def seal(self, payload: bytes) -> bytes:
        """Encrypt the next frame to be sent."""
        nonce = self._sent.to_bytes(12)
        self._sent += 1
        return bindings.crypto_aead_chacha20poly1305_ietf_encrypt(
            payload, None, nonce, self._sending_key
        )

    def open(self, frame: bytes | str) -> bytes:
        """Decrypt the next frame received, or raise `WireError`."""
        nonce = self._received.to_bytes(12)
        self._received += 1
        try:
            if isinstance(frame, bytes):
                return bindings.crypto_aead_chacha20poly1305_ietf_decrypt(
                    frame, None, nonce, self._receiving_key
                )
        except (CryptoError, ValueError):
            pass
        raise WireError("A sealed frame does not open.")


class Handshake:
    """One end of a key exchange in which both ends prove their identity keys.

    The guest sends `call`, the host replies with `answer`, and the guest gives that reply to
    `finish`. `code` binds the exchange to one table, and `secret` must be 32 fresh random bytes.
    """

    def __init__(self, identity: Identity, code: str, secret: bytes) -> None:
        self._identity = identity
        self._code = code.encode()
        self._secret = secret
        self._ephemeral = bindings.crypto_scalarmult_base(secret)

    def call(self, host: bytes) -> bytes:
        """Return the guest's first frame, addressed to the key `host`."""
        signature = self._identity.sign("link-call", self._code, host, self._ephemeral)
        return encode(HandshakeCall(self._identity.key, self._ephemeral, signature))

    def answer(self, frame: bytes | str) -> tuple[bytes, bytes, Cipher]:
        """Check a guest's call, and return the guest's key, the reply to send and the cipher.

        The call could be a replay, so trust the key only once the cipher has opened a frame.
        """
        call = _decode_call(frame)
        host = self._identity.key
        if not is_signed(call.key, call.signature, "link-call", self._code, host, call.ephemeral):
            raise WireError("The call is not signed by the key that it names.")
        transcript = (self._code, call.key, host, call.ephemeral, self._ephemeral)
        reply = HandshakeAnswer(self._ephemeral, self._identity.sign("link-answer", *transcript))
        to_host, to_guest = self._keys(call.ephemeral, transcript)
        return call.key, encode(reply), Cipher(to_guest, to_host)

    def finish(self, host: bytes, frame: bytes | str) -> Cipher:
        """Check the host's answer, and return the guest's cipher."""
        answer = _decode_answer(frame)
        transcript = (self._code, self._identity.key, host, self._ephemeral, answer.ephemeral)
        if not is_signed(host, answer.signature, "link-answer", *transcript):
            raise WireError("The answer is not signed by the host.")
        return Cipher(*self._keys(answer.ephemeral, transcript))

    def _keys(self, their_ephemeral: bytes, transcript: tuple[bytes, ...]) -> tuple[bytes, bytes]:
        """Derive the keys for frames to the host and to the guest, in that order."""
        try:
            shared = bindings.crypto_scalarmult(self._secret, their_ephemeral)
        except CryptoError:
            raise WireError("The ephemeral key is of small order.") from None
        return (
            digest("link-to-host", shared, *transcript),
            digest("link-to-guest", shared, *transcript),
        )
