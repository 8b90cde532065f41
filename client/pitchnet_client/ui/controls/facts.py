"""Everything about a table that is true now and worth telling the player, as sentences.

The full screen shows the first fact that it does not draw in another way. Plain mode tells each
fact once, when it begins. To add a line to both, yield a `Fact` here.
"""

import math
from collections.abc import Hashable, Iterator
from typing import Final, Literal, NamedTuple

from pitchnet.table import Motion, Snapshot
from pitchnet.table.log.votes import Proposal
from pitchnet.table.peer.snapshot import SeatInfo
from pitchnet.table.peer.take_back import TakeBackRequest
from pitchnet.wording.narration import move_noun
from pitchnet.wording.text import clean_name, counted, listed
from pitchnet_client.ui.controls.event_table import EventStatus
from pitchnet_client.ui.controls.status import Status

BLIP_SECONDS: Final = 2.0
"""A shorter absence or loss of the link is not worth a line."""
PATIENCE_SECONDS: Final = 15.0
"""How long the table must have waited for a player before plain mode says so."""
LINK_WORDS: Final = {
    "offline": "You are playing offline.",
    "lan": "Connected on this network.",
    "relay": "Connected through the lobby.",
    "transit": "Connected through a relay.",
    "direct": "Connected directly.",
    "reconnecting": "The connection is down. Reconnecting; nothing is lost.",
}


class Fact(NamedTuple):
    """One sentence for the player, with any command that answers it."""

    text: str
    command: str = ""
    """The name of a command to suggest."""
    purpose: str = ""
    """What that command is for here, as the end of "Press v to ..." or "Type vote to ..."."""
    tone: Literal["", "warn", "drawn"] = ""
    """`warn` is highlighted. `drawn` is for what the full screen shows without a sentence."""
    plain_advice: str = ""
    """What plain mode says to type, where the command's name is not enough."""
    identity: Hashable = None
    """What makes it the same fact when its text changes. By default the text identifies it."""
    due_at: float = 0.0
    """Plain mode cannot take a line back, so it does not tell the fact before this time."""
    follows: Hashable = None
    """If set, plain mode tells this fact only when the fact with that identity has just ended."""


def link_words(status: Status) -> str:
    """Return a sentence that says how the player is connected to the others."""
    kind = status.link.kind
    return LINK_WORDS["transit" if kind == "relay" and status.at_relays else kind]


def facts(status: Status) -> Iterator[Fact]:
    """Yield all that is true now and worth telling, the most pressing first."""
    snapshot = status.snapshot
    link = status.link
    if status.has_unsent_chat:
        text = "Your chat has not been sent yet. It goes once someone is in reach."
        yield Fact(text, tone="drawn", identity="unsent")
    else:
        yield Fact("Your chat has been sent.", tone="drawn", follows="unsent")
    if snapshot.ending:
        yield from _next_game(status)
        return
    if link.kind == "reconnecting":
        yield Fact(LINK_WORDS[link.kind], tone="warn", due_at=link.since + BLIP_SECONDS)
    elif link.kind != "offline":
        yield Fact(link_words(status), tone="drawn")
    if snapshot.stage == "knocking":
        yield Fact("Waiting for the host to answer.", due_at=link.since + BLIP_SECONDS)
        return
    yield from _restart(status)
    yield from _club(status)
    yield from _votes(status)
    yield from _take_backs(snapshot, are_open=True)
    yield from _absences(status)
    yield from _take_backs(snapshot, are_open=False)
    yield from _waiting_room(status) if snapshot.stage == "waiting" else _own_seat(status)
    for guest in status.evening.unseated:
        # On arriving at a free seat, everyone is without one for a moment.
        if snapshot.stage == "playing" or all(snapshot.seats):
            yield Fact(f"{guest.name} is here without a seat.", tone="drawn")
    for hints in snapshot.hints:
        if hints.in_this_hand and hints.seat != snapshot.me:
            text = f"{snapshot.names[hints.seat]} took a hint."
            yield Fact(text, tone="drawn", identity=("hint", hints.seat, hints.count))


