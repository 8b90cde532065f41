"""Runs a network's forward pass in C (kernel.c), to speed up self-play.

The C file is compiled on first use. Where that fails, the numpy network does the work instead.
"""

import ctypes
import subprocess
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pitchnet.bots.neural.arrays import Floats, Ints
from pitchnet.bots.neural.inputs.network_input import OPTION_COUNT, NetworkInput
from pitchnet.bots.neural.network import Network

LARGEST_WEIGHT = 1.99
"""Weights must lie within plus or minus this, to fit the kernel's 16-bit fixed point."""
_FRACTION_BITS = 14
_BLOCK = 32
"""Each layer's outputs are padded to a multiple of this."""
_ALIGNMENT_BYTES = 64


@cache
def load_kernel() -> ctypes.CDLL | None:
    """Compile and load kernel.c. Return None without a C compiler, or without AVX2."""
    source = Path(__file__).with_suffix(".c")
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/kernel.so"
        command = ["cc", "-O3", "-march=native", "-shared", "-fPIC", str(source), "-o", library]
        try:
            subprocess.run(command, check=True, capture_output=True)
            return ctypes.CDLL(library)
        except (OSError, subprocess.CalledProcessError):
            return None


def _fixed_point(layer: Floats) -> NDArray[np.int16]:
    """Convert a layer to a flat array of fixed-point weights, aligned for vector loads."""
    buffer = np.empty(layer.size + _ALIGNMENT_BYTES // 2, np.int16)
    offset_bytes = -buffer.ctypes.data % _ALIGNMENT_BYTES
    aligned = buffer[offset_bytes // 2 :][: layer.size]
    clipped = layer.clip(-LARGEST_WEIGHT, LARGEST_WEIGHT)
    aligned[:] = np.rint(clipped * (1 << _FRACTION_BITS)).ravel()
    return aligned


class CompiledNetwork(Network):
    """A `Network` that uses the C kernel where it can. Its values differ slightly, by rounding."""

    def __init__(self, layers: Sequence[Floats]) -> None:
        super().__init__(layers)
        padded = [np.pad(layer, ((0, 0), (0, -layer.shape[1] % _BLOCK))) for layer in self.layers]
        # Keeping these arrays keeps alive the memory that `_weights` points to.
        self._fixed = [_fixed_point(layer) for layer in padded]
        addresses = [layer.ctypes.data for layer in self._fixed]
        self._weights = (ctypes.c_void_p * len(addresses))(*addresses)
        sizes = [len(layer) - 1 for layer in padded] + [padded[-1].shape[1]]
        self._sizes = (ctypes.c_int * len(sizes))(*sizes)

    def values(self, decision: NetworkInput) -> Floats:
        """Return every option's value, with shape (hands, 64). An illegal option's is -inf."""
        if (kernel := load_kernel()) is None:
            return super().values(decision)
        values = np.full((len(decision.options), OPTION_COUNT), -np.inf, np.float32)
        self._run(kernel, decision, values.ctypes.data)
        return values

    def best_options(self, decision: NetworkInput) -> Ints:
        """Return the legal option with the highest value in each hand."""
        if (kernel := load_kernel()) is None:
            return super().best_options(decision)
        return self._run(kernel, decision, None)

    def _run(self, kernel: ctypes.CDLL, decision: NetworkInput, values_address: int | None) -> Ints:
        """Return each hand's best option, and write the values if there is an address for them."""
        features = np.ascontiguousarray(decision.features)
        traits = np.ascontiguousarray(decision.traits)
        options = np.ascontiguousarray(decision.options)
        best = np.empty_like(options)
        kernel.rate_options(
            len(self.layers),
            self._sizes,
            self._weights,
            len(features),
            len(traits),
            len(options),
            *(ctypes.c_void_p(array.ctypes.data) for array in (features, traits, options, best)),
            ctypes.c_void_p(values_address),
        )
        return best
