"""The commands that vote: on a player who keeps the table waiting, and on a take-back.

Each takes the player's `Controls`, and returns what the player is to be shown.
"""

from functools import partial
from typing import Final

from pitchnet.errors import IllegalActionError
from pitchnet.parsing.typed import find_name
from pitchnet.table import Motion
from pitchnet.wording.text import clean_name, listed
from pitchnet_client.ui.controls.controls import Controls, find_named
from pitchnet_client.ui.controls.facts import motion_words, proposal_words, take_back_words
from pitchnet_client.ui.controls.replies import QuestionReply, Reply, ReplyOption, TextReply
from pitchnet_client.ui.controls.status import Status

_MAX_NEWCOMERS_OFFERED: Final = 4


def agree(controls: Controls) -> Reply:
    """Back the open vote or, if there is none, allow the take-back."""
    if motions := controls.status.unanswered_motions:
        return _cast(controls, motions[0])
    return _answer_take_back(controls, agrees=True)


def decline(controls: Controls) -> Reply:
    """Turn down the open vote or, if there is none, refuse or withdraw a take-back."""
    status = controls.status
    has_take_back = status.take_back_to_answer or status.asking_to_take_back
    if has_take_back and not status.unanswered_motions:
        return _answer_take_back(controls, agrees=False)
    return _cast(controls, None)


def vote(controls: Controls, typed: str) -> Reply:
    """Cast the vote that was typed or, if the text names none, return the choices.

    The text is `bot [NAME]`, `end [NAME]`, `seat NEWCOMER [for NAME]` or `wait`.
    """
    status = controls.status
    kind, _, name = typed.partition(" ")
    kind = kind.lower()
    if kind == "wait":
        return decline(controls)
    request = status.take_back_to_answer
    if request and not kind and not status.unanswered_motions:
        options = [
            ReplyOption("Allow it", partial(_answer_take_back, controls, agrees=True), "agree"),
            ReplyOption(
                "The move stands", partial(_answer_take_back, controls, agrees=False), "wait"
            ),
        ]
        return QuestionReply("Take it back?", take_back_words(status.snapshot, request), options)
    late_seats = {status.snapshot.names[wait.seat]: wait.seat for wait in status.votable_waits}
    if kind not in ("bot", "end", "seat") or not late_seats:
        return _ballot(controls, status)
    if kind == "seat":
        return _cast(controls, _newcomer_motion(status, name, late_seats))
    against = find_named(name, late_seats) if name else status.votable_waits[0].seat
    return _cast(controls, Motion(against, end=kind == "end"))


def _newcomer_motion(status: Status, typed: str, late_seats: dict[str, int]) -> Motion:
    """Read `NEWCOMER for NAME`. The newcomer alone is enough where only one seat is late."""
    newcomers = {clean_name(player.name): player for player in status.snapshot.newcomers}
    motions = {
        f"{newcomer} for {owner}": Motion(seat, newcomer=player)
        for newcomer, player in newcomers.items()
        for owner, seat in late_seats.items()
    }
    if newcomer := find_name(typed, newcomers):
        if len(late_seats) > 1:
            ways = listed([f"vote seat {newcomer} for {owner}" for owner in late_seats], "or")
            raise IllegalActionError(f"Say whose seat: {ways}.")
        typed = f"{newcomer} for {next(iter(late_seats))}"
    return find_named(typed, motions)


def _ballot(controls: Controls, status: Status) -> QuestionReply:
    """Offer every motion that the player may back or propose, and to keep waiting."""
    snapshot = status.snapshot
    command_lines = dict.fromkeys(status.unanswered_motions, "agree")
    for wait in status.votable_waits:
        owner = snapshot.names[wait.seat]
        for player in snapshot.newcomers[:_MAX_NEWCOMERS_OFFERED]:
            motion = Motion(wait.seat, newcomer=player)
            command_lines[motion] = f"vote seat {clean_name(player.name)} for {owner}"
        command_lines[Motion(wait.seat)] = f"vote bot {owner}"
        command_lines[Motion(wait.seat, end=True)] = f"vote end {owner}"

    options = [ReplyOption("Keep waiting", partial(_cast, controls, None), "wait")]
    for motion, command_line in command_lines.items():
        words = motion_words(snapshot, motion)
        label = words[0].upper() + words[1:]
        options.append(ReplyOption(label, partial(_cast, controls, motion), command_line))

    text = "A vote carries only if all the other people at the table agree."
    if snapshot.proposals:
        text = proposal_words(snapshot, snapshot.proposals[0])
    elif status.invite:
        text += f" A newcomer asks for the seat by joining {status.invite}"
    return QuestionReply("Vote", text, options)


def _cast(controls: Controls, motion: Motion | None) -> Reply:
    """Propose or back a motion or, given None, turn down the motions that are open."""
    if motion or controls.status.unanswered_motions:
        controls.session.call_table(lambda table: table.vote(motion))
    return None if motion else TextReply("You go on waiting.")


def _answer_take_back(controls: Controls, *, agrees: bool) -> Reply:
    controls.session.call_table(lambda table: table.answer_take_back(agrees=agrees))
    return None
