"""The one account of the table's state: all that is true now and worth a sentence.

The full screen shows the first fact that it does not draw in another way. Plain mode tells each
fact once, when it begins. To add a line to both, yield a `Fact` here.
"""

import math
from collections.abc import Hashable, Iterator
from typing import Final, Literal, NamedTuple

from pitchnet.table import Motion, Snapshot
from pitchnet.table.log.votes import Proposal
from pitchnet.table.peer.take_back import TakeBackRequest
from pitchnet.wording.narration import move_noun
from pitchnet.wording.text import clean_name, counted, listed
from pitchnet_client.ui.controls.event_table import EventStatus
from pitchnet_client.ui.controls.status import Status

BLIP_SECONDS: Final = 2.0
"""A shorter absence is not worth a line."""
PATIENCE_SECONDS: Final = 15.0
LINKS: Final = {
    "offline": "You are playing offline.",
    "lan": "Connected on this network.",
    "relay": "Connected through the lobby.",
    "transit": "Connected through a relay.",
    "direct": "Connected directly.",
    "reconnecting": "The connection is down. Reconnecting; nothing is lost.",
}


class Fact(NamedTuple):
    text: str
    command: str = ""
    purpose: str = ""
    """What the command is for here, as the end of "Press v to ..." or "Type vote to ..."."""
    tone: Literal["", "warn", "drawn"] = ""
    """`drawn` is for what the full screen shows without a sentence."""
    typed: str = ""
    """What plain mode says to type, where the command's name is not enough."""
    key: Hashable = None
    """What makes it the same fact when its text changes."""
    due: float = 0.0
    """Plain mode cannot take a line back, so it keeps the fact to itself until this time."""
    after: Hashable = None
    """It is news only if the fact with this key has just ended."""


def link_words(status: Status) -> str:
    kind = status.link.kind
    return LINKS["transit" if kind == "relay" and status.at_relays else kind]


def facts(status: Status) -> Iterator[Fact]:
    """The most pressing comes first."""
    snapshot, (link, since) = status.snapshot, status.link
    if status.has_unsent_chat:
        text = "Your chat has not been sent yet. It goes once someone is in reach."
        yield Fact(text, tone="drawn", key="unsent")
    else:
        yield Fact("Your chat has been sent.", tone="drawn", after="unsent")
    if snapshot.ending:
        yield from _next_game(status)
        return
    if link == "reconnecting":
        yield Fact(LINKS[link], tone="warn", due=since + BLIP_SECONDS)
    elif link != "offline":
        yield Fact(link_words(status), tone="drawn")
    if snapshot.stage == "knocking":
        yield Fact("Waiting for the host to answer.", due=since + BLIP_SECONDS)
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
            yield Fact(text, tone="drawn", key=("hint", hints.seat, hints.count))


def _next_game(status: Status) -> Iterator[Fact]:
    evening = status.evening
    if status.fixture or not evening.belongs:
        return
    if evening.next_is_open:
        text = f"{evening.host or 'The host'} has opened the next game."
        yield Fact(text, "rematch", "join it", "warn")
    elif evening.ready and not evening.hosting:
        yield Fact(f"Waiting for {evening.host or 'a new host'} to start the rematch.", tone="warn")
    elif asking := [guest.name for guest in evening.others if guest.ready and guest.seated]:
        yield Fact(f"{listed(asking)} would like a rematch.", tone="warn")
    waiting = [guest.name for guest in evening.unseated if guest.wants_seat]
    staying = 1 + sum(guest.seated and guest.wants_seat for guest in evening.others)
    if evening.hosting and waiting and staying >= len(status.snapshot.seats):
        yield Fact(f"{listed(waiting)} would like a seat.", "rotate", "take turns", "warn")
    if evening.may_keep:
        typed = "Type keep NAME to keep it."
        yield Fact("A table that you keep needs no invite again.", "keep", "keep it", typed=typed)


