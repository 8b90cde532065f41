"""The conditions under which commands are available, each with the refusal that explains it.

The commands in `commands.py` name these in their `requires`.
"""

from typing import Final

from pitchnet_client.ui.controls.command import Requirement, first_refusal
from pitchnet_client.ui.controls.facts import why_no_vote
from pitchnet_client.ui.controls.status import Status

# How far the game has come

RULES_KNOWN: Final = Requirement(
    is_met=lambda status: status.snapshot.terms,
    refusal="The host has yet to show the rules.",
)
GAME_STARTED: Final = Requirement(
    is_met=lambda status: status.snapshot.game,
    refusal="The game has not started.",
)
GAME_NOT_OVER: Final = Requirement(
    is_met=lambda status: not status.snapshot.ending,
    refusal="The game is over.",
)
GAME_OVER: Final = Requirement(
    is_met=lambda status: status.snapshot.ending,
    refusal="A rematch comes after this game.",
)
HAND_FINISHED: Final = Requirement(
    is_met=lambda status: status.snapshot.past,
    refusal="Ask once a hand is over.",
)
OTHERS_ARE_OUT: Final = Requirement(
    is_met=lambda status: status.others_are_out,
    refusal="That is for when everyone else is out.",
)

# The kind of table

OTHER_PEOPLE: Final = Requirement(
    is_met=lambda status: not status.snapshot.practice,
    refusal="There are only bots at this table.",
)
PRACTICE: Final = Requirement(
    is_met=lambda status: status.snapshot.practice,
    refusal="Only a practice game has that.",
)
UNRATED: Final = Requirement(
    is_met=lambda status: not status.rated,
    refusal=lambda status: f"A bot takes no seat at {status.refereed_table_words}.",
)
HINTS_ALLOWED: Final = Requirement(
    is_met=lambda status: status.allows_hints,
    refusal=lambda status: (
        f"There are no hints at {status.refereed_table_words if status.rated else 'this table'}."
    ),
)
BOT_AT_TABLE: Final = Requirement(
    is_met=lambda status: any(seat and seat.kind != "human" for seat in status.snapshot.seats),
    refusal="There is no bot at this table.",
)
NOT_A_FIXTURE: Final = Requirement(
    is_met=lambda status: not status.is_fixture,
    refusal="In an event the club settles who plays.",
)
REGULAR_TABLE: Final = Requirement(
    is_met=lambda status: status.evening.regular_name,
    refusal="Only a regular table has a tally.",
)

# The player's place at the table

SEATED: Final = Requirement(
    is_met=lambda status: status.seated,
    refusal="You have no seat.",
)
PLAYING: Final = (GAME_STARTED, GAME_NOT_OVER, SEATED)
"""The player has a seat in a game that is under way."""
PLAYING_OR_CONSENT_DUE: Final = Requirement(
    is_met=lambda status: status.playing or status.consent_due,
    refusal=lambda status: first_refusal(PLAYING, status),
)
UNSEATED: Final = Requirement(
    is_met=lambda status: not status.seated,
    refusal="You have a seat already.",
)
SEATED_OR_OWED_A_SEAT: Final = Requirement(
    is_met=lambda status: status.seated or status.snapshot.owed_seat is not None,
    refusal="No seat is being kept for you.",
)
NOT_LEAVING: Final = Requirement(
    is_met=lambda status: not status.leaving,
    refusal="You are leaving this game.",
)
HAS_GAME_TO_ABANDON: Final = Requirement(
    is_met=lambda status: status.leaving or not status.snapshot.ending,
    refusal=GAME_NOT_OVER.refusal,
)
MAY_REMATCH: Final = Requirement(
    is_met=lambda status: status.may_rematch,
    refusal="You are only watching. To play, join the table.",
)
MAY_TALK: Final = Requirement(
    is_met=lambda status: status.evening.may_talk,
    refusal="Only the players talk at this table.",
)
MAY_RENAME: Final = Requirement(
    is_met=lambda status: status.evening.me and status.snapshot.stage == "waiting",
    refusal="A name can be changed only in the waiting room.",
)
CONSENT_DUE: Final = Requirement(
    is_met=lambda status: status.consent_due,
    refusal="There is nothing to accept.",
)

# What only a host or an organiser may do

HOSTS_PARTY: Final = Requirement(
    is_met=lambda status: status.evening.hosting,
    refusal="Only the host can do that.",
)
ARRANGES_SEATS: Final = Requirement(
    is_met=lambda status: status.arranges_seats,
    refusal="Only the host arranges the seats, before the game.",
)
MAY_SET_RULES: Final = Requirement(
    is_met=lambda status: status.may_set_rules,
    refusal="Only the host sets the rules, before a game or after one.",
)
CHOOSES_PARTNERS: Final = Requirement(
    is_met=lambda status: status.chooses_partners,
    refusal="Only the host of a table with other people chooses the partners.",
)
MAY_KEEP_TABLE: Final = Requirement(
    is_met=lambda status: status.evening.may_keep,
    refusal="The host can keep a table once, after a game with other people.",
)
ORGANISER: Final = Requirement(
    is_met=lambda status: status.event and status.event.may_organise,
    refusal="That is for a club's organisers, at an event's table.",
)

# Taking back a move

NOBODY_SAW_THE_MOVE: Final = Requirement(
    is_met=lambda status: status.snapshot.practice,
    refusal="Others have seen your move. Type takeback to ask them.",
)
MAY_UNDO: Final = Requirement(
    is_met=lambda status: status.snapshot.can_undo,
    refusal="There is no move to undo.",
)
MAY_TAKE_BACK: Final = Requirement(
    is_met=lambda status: status.snapshot.can_undo or not status.snapshot.take_back_objection,
    refusal=lambda status: status.snapshot.take_back_objection,
)

# Votes


def _answer_is_due(status: Status) -> bool:
    return bool(status.unanswered_motions or status.take_back_to_answer)


def _may_vote(status: Status) -> bool:
    return bool(status.votable_waits) or _answer_is_due(status)


ANSWER_DUE: Final = Requirement(
    is_met=_answer_is_due,
    refusal="No vote is waiting for your answer.",
)
MAY_VOTE: Final = Requirement(is_met=_may_vote, refusal=why_no_vote)
MAY_DECLINE: Final = Requirement(
    is_met=lambda status: _may_vote(status) or status.asking_to_take_back,
    refusal=why_no_vote,
)