def _next_game(status: Status) -> Iterator[Fact]:
    evening = status.evening
    if not status.may_rematch:
        return
    asking = [guest.name for guest in evening.others if guest.ready and guest.seated]
    if evening.next_is_open:
        text = f"{evening.host or 'The host'} has opened the next game."
        yield Fact(text, command="rematch", purpose="join it", tone="warn")
    elif evening.ready and not evening.hosting:
        yield Fact(f"Waiting for {evening.host or 'a new host'} to start the rematch.", tone="warn")
    elif asking:
        yield Fact(f"{listed(asking)} would like a rematch.", tone="warn")
    waiting = [guest.name for guest in evening.unseated if guest.wants_seat]
    staying = [guest for guest in evening.others if guest.seated and guest.wants_seat]
    seats_left = len(status.snapshot.seats) - len(staying) - 1  # The host has one.
    if evening.hosting and waiting and seats_left <= 0:
        text = f"{listed(waiting)} would like a seat."
        yield Fact(text, command="rotate", purpose="take turns", tone="warn")
    if evening.may_keep:
        yield Fact(
            "A table that you keep needs no invite again.",
            command="keep",
            purpose="keep it",
            plain_advice="Type keep NAME to keep it.",
        )


def _restart(status: Status) -> Iterator[Fact]:
    snapshot = status.snapshot
    if snapshot.awaiting_logs:
        text = "Checking your saved game against the others' first."
        due_at = status.link.since + BLIP_SECONDS
        if snapshot.awaiting_logs_until < math.inf:
            text += (
                f" This takes {countdown_words(snapshot.awaiting_logs_until - status.now)} at most."
            )
        yield Fact(text, tone="warn", identity="restart", due_at=due_at)


def _take_backs(snapshot: Snapshot, *, are_open: bool) -> Iterator[Fact]:
    for request in snapshot.take_backs:
        if request.is_open != are_open:
            continue
        text = take_back_words(snapshot, request)
        fact = Fact(text, tone="warn" if request.is_open else "", identity=(request.subject, text))
        if request.is_open and snapshot.me in request.undecided:
            advice = "Type agree to allow it, or wait to refuse."
            fact = fact._replace(command="vote", purpose="answer", plain_advice=advice)
        yield fact


def take_back_words(snapshot: Snapshot, request: TakeBackRequest) -> str:
    """Say how a request to take back a move stands: open, withdrawn, refused or held up."""
    assert snapshot.terms is not None
    names = snapshot.names
    move = move_noun(snapshot.terms.rules, request.action)
    asker = "You" if request.seat == snapshot.me else names[request.seat]
    if request.seat in request.refusers:
        return f"{asker} let {move} stand after all."
    if request.refusers:
        refusers = ["You" if seat == snapshot.me else names[seat] for seat in request.refusers]
        return f"{listed(refusers)} refused the take-back, so {move} stands."
    if request.absent:
        absent = listed([names[seat] for seat in request.absent])
        return f"With {absent} away, {move} cannot be taken back."
    asked = f"{asker} asked to take back {move}."
    if snapshot.me in request.undecided or not request.undecided:
        return asked
    return f"{asked} Waiting for {listed([names[seat] for seat in request.undecided])}."


def why_no_vote(status: Status) -> str:
    """Say why the player can call no vote now, and how long is left until they can."""
    snapshot = status.snapshot
    if status.rated:
        table = status.refereed_table_words
        return f"There are no votes at {table}. The referee deals with an absence."
    if not status.playing:
        return "There is nothing to vote on."
    times = {wait.seat: wait.vote_at for wait in snapshot.waits if wait.vote_at is not None}
    if times:
        seat = min(times, key=times.__getitem__)
        left = countdown_words(times[seat] - status.now)
        return f"You may call a vote on {snapshot.names[seat]} in {left}."
    if snapshot.waits:
        return "You cannot call a vote while your own connection is down."
    return "There is nothing to vote on: the table is waiting for nobody else."


