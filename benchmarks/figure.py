"""The `Figure`, which is what every benchmark reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """One measurement, beside a baseline from the same run with which to compare it.

    `what` and `baseline` describe the two values, which are both in `unit`.
    """

    what: str
    value: float
    unit: str
    baseline: str
    baseline_value: float

    @property
    def ratio(self) -> float | None:
        """The value divided by the baseline's, or None if the baseline is zero."""
        return self.value / self.baseline_value if self.baseline_value else None
