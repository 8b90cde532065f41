"""The acts by which an organiser runs a club: its events, their games, and its members.

A client sends an act inside `Organise`, and the lobby's commands build the same acts. In every act,
`event` is an event's name or `event-N`, and a person is given by their name in the club. Rounds and
tables count from 1.
"""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from pitchnet.rules import Rules
from pitchnet.wire.codec import Message, Name
from pitchnet.wire.events.fields import (
    BoundedScore,
    Format,
    Names,
    Number,
)
from pitchnet.wire.greeting import Sentence


class EventSettings(Message, frozen=True):
    """The settings of an event, as `Create` and `Edit` carry them.

    A setting that is None is left as it is, or has its default in a new event.
    """

    event: Name
    format: Format | None = None
    rules: Rules | None = None
    rounds: Number | None = None
    """The number of rounds. 0 lets a league or a knockout have as many as it needs."""
    at: Name | None = None
    """The start time as the organiser typed it, or "" to wait for the organiser."""
    break_seconds: Number | None = None
    """The break between rounds."""
    round_seconds: Number | None = None
    """The time limit of a round, or 0 for none."""
    grace_seconds: Number | None = None
    """How long a missing player's seat is kept, or 0 for the lobby's usual time."""
    every_days: Number | None = None
    """The days between a league's nights."""
    weekly: bool | None = None
    """Whether next week's event is created when this one finishes."""
    house_bots: bool | None = None
    """Whether the club's bots fill a mixer's last table."""
    like: Name = ""
    """Another event, whose settings are copied before these are applied."""
    seeds_from: Name = ""
    """The standings that seed a knockout: a series by its name, or one event as `event-N`."""
    top: Number = 0
    """How many rows of those standings qualify, or 0 for all."""
    best: Number = 0
    """How many of each entrant's best nights count in a series, or 0 for all."""


class Create(EventSettings, frozen=True):
    """Creates an event, and opens it for signing up."""


class Edit(EventSettings, frozen=True):
    """Changes an event's settings or its name."""

    new_name: Name = ""
    round: Number = 0
    """A round of a league. If it is given, `at` is that round's new night."""


class Delete(Message, frozen=True):
    """Removes an event that has no results."""

    event: Name


class StartEvent(Message, frozen=True, tag="start"):
    """Starts the event, ends a pause, or cuts a break short."""

    event: Name


class Pause(Message, frozen=True):
    """Stops new games from beginning. Games in play go on."""

    event: Name


class End(Message, frozen=True):
    """Finishes the event with the results so far."""

    event: Name


class Reopen(Message, frozen=True):
    """Opens a finished event again."""

    event: Name


class Redraw(Message, frozen=True):
    """Draws the latest round again, if nothing in it has been played."""

    event: Name


class Enter(Message, frozen=True):
    """Signs up one player, or one team, on their behalf."""

    event: Name
    players: Names
    real_cards: bool = False
    """Whether they have no computer, and play with a real deck."""
    confirm: bool = False
    """Confirms that a name which is nearly a member's belongs to a new person."""


class Withdraw(Message, frozen=True):
    """Takes a player out of the event, as if they had dropped out."""

    event: Name
    player: Name


class Substitute(Message, frozen=True):
    """Gives the player's seat in one game to `substitute`."""

    event: Name
    player: Name
    substitute: Name
    round: Number = 0
    """The round of that game, or 0 for the player's next game."""


class ForfeitGame(Message, frozen=True):
    """Forfeits one game for the player's side."""

    event: Name
    player: Name
    round: Number = 0
    """The round of that game, or 0 for the player's next game."""


class SetResult(Message, frozen=True):
    """Enters or corrects the result of one table's game."""

    event: Name
    round: Number
    table: Number
    scores: Annotated[tuple[BoundedScore, ...], Meta(max_length=6)]
    """The scores, by side."""
    reason: Sentence = ""
    winner: Name = ""
    """A player of the winning side, or "" if the highest score wins."""
    real_cards: bool = False
    """Whether the game was played with a real deck."""
    confirm: bool = False
    """Confirms scores that the event's rules could not produce."""


class VoidResult(Message, frozen=True):
    """Makes a table's game count for nothing or, with `replay`, has it played again."""

    event: Name
    round: Number
    table: Number
    reason: Sentence
    replay: bool = False


class VoidGame(Message, frozen=True):
    """Takes a game off the ladder. `game` is the number that the club's page shows."""

    game: Number
    reason: Sentence


class InviteMember(Message, frozen=True):
    """Makes a one-time member code, with which the named person joins the club."""

    name: Name


class Rekey(Message, frozen=True):
    """Shuts out a person's lost key, and makes a member code for their new computer."""

    who: Name


class Rename(Message, frozen=True):
    """Changes a person's name everywhere."""

    who: Name
    new_name: Name


class Merge(Message, frozen=True):
    """Makes two people one. `into` gets all that `who` has, and keeps their own name."""

    who: Name
    into: Name


class Appoint(Message, frozen=True):
    """Makes a person an organiser or, with `remove`, dismisses them."""

    who: Name
    remove: bool = False


class Bar(Message, frozen=True):
    """Ends a membership, bans a person or lifts a ban."""

    who: Name
    how: Literal["remove", "ban", "unban"]


class StartSeason(Message, frozen=True):
    """Starts a season, with fresh ratings and totals."""

    season: Name


CourseAct: TypeAlias = StartEvent | Pause | End | Reopen | Redraw | Enter | Withdraw
"""An act that changes how an event goes on, or who is in it."""
TableAct: TypeAlias = Substitute | ForfeitGame | SetResult | VoidResult
"""An act on one game of an event."""
MemberAct: TypeAlias = InviteMember | Rekey | Rename | Merge | Appoint | Bar
"""An act on one of the club's people."""
OrganiserAct: TypeAlias = (
    Create | Edit | Delete | CourseAct | TableAct | MemberAct | VoidGame | StartSeason
)
"""Anything that an organiser can do."""