def _restart(status: Status) -> Iterator[Fact]:
    snapshot = status.snapshot
    if snapshot.awaiting_logs:
        text = "Checking your saved game against the others' first."
        due = status.link.since + BLIP_SECONDS
        if snapshot.awaiting_logs_until < math.inf:
            text += f" This takes {countdown(snapshot.awaiting_logs_until - status.now)} at most."
        yield Fact(text, tone="warn", key="restart", due=due)


def _take_backs(snapshot: Snapshot, *, are_open: bool) -> Iterator[Fact]:
    for request in (it for it in snapshot.take_backs if it.is_open == are_open):
        fact = Fact(take_back_words(snapshot, request), tone="warn" if request.is_open else "")
        if request.is_open and snapshot.me in request.undecided:
            typed = "Type agree to allow it, or wait to refuse."
            fact = fact._replace(command="vote", purpose="answer", typed=typed)
        yield fact._replace(key=(request.subject, fact.text))


def take_back_words(snapshot: Snapshot, request: TakeBackRequest) -> str:
    assert snapshot.terms is not None
    names, move = snapshot.names, move_noun(snapshot.terms.rules, request.action)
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
        return f"There are no votes at {status.refereed_table}. The referee deals with an absence."
    if not status.playing:
        return "There is nothing to vote on."
    times = {wait.seat: wait.vote_at for wait in snapshot.waits if wait.vote_at is not None}
    if times:
        seat = min(times, key=times.__getitem__)
        left = countdown(times[seat] - status.now)
        return f"You may call a vote on {snapshot.names[seat]} in {left}."
    if snapshot.waits:
        return "You cannot call a vote while your own connection is down."
    return "There is nothing to vote on: the table is waiting for nobody else."


def _club(status: Status) -> Iterator[Fact]:
    if summons := status.summons:
        left = countdown(summons.until - status.now)
        if summons.is_mine:
            text = f"Move within {left}, or you forfeit the game."
        else:
            text = f"The referee has called {listed(summons.names)}, who has {left} to move."
        yield Fact(text, tone="warn", key=("summons", summons.names))
    if status.event and status.event.title:
        yield Fact(f"{event_words(status.event)}.", tone="drawn", key="event")


def event_words(event: EventStatus) -> str:
    """`Tuesday: Round 2 of 5, 12:30 left`."""
    if event.seconds_left is None:
        return event.title
    left = f"{countdown(event.seconds_left)} left" if event.seconds_left else "last hand"
    return f"{event.title}, {left}"


def _waiting_room(status: Status) -> Iterator[Fact]:
    snapshot = status.snapshot
    if status.evening.regular:
        for line in (status.evening.arrivals, *status.evening.brief_tally):
            yield Fact(line, tone="drawn")
    if not status.seated and snapshot.wants_seat:
        yield Fact("Every seat is taken, so you watch. You get the first that falls empty.")
    if status.consent_due:
        yield Fact("Everyone will see your cards at this table.", "accept", "agree", "warn")
    if empty := snapshot.seats.count(None):
        text, typed = f"Waiting for {counted(empty, 'more player')}.", "Type help for more."
        if status.arranging:
            typed = "Type bots to fill the empty seats, or help for more."
        yield Fact(text, "start", "start now, with bots", typed=typed, key="empty seats")
    elif unwilling := [snapshot.names[seat] for seat in snapshot.unwilling]:
        yield Fact(f"Waiting for {listed(unwilling)} to agree to open hands.")
    elif status.arranging:
        yield Fact("The table is full.", "start", "begin")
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
    if status.alone:
        yield Fact("Everyone else is out.", "rest", "play out your cards")
    if status.seated:
        if snapshot.giving_up_seat:
            yield Fact("A bot takes your seat when this hand is over.", "back", "keep it")
        if status.autoplay:
            yield Fact("A bot is playing for you.", "autoplay", "take over")
    elif snapshot.owed_seat is None and snapshot.may_sit:
        if snapshot.sitting_down:
            yield Fact("You get a bot's seat when this hand is over.")
        else:
            yield Fact("You are watching.", "sit", "take a bot's seat")
    elif snapshot.owed_seat is None:
        may_be_voted_in = snapshot.wants_seat and status.absences
        offered = " The players may vote you into a seat." if may_be_voted_in else ""
        if status.may_rematch and status.evening.wants_seat and not offered:
            offered = " You are in line for a seat in the next game."
        yield Fact(f"You are watching.{offered}")
    elif snapshot.wants_seat:
        yield Fact("Your seat is yours from the next hand.")
    else:
        yield Fact("A bot holds your seat.", "back", "have it again")


