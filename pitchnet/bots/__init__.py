"""Players that are programs. Each takes one seat's `View` and gives back an action."""

from pitchnet.bots.advice import Hint, MoveVerdict, Remark

__all__ = ["Hint", "MoveVerdict", "Remark"]
