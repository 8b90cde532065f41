"""Where the player stands at a table. Plain mode and the screens must agree on all of this."""

from pitchnet.table import Motion, Snapshot, Turn, Wait
from pitchnet_client.session.session import Session


def is_hosting(snapshot: Snapshot) -> bool:
    return snapshot.me is not None and snapshot.me == snapshot.host


def hostless_words(snapshot: Snapshot) -> str:
    """Nobody can take over a waiting room, and its host may have left for good."""
    waiting = snapshot.stage == "waiting" and snapshot.host is not None
    host = snapshot.seats[snapshot.host or 0] if waiting else None
    if host is None or host.away_since is None:
        return ""
    return f"The host, {host.name}, is away. This game cannot start unless they come back."


def has_company(snapshot: Snapshot) -> bool:
    """The player has a seat among other people, and so may chat."""
    return snapshot.me is not None and not snapshot.practice


def choice_due(session: Session) -> Turn | None:
    """The player's turn, unless the session will take it."""
    turn = session.snapshot.turn
    return turn if turn and turn.view.forced is None and not session.autoplay else None


def votable(snapshot: Snapshot, now: float) -> list[Wait]:
    """The seats that the player may call a vote on."""
    return [wait for wait in snapshot.waits if wait.vote_at is not None and now >= wait.vote_at]


def unanswered_motions(snapshot: Snapshot) -> list[Motion]:
    return [proposal.motion for proposal in snapshot.proposals if snapshot.me in proposal.undecided]
