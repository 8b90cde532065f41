"""Players that are programs. Each takes one seat's `View` and gives back an action."""

from pitchnet.bots.advice import Hint, Remark, Verdict

__all__ = ["Hint", "Remark", "Verdict"]