def _absences(status: Status) -> Iterator[Fact]:
    snapshot, absences = status.snapshot, status.absences
    waits = {wait.seat: wait for wait in snapshot.waits}
    for number, seat in enumerate(snapshot.seats):
        if not seat or seat.kind == "bot":
            continue
        key, wait = ("away", seat.key), waits.get(number)
        if number not in absences:
            yield Fact(f"{seat.name} is back.", tone="drawn", after=key)
            continue
        text, due = f"{seat.name} is away.", status.now - absences[number] + BLIP_SECONDS
        if number in snapshot.orphans:
            is_me = seat.key == snapshot.own_key
            who = "You are back without your" if is_me else f"{seat.name} is back without their"
            text = f"{who} saved game. A vote for a bot voids the hand and gives the seat back."
            key, due = ("orphan", seat.key), 0.0
        elif number in snapshot.leaving:
            text, key, due = f"{seat.name} has left for good.", ("left", seat.key), 0.0
        if hostless := snapshot.stage == "waiting":
            text = f"The host, {seat.name}, is away. Unless they are soon back, another takes over."
        elif wait and wait.vote_at and wait.vote_at > status.now:
            text += f" You may call a vote in {countdown(wait.vote_at - status.now)}."
        yield Fact(text, tone="warn" if wait or hostless else "drawn", key=key, due=due)
    for wait in snapshot.waits:
        text = f"The table is waiting for {snapshot.names[wait.seat]}."
        yield Fact(text, tone="drawn", key=(text, wait.since), due=wait.since + PATIENCE_SECONDS)


def _votes(status: Status) -> Iterator[Fact]:
    snapshot = status.snapshot
    for proposal in snapshot.proposals:
        fact = Fact(proposal_words(snapshot, proposal), tone="warn")
        if snapshot.me in proposal.undecided:
            fact = fact._replace(command="vote", purpose="vote", typed="Type agree, or wait.")
        yield fact
    if snapshot.proposals:
        yield Fact("The vote needs every other player.", tone="drawn", key="voting")
    else:
        yield Fact("The vote is over.", tone="drawn", after="voting")
    for wait in status.votable:
        text = f"You may go on waiting for {snapshot.names[wait.seat]}, or call a vote."
        typed = "vote bot voids the hand and seats a bot, and vote end ends the game."
        yield Fact(text, "vote", "do so", "warn", f"Type vote for the choices: {typed}")
    for player in snapshot.newcomers if snapshot.waits and status.absences else ():
        name = clean_name(player.name)
        yield Fact(f"{name} offers to take a seat: vote seat {name}.", tone="drawn")


def motion_words(snapshot: Snapshot, motion: Motion) -> str:
    name = snapshot.names[motion.against]
    if motion.end:
        return f"end the game against {name}"
    taker = f"newcomer {clean_name(motion.newcomer.name)}" if motion.newcomer else "a bot"
    return f"void the hand and give {name}'s seat to {taker}"


def proposal_words(snapshot: Snapshot, proposal: Proposal) -> str:
    what, names = motion_words(snapshot, proposal.motion), snapshot.names
    if snapshot.me not in proposal.backers:
        return f"{listed([names[seat] for seat in proposal.backers])} voted to {what}."
    undecided = listed([names[seat] for seat in proposal.undecided])
    return (
        f"You voted to {what}. Waiting for {undecided}." if undecided else f"You voted to {what}."
    )


def clock(seconds: float) -> str:
    minutes, rest = divmod(max(0, int(seconds)), 60)
    return f"{minutes}:{rest:02}" if minutes < 100 else f"{minutes // 60} h"


def countdown(seconds: float) -> str:
    return clock(math.ceil(seconds))
