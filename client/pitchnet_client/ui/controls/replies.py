"""The kinds of reply that a command can return. Each front end shows each kind in its own way."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class TextReply:
    """A sentence or two for the player."""

    text: str


@dataclass(frozen=True)
class PageReply:
    """Several paragraphs, which the full screen shows in a box."""

    paragraphs: Sequence[str]


@dataclass(frozen=True)
class ReplyOption:
    """One answer to a `QuestionReply`."""

    label: str
    choose: Callable[[], "Reply"] = lambda: None
    """Carries the answer out. By default it does nothing, as "No, go back" should."""
    command_line: str = ""
    """What to type in plain mode for the same effect. Plain mode omits an option that has none."""


@dataclass(frozen=True)
class QuestionReply:
    """A question that the player answers by choosing one of the options."""

    title: str
    text: str
    options: Sequence[ReplyOption]


@dataclass(frozen=True)
class PendingReply:
    """A reply that is still being worked out. The front end must await it, and show the result."""

    result: Awaitable["Reply"]


Reply: TypeAlias = TextReply | PageReply | QuestionReply | PendingReply | None
"""What a command returns. None means that there is nothing to say."""
