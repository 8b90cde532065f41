"""Identity keys: signing, checking, and boxing a message to one other key."""

import hashlib
from functools import cache
from typing import Final

from nacl.bindings import crypto_sign, crypto_sign_open, crypto_sign_seed_keypair
from nacl.exceptions import CryptoError
from nacl.public import Box
from nacl.signing import SigningKey, VerifyKey

from pitchnet.errors import WireError

SIGNATURE_BYTES: Final = 64
BOX_NONCE_BYTES: Final = 24
_NUMBER_LENGTH: Final = (8).to_bytes(4)


def framed(label: str, *parts: bytes | int) -> bytes:
    """The one encoding of whatever is hashed or signed: each piece behind its 4-byte length."""
    pieces = [_framed_label(label)]
    for part in parts:
        if isinstance(part, bytes):
            pieces += (len(part).to_bytes(4), part)
        else:
            pieces += (_NUMBER_LENGTH, part.to_bytes(8))
    return b"".join(pieces)


@cache
def _framed_label(label: str) -> bytes:
    text = f"pitchnet/1/{label}".encode()
    return len(text).to_bytes(4) + text


def digest(label: str, *parts: bytes | int) -> bytes:
    return hashlib.sha256(framed(label, *parts)).digest()


def fingerprint(key: bytes) -> str:
    """A form of a public key that is short enough to compare by eye."""
    return digest("fingerprint", key)[:10].hex("-", 2)


def is_signed(key: bytes, signature: bytes, label: str, *parts: bytes | int) -> bool:
    if len(key) != 32 or len(signature) != SIGNATURE_BYTES:
        return False
    try:
        crypto_sign_open(signature + framed(label, *parts), key)
    except CryptoError:
        return False
    return True


class Identity:
    """An Ed25519 key pair, made from 32 secret bytes. `key` is the public half."""

    def __init__(self, secret: bytes) -> None:
        self.key, self._signing = crypto_sign_seed_keypair(secret)

    def __repr__(self) -> str:
        return f"Identity({fingerprint(self.key)})"

    def sign(self, label: str, *parts: bytes | int) -> bytes:
        return crypto_sign(framed(label, *parts), self._signing)[:SIGNATURE_BYTES]

    def box(self, to: bytes, message: bytes, nonce: bytes) -> bytes:
        """Encrypt so that only `to` can read it, and knows who wrote it."""
        return bytes(self._box_with(to).encrypt(message, nonce))

    def unbox(self, sender: bytes, boxed: bytes) -> bytes:
        try:
            return self._box_with(sender).decrypt(boxed)
        except CryptoError:
            raise WireError("A boxed message does not open.") from None

    def _box_with(self, key: bytes) -> Box:
        try:
            mine = SigningKey(self._signing[:32]).to_curve25519_private_key()
            return Box(mine, VerifyKey(key).to_curve25519_public_key())
        except CryptoError:
            raise WireError("That is not a valid identity key.") from None
