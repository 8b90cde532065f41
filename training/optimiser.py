"""SOAP: Adam, run along the principal axes of a matrix's gradients.

The inputs overlap heavily, and some are seldom set. Along these axes all are learnt at one pace.
"""

import numpy as np

from pitchnet.bots.neural.simulator.bits import Floats, Ints

_MOMENTUM = 0.9
_SMOOTHING = 0.99
_AXES_SMOOTHING = 0.98
_STEPS_PER_LOOK = 2
_STEPS_PER_TURN = 40
_FLOOR = 1e-3


class Optimiser:
    """For one matrix, of which only some rows may be in use."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._steps = 0
        self._momentum = np.zeros(shape, np.float32)
        self._square = np.zeros(shape, np.float32)
        self._by_rows = np.zeros((shape[0], shape[0]), np.float32)
        self._by_columns = np.zeros((shape[1], shape[1]), np.float32)
        self._left = self._right = np.zeros((0, 0), np.float32)

    def direction(self, rows: Ints, gradient: Floats) -> Floats:
        """Which way is uphill, for these rows. Rows may be added from call to call."""
        grown = len(rows) != len(self._left)
        if grown or self._steps % _STEPS_PER_LOOK == 0:
            self._by_rows *= _AXES_SMOOTHING
            self._by_rows[np.ix_(rows, rows)] += gradient @ gradient.T
            self._by_columns = _AXES_SMOOTHING * self._by_columns + gradient.T @ gradient
        if grown or self._steps % _STEPS_PER_TURN == 0 or self._steps < 10:
            # Left to fade, they would become denormal numbers, which are very slow.
            self._by_rows += 1e-12
            self._by_columns += 1e-12
            self._left = np.linalg.eigh(self._by_rows[np.ix_(rows, rows)])[1]
            self._right = np.linalg.eigh(self._by_columns)[1]
        self._steps += 1
        momentum = _MOMENTUM * self._momentum[rows] + (1 - _MOMENTUM) * gradient + 1e-12
        self._momentum[rows] = momentum
        # The axes are sorted, the least first, so those of new rows come in at the front.
        square = self._square[-len(rows) :]
        square += (1 - _SMOOTHING) * ((self._left.T @ gradient @ self._right) ** 2 + 1e-12 - square)
        size = np.sqrt(square / (1 - _SMOOTHING**self._steps))
        turned = self._left.T @ momentum @ self._right / (size + _FLOOR * size.mean())
        return self._left @ turned @ self._right.T
