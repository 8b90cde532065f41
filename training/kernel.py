"""A network whose choices are made by kernel.c, where that can be built."""

import ctypes
import subprocess
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pitchnet.bots.neural.inputs.context import NetworkInput
from pitchnet.bots.neural.inputs.observe import OPTIONS
from pitchnet.bots.neural.network import Network
from pitchnet.bots.neural.simulator.bits import Floats, Ints

LARGEST_WEIGHT = 1.99
_BLOCK = 32


@cache
def load_kernel() -> ctypes.CDLL | None:
    """None without a C compiler, or on a processor without AVX2."""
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
    room = np.empty(layer.size + 32, np.int16)
    aligned = room[-room.ctypes.data % 64 // 2 :][: layer.size]
    aligned[:] = np.rint(layer.clip(-LARGEST_WEIGHT, LARGEST_WEIGHT) * (1 << 14)).ravel()
    return aligned


class CompiledNetwork(Network):
    def __init__(self, layers: Sequence[Floats]) -> None:
        super().__init__(layers)
        padded = [np.pad(layer, ((0, 0), (0, -layer.shape[1] % _BLOCK))) for layer in self.layers]
        self._fixed = [_fixed_point(layer) for layer in padded]
        sizes = [len(layer) - 1 for layer in padded] + [padded[-1].shape[1]]
        self._sizes = (ctypes.c_int * len(sizes))(*sizes)
        self._weights = (ctypes.c_void_p * len(layers))(*(f.ctypes.data for f in self._fixed))

    def values(self, question: NetworkInput) -> Floats:
        if (kernel := load_kernel()) is None:
            return super().values(question)
        values = np.full((len(question.options), OPTIONS), -np.inf, np.float32)
        self._run(kernel, question, values.ctypes.data)
        return values

    def best(self, question: NetworkInput) -> Ints:
        if (kernel := load_kernel()) is None:
            return super().best(question)
        return self._run(kernel, question, None)

    def _run(self, kernel: ctypes.CDLL, question: NetworkInput, values: int | None) -> Ints:
        best = np.empty_like(question.options)
        inputs = question.words, question.traits, question.options
        arrays = [*map(np.ascontiguousarray, inputs), best]
        counts = len(question.words), len(question.traits), len(best)
        pointers = map(ctypes.c_void_p, [*(array.ctypes.data for array in arrays), values])
        kernel.rate_options(len(self.layers), self._sizes, self._weights, *counts, *pointers)
        return best