def _club(status: Status) -> Iterator[Fact]:
    if summons := status.summons:
        left = countdown_words(summons.until - status.now)
        if summons.is_mine:
            text = f"Move within {left}, or you forfeit the game."
        else:
            text = f"The referee has called {listed(summons.names)}, who has {left} to move."
        yield Fact(text, tone="warn", identity=("summons", summons.names))
    if status.event and status.event.title:
        yield Fact(f"{event_words(status.event)}.", tone="drawn", identity="event")


def event_words(event: EventStatus) -> str:
    """Return the event's round and its time limit: `Tuesday: Round 2 of 5, 12:30 left`."""
    if event.seconds_left is None:
        return event.title
    left = f"{countdown_words(event.seconds_left)} left" if event.seconds_left else "last hand"
    return f"{event.title}, {left}"


def _waiting_room(status: Status) -> Iterator[Fact]:
    snapshot = status.snapshot
    if status.evening.regular_name:
        for line in (status.evening.attendance, *status.evening.brief_tally):
            yield Fact(line, tone="drawn")
    if not status.seated and snapshot.wants_seat:
        yield Fact("Every seat is taken, so you watch. You get the first that falls empty.")
    if status.consent_due:
        text = "Everyone will see your cards at this table."
        yield Fact(text, command="accept", purpose="agree", tone="warn")
    if empty_seats := snapshot.seats.count(None):
        advice = "Type help for more."
        if status.arranges_seats:
            advice = "Type bots to fill the empty seats, or help for more."
        yield Fact(
            f"Waiting for {counted(empty_seats, 'more player')}.",
            command="start",
            purpose="start now, with bots",
            plain_advice=advice,
            identity="empty seats",
        )
    elif unwilling := [snapshot.names[seat] for seat in snapshot.unwilling]:
        yield Fact(f"Waiting for {listed(unwilling)} to agree to open hands.")
    elif status.arranges_seats:
        yield Fact("The table is full.", command="start", purpose="begin")
    else:
        yield Fact(f"Waiting for {snapshot.names[snapshot.host or 0]} to start the game.")


def _own_seat(status: Status) -> Iterator[Fact]:
    snapshot = status.snapshot
    if status.leaving:
        yield Fact("You are leaving. pitchnet stays for this hand.")
        return
    for seat in snapshot.handing_over:
        if seat != snapshot.me and seat not in status.absences:
            name = snapshot.names[seat]
            yield Fact(f"{name} is leaving for good. A bot finishes this hand and takes the seat.")
    if snapshot.resigning:
        yield Fact("You resign at your next turn.")
    if status.others_are_out:
        yield Fact("Everyone else is out.", command="rest", purpose="play out your cards")
    if not status.seated:
        yield _watching(status)
        return
    if snapshot.giving_up_seat:
        text = "A bot takes your seat when this hand is over."
        yield Fact(text, command="back", purpose="keep it")
    if status.autoplay:
        yield Fact("A bot is playing for you.", command="autoplay", purpose="take over")


def _watching(status: Status) -> Fact:
    """Tell a player who has no seat whether, and how, they will get one."""
    snapshot = status.snapshot
    if snapshot.owed_seat is not None:
        if snapshot.wants_seat:
            return Fact("Your seat is yours from the next hand.")
        return Fact("A bot holds your seat.", command="back", purpose="have it again")
    if snapshot.may_sit:
        if snapshot.sitting_down:
            return Fact("You get a bot's seat when this hand is over.")
        return Fact("You are watching.", command="sit", purpose="take a bot's seat")
    if snapshot.wants_seat and status.absences:
        return Fact("You are watching. The players may vote you into a seat.")
    if status.may_rematch and status.evening.wants_seat:
        return Fact("You are watching. You are in line for a seat in the next game.")
    return Fact("You are watching.")


def _absences(status: Status) -> Iterator[Fact]:
    snapshot = status.snapshot
    absences = status.absences
    for number, seat in enumerate(snapshot.seats):
        if not seat or seat.kind == "bot":
            continue
        if number in absences:
            yield _absence(status, number, seat)
        else:
            yield Fact(f"{seat.name} is back.", tone="drawn", follows=("away", seat.key))
    for wait in snapshot.waits:
        text = f"The table is waiting for {snapshot.names[wait.seat]}."
        due_at = wait.since + PATIENCE_SECONDS
        yield Fact(text, tone="drawn", identity=(text, wait.since), due_at=due_at)


