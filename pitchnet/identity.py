"""Identity keys, and the hashing, signing and encryption that are done with them.

A player or a lobby is known by its public key. Everything that is hashed or signed begins with a
`label` that names its purpose, so that a signature made for one purpose cannot serve another.
"""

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
"""The length prefix of an integer, which is always encoded in 8 bytes."""


def framed(label: str, *parts: bytes | int) -> bytes:
    """Encode a label and its parts as the bytes to hash or sign.

    Each piece follows its own 4-byte length, so different parts never give the same bytes.
    """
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
    """Return the SHA-256 hash of a label and its parts."""
    return hashlib.sha256(framed(label, *parts)).digest()


def fingerprint(key: bytes) -> str:
    """Return a hash of a public key that is short enough for people to compare by eye."""
    return digest("fingerprint", key)[:10].hex("-", 2)


def is_signed(key: bytes, signature: bytes, label: str, *parts: bytes | int) -> bool:
    """Return whether `signature` was made over this label and these parts by the owner of `key`."""
    if len(key) != 32 or len(signature) != SIGNATURE_BYTES:
        return False
    try:
        crypto_sign_open(signature + framed(label, *parts), key)
    except CryptoError:
        return False
    return True


class Identity:
    """An Ed25519 key pair, made from 32 secret bytes. `key` is the public key."""

    def __init__(self, secret: bytes) -> None:
        # libsodium's signing key is the 32 secret bytes followed by the public key.
        self.key, self._signing = crypto_sign_seed_keypair(secret)

    def __repr__(self) -> str:
        return f"Identity({fingerprint(self.key)})"

    def sign(self, label: str, *parts: bytes | int) -> bytes:
        """Return a signature over a label and its parts, which `is_signed` can check."""
        return crypto_sign(framed(label, *parts), self._signing)[:SIGNATURE_BYTES]

    def box(self, to: bytes, message: bytes, nonce: bytes) -> bytes:
        """Encrypt a message so that only the owner of the key `to` can read it.

        The reader also learns that we wrote it. `nonce` must be `BOX_NONCE_BYTES` fresh random
        bytes.
        """
        return bytes(self._box_with(to).encrypt(message, nonce))

    def unbox(self, sender: bytes, boxed: bytes) -> bytes:
        """Decrypt what the owner of the key `sender` encrypted for us, or raise `WireError`."""
        try:
            return self._box_with(sender).decrypt(boxed)
        except CryptoError:
            raise WireError("A boxed message does not open.") from None

    def _box_with(self, key: bytes) -> Box:
        """Return the NaCl box that we share with `key`, converting both keys to Curve25519."""
        try:
            private_key = SigningKey(self._signing[:32]).to_curve25519_private_key()
            return Box(private_key, VerifyKey(key).to_curve25519_public_key())
        except CryptoError:
            raise WireError("That is not a valid identity key.") from None
