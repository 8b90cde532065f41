# mypy: warn-return-any=False
"""The SOAP optimiser: Adam, run along the principal axes of a weight matrix's gradients.

The networks' features overlap heavily, and some are seldom set. Along these axes they are all
learnt at one rate.
"""

import numpy as np

from pitchnet.bots.neural.arrays import Floats, Ints

_MOMENTUM_DECAY = 0.9
_SQUARE_DECAY = 0.99
_COVARIANCE_DECAY = 0.98
_STEPS_PER_COVARIANCE_UPDATE = 2
_STEPS_PER_AXES_UPDATE = 40
_EARLY_STEPS = 10
"""For this many steps at the start, the axes are found afresh every time."""
_RELATIVE_EPSILON = 1e-3
"""Adam's epsilon, as a share of the gradients' mean size."""
_TINY = 1e-12
"""Added to running averages. Left to fade, they would become denormal numbers, which are slow."""


class Optimiser:
    """The optimiser's state for one weight matrix, of which only some rows may be in use."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._steps = 0
        self._momentum = np.zeros(shape, np.float32)
        self._mean_square = np.zeros(shape, np.float32)
        self._row_covariance = np.zeros((shape[0], shape[0]), np.float32)
        self._column_covariance = np.zeros((shape[1], shape[1]), np.float32)
        self._row_axes = np.zeros((0, 0), np.float32)
        self._column_axes = np.zeros((0, 0), np.float32)

    def direction(self, rows: Ints, gradient: Floats) -> Floats:
        """Take in the gradient of these rows, and return the step to subtract from them.

        The caller scales the step by its learning rate. Rows may be added from call to call.
        """
        self._update_axes(rows, gradient)
        self._steps += 1
        momentum = _MOMENTUM_DECAY * self._momentum[rows] + (1 - _MOMENTUM_DECAY) * gradient + _TINY
        self._momentum[rows] = momentum
        # The axes are sorted, the least first, so those of new rows come in at the front.
        mean_square = self._mean_square[-len(rows) :]
        mean_square += (1 - _SQUARE_DECAY) * (self._rotate(gradient) ** 2 + _TINY - mean_square)
        size = np.sqrt(mean_square / (1 - _SQUARE_DECAY**self._steps))
        step = self._rotate(momentum) / (size + _RELATIVE_EPSILON * size.mean())
        return self._row_axes @ step @ self._column_axes.T

    def _rotate(self, matrix: Floats) -> Floats:
        return self._row_axes.T @ matrix @ self._column_axes

    def _update_axes(self, rows: Ints, gradient: Floats) -> None:
        has_new_rows = len(rows) != len(self._row_axes)
        if has_new_rows or self._steps % _STEPS_PER_COVARIANCE_UPDATE == 0:
            self._row_covariance *= _COVARIANCE_DECAY
            self._row_covariance[np.ix_(rows, rows)] += gradient @ gradient.T
            self._column_covariance *= _COVARIANCE_DECAY
            self._column_covariance += gradient.T @ gradient
        if has_new_rows or self._steps % _STEPS_PER_AXES_UPDATE == 0 or self._steps < _EARLY_STEPS:
            self._row_covariance += _TINY
            self._column_covariance += _TINY
            self._row_axes = np.linalg.eigh(self._row_covariance[np.ix_(rows, rows)])[1]
            self._column_axes = np.linalg.eigh(self._column_covariance)[1]
