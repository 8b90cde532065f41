"""Caches signatures and curve arithmetic, which these tests repeat many times."""

from functools import lru_cache

import pytest
from nacl import bindings

from pitchnet import identity

_REMEMBERED = [
    (module, name, lru_cache(2**14)(getattr(module, name)))
    for module, name in (
        (identity, "crypto_sign"),
        (identity, "crypto_sign_open"),
        (bindings, "crypto_core_ed25519_add"),
        (bindings, "crypto_scalarmult_ed25519_noclamp"),
        (bindings, "crypto_scalarmult_ed25519_base_noclamp"),
    )
]


@pytest.fixture(autouse=True)
def remember_curve_arithmetic(monkeypatch):
    """Every client of a game, and most games, ask libsodium the very same questions."""
    for module, name, function in _REMEMBERED:
        monkeypatch.setattr(module, name, function)


@pytest.fixture(params=range(4), ids="seat {}".format)
def seat(request):
    """Where the cheat sits."""
    return request.param


@pytest.fixture(params=["as host", "as guest"])
def host(request, seat):
    return seat if request.param == "as host" else (seat + 1) % 4