def _absence(status: Status, number: int, seat: SeatInfo) -> Fact:
    """Say why the person in this seat is not playing, and when a vote on them may be called."""
    snapshot = status.snapshot
    if number in snapshot.orphans:
        is_me = seat.key == snapshot.own_key
        who = "You are back without your" if is_me else f"{seat.name} is back without their"
        text = f"{who} saved game. A vote for a bot voids the hand and gives the seat back."
        fact = Fact(text, identity=("orphan", seat.key))
    elif number in snapshot.leaving:
        fact = Fact(f"{seat.name} has left for good.", identity=("left", seat.key))
    else:
        due_at = status.now - status.absences[number] + BLIP_SECONDS
        fact = Fact(f"{seat.name} is away.", identity=("away", seat.key), due_at=due_at)

    if snapshot.stage == "waiting":  # Only the host keeps a seat here while away.
        text = f"The host, {seat.name}, is away. Unless they are soon back, another takes over."
        return fact._replace(text=text, tone="warn")
    wait = next((wait for wait in snapshot.waits if wait.seat == number), None)
    if wait is None:
        return fact._replace(tone="drawn")
    text = fact.text
    if wait.vote_at and wait.vote_at > status.now:
        text += f" You may call a vote in {countdown_words(wait.vote_at - status.now)}."
    return fact._replace(text=text, tone="warn")


def _votes(status: Status) -> Iterator[Fact]:
    snapshot = status.snapshot
    for proposal in snapshot.proposals:
        fact = Fact(proposal_words(snapshot, proposal), tone="warn")
        if snapshot.me in proposal.undecided:
            fact = fact._replace(
                command="vote", purpose="vote", plain_advice="Type agree, or wait."
            )
        yield fact
    if snapshot.proposals:
        yield Fact("The vote needs every other player.", tone="drawn", identity="voting")
    else:
        yield Fact("The vote is over.", tone="drawn", follows="voting")
    for wait in status.votable_waits:
        choices = "vote bot voids the hand and seats a bot, and vote end ends the game."
        yield Fact(
            f"You may go on waiting for {snapshot.names[wait.seat]}, or call a vote.",
            command="vote",
            purpose="do so",
            tone="warn",
            plain_advice=f"Type vote for the choices: {choices}",
        )
    if snapshot.waits and status.absences:
        for player in snapshot.newcomers:
            name = clean_name(player.name)
            yield Fact(f"{name} offers to take a seat: vote seat {name}.", tone="drawn")


def motion_words(snapshot: Snapshot, motion: Motion) -> str:
    """Return what a motion would do, as the end of "Ben voted to ..."."""
    name = snapshot.names[motion.against]
    if motion.end:
        return f"end the game against {name}"
    taker = f"newcomer {clean_name(motion.newcomer.name)}" if motion.newcomer else "a bot"
    return f"void the hand and give {name}'s seat to {taker}"


def proposal_words(snapshot: Snapshot, proposal: Proposal) -> str:
    """Say who has voted for a motion and, if the player has, who has yet to vote."""
    what = motion_words(snapshot, proposal.motion)
    names = snapshot.names
    if snapshot.me not in proposal.backers:
        return f"{listed([names[seat] for seat in proposal.backers])} voted to {what}."
    if undecided := listed([names[seat] for seat in proposal.undecided]):
        return f"You voted to {what}. Waiting for {undecided}."
    return f"You voted to {what}."


def duration_words(seconds: float) -> str:
    """Format a duration as `12:30`, rounding down, or from 100 minutes as whole hours."""
    minutes, rest = divmod(max(0, int(seconds)), 60)
    return f"{minutes}:{rest:02}" if minutes < 100 else f"{minutes // 60} h"


def countdown_words(seconds: float) -> str:
    """Format the time that is left as `12:30`, rounding up so that 0:00 means none."""
    return duration_words(math.ceil(seconds))
