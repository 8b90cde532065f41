"""The description of one thing that a player can do at a table. `commands.py` lists them all."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from pitchnet.errors import IllegalActionError
from pitchnet_client.ui.controls.controls import Controls
from pitchnet_client.ui.controls.replies import Reply
from pitchnet_client.ui.controls.status import Status

StatusText: TypeAlias = str | Callable[[Status], str]
"""A fixed text, or a function that words it for the present status. Read it with `text_for`."""


def text_for(text: StatusText, status: Status) -> str:
    """Return the text as it reads in this status."""
    return text if isinstance(text, str) else text(status)


@dataclass(frozen=True, kw_only=True)
class Requirement:
    """A condition that must be met for a command to be available."""

    is_met: Callable[[Status], object]
    """Returns a true value if the condition is met."""
    refusal: StatusText
    """What the player is told otherwise."""


def first_refusal(requirements: Sequence[Requirement], status: Status) -> str:
    """Return the refusal of the first requirement that is not met, or "" if all are met."""
    for requirement in requirements:
        if not requirement.is_met(status):
            return text_for(requirement.refusal, status)
    return ""


@dataclass(frozen=True, kw_only=True)
class Command:
    """One thing that a player can do at a table: its name, when it is allowed, and what it does.

    A command has a `handler`, a `text_handler`, or neither. One with neither changes nothing and
    only shows something, such as the score, and each front end does that in its own way.
    """

    name: str
    """The word that runs it in plain mode."""
    arguments: str = ""
    """What may be typed after the name, as the help shows it: `SEAT SEAT`, or `[NAME]`."""
    summary: str
    """What it does, for the help."""
    handler: Callable[[Controls], Reply] | None = None
    """Carries out a command that has no arguments."""
    text_handler: Callable[[Controls, str], Reply] | None = None
    """Carries out a command that has arguments, given the text that was typed after its name."""
    requires: Sequence[Requirement] = ()
    menu_label: StatusText = ""
    """Its label in the full screen's menu. While this is empty, the menu leaves it out."""
    confirmation: StatusText = ""
    """A warning that a person must accept before it is run. While this is empty, there is none."""
    confirmation_by_argument: Mapping[str, StatusText] = field(default_factory=dict)
    """Replaces `confirmation` when this argument is typed, as `now` is in `abandon now`."""
    prompt: str = ""
    """What the full screen asks to get the arguments, which plain mode reads from the same line."""

    @property
    def usage(self) -> str:
        """The name and the arguments, as the help shows them."""
        return f"{self.name} {self.arguments}".rstrip()

    @property
    def has_handler(self) -> bool:
        """Whether `run` can carry the command out. If not, the front end must."""
        return self.handler is not None or self.text_handler is not None

    def refusal(self, status: Status) -> str:
        """Return why the command is not available now, or "" if it is."""
        return first_refusal(self.requires, status)

    def check(self, status: Status) -> None:
        """Raise `IllegalActionError` if the command is not available now."""
        if refusal := self.refusal(status):
            raise IllegalActionError(refusal)

    def run(self, controls: Controls, text: str = "") -> Reply:
        """Check the requirements and call the handler. Any confirmation is the caller's to ask."""
        self.check(controls.status)
        if self.text_handler:
            return self.text_handler(controls, text)
        assert self.handler is not None
        return self.handler(controls)
