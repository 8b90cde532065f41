"""One measured figure."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    unit: str
    baseline: str
    baseline_value: float
    goal: str
    met: bool

    @property
    def ratio(self) -> float | None:
        return self.value / self.baseline_value if self.baseline_value else None
