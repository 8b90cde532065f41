"""Sentences on the state of the table: whom it awaits, who is away, votes and terms."""

import math
from typing import Final

from pitchnet.table import Motion, Snapshot, Terms
from pitchnet.table.votes import Proposal
from pitchnet.wording.text import clean_name, listed
from pitchnet_client.screens.spans import Line
from pitchnet_client.session import Session
from pitchnet_client.session.situation import votable

_TO_DO: Final = {"bid": "bid", "trump": "name trump", "discard": "discard", "play": "play"}
SLOW_SECONDS: Final = 2.0
"""A step of the deal is not worth naming anyone for until it has taken this long."""


def clock(seconds: float) -> str:
    minutes, rest = divmod(max(0, int(seconds)), 60)
    return f"{minutes}:{rest:02}" if minutes < 100 else f"{minutes // 60} h"


def countdown(seconds: float) -> str:
    return clock(math.ceil(seconds))


def link_words(session: Session) -> Line:
    if session.link.kind == "reconnecting":
        return [("warn", f"reconnecting {clock(session.now() - session.link.since)}")]
    kind, watchers = session.link.kind, session.snapshot.watchers
    if watchers:
        return [("dim", f"{kind}, {watchers} watching")]
    return [("dim", kind if kind == "offline" else f"{kind} link")]


def seat_tags(snapshot: Snapshot) -> dict[int, str]:
    return {n: "bot" for n, seat in enumerate(snapshot.seats) if seat and seat.kind != "human"}


def absences(snapshot: Snapshot, now: float) -> dict[int, str]:
    return {
        number: f"away {clock(now - seat.away_since)}"
        for number, seat in enumerate(snapshot.seats)
        if seat and seat.away_since is not None and not snapshot.ending
    }


def awaiting(snapshot: Snapshot, now: float) -> str:
    """What the table is doing while it is not the player's turn."""
    hand, stage = snapshot.hand, snapshot.deal_stage
    if hand and stage == "act":
        doing = "lead" if hand.phase == "play" and not hand.trick else _TO_DO[hand.phase]
        return f"Waiting for {snapshot.names[hand.turn]} to {doing}."
    if snapshot.challenged:
        doing = "The deal was challenged. Checking it"
    elif stage in ("reveal", "audit"):
        doing = "Verifying the hand"
    else:
        doing = "Dealing" if stage == "share" else "Shuffling"
    slow = [snapshot.names[w.seat] for w in snapshot.waits if now - w.since >= SLOW_SECONDS]
    return f"{doing}: waiting for {listed(slow)}." if slow else f"{doing}…"


def motion_words(snapshot: Snapshot, motion: Motion) -> str:
    name = snapshot.names[motion.against]
    if motion.end:
        return f"end the game as a loss for {name}"
    heir = f"newcomer {clean_name(motion.newcomer.name)}" if motion.newcomer else "a bot"
    return f"void the hand and seat {heir} for {name}"


def proposal_words(snapshot: Snapshot, proposal: Proposal) -> str:
    what = motion_words(snapshot, proposal.motion)
    if snapshot.me in proposal.backers:
        undecided = listed([snapshot.names[seat] for seat in proposal.undecided])
        return f"You voted to {what}." + f" Waiting for {undecided}." * bool(undecided)
    backers = listed([snapshot.names[seat] for seat in proposal.backers])
    return f"{backers} voted to {what}."


def trouble(session: Session) -> str:
    """What keeps the game from going on, and what the player can do about it."""
    snapshot, now = session.snapshot, session.now()
    if snapshot.ending:
        return ""
    if session.link.kind == "reconnecting":
        return "The connection is down. pitchnet keeps trying, and no move is lost."
    if snapshot.proposals:
        proposal = snapshot.proposals[0]
        ask = " Press v to vote." * (snapshot.me in proposal.undecided)
        return proposal_words(snapshot, proposal) + ask
    away = absences(snapshot, now)
    for wait in votable(snapshot, now):
        state = "is away" if wait.seat in away else "has not moved"
        return f"{snapshot.names[wait.seat]} {state}. Keep waiting, or press v to call a vote."
    for wait in snapshot.waits:
        if wait.seat in away:
            vote = (
                f" You may call a vote in {countdown(wait.vote_at - now)}." if wait.vote_at else ""
            )
            return f"{snapshot.names[wait.seat]} is away, and the table waits.{vote}"
    return ""


def intention(session: Session) -> str:
    """What the player has asked for, and is still to come."""
    snapshot = session.snapshot
    if snapshot.resigning:
        return "You will resign at your next turn."
    if snapshot.giving_up_seat:
        return "A bot takes your seat after this hand. Esc has the way to keep it."
    if snapshot.me is not None:
        return "A bot is playing for you. Press f to take over." * session.autoplay
    if snapshot.owed_seat is None:
        return "You are watching." + " The players may vote you into a seat." * snapshot.wants_seat
    if snapshot.wants_seat:
        return "You get your seat back after this hand."
    return "A bot has your seat. Esc has the way to ask for it back."


def terms_words(terms: Terms) -> list[str]:
    timer = f"A bot moves for you after {terms.turn_seconds} seconds."
    friendly = f"Not rated. After {terms.grace_seconds} seconds away, the others may vote."
    return [
        *["Open hands: everyone sees every card."] * terms.open_hands,
        "Rated: no hints, and staying away forfeits." if terms.rated else friendly,
        timer if terms.turn_seconds else "No turn timer.",
        "Spectators may watch." if terms.spectators else "No spectators.",
    ]
