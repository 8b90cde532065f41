"""The table's menu, and the questions behind it: votes, mute, resigning and leaving."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from pitchnet.identity import fingerprint
from pitchnet.table import Motion, Table
from pitchnet_client.screens.boxes import Ask, Notice
from pitchnet_client.screens.shell import Screen
from pitchnet_client.screens.spans import Text, padded
from pitchnet_client.screens.table import status
from pitchnet_client.screens.table.pages import PAGE_WIDTH
from pitchnet_client.screens.table.talk import Talk
from pitchnet_client.session import Session
from pitchnet_client.session.situation import unanswered_motions, votable

if TYPE_CHECKING:
    from pitchnet_client.screens.table.game import GameScreen

Item: TypeAlias = tuple[Text, Callable[[], object]]


def offer(screen: Screen[bool], heading: str, question: Text, items: Sequence[Item]) -> None:
    screen.open(Ask(heading, question, items), lambda action: action and action())


def open_menu(game: "GameScreen") -> None:
    session = game.session
    snapshot = session.snapshot
    playing = snapshot.me is not None and not snapshot.ending
    friendly = not (snapshot.practice or (snapshot.terms and snapshot.terms.rated))
    owed = snapshot.owed_seat is not None and not (snapshot.wants_seat or snapshot.ending)

    def keyed(label: str, key: str) -> Item:
        return [f"{label:<40}", ("key", key)], partial(game.command, key)

    def doing(label: str, call: Callable[[Table], object]) -> Item:
        return label, partial(game.do, call)

    def sure(label: str, question: str, action: Callable[[], object]) -> Item:
        answers: list[Item] = [("No, go back", lambda: None), (f"Yes: {label.lower()}", action)]
        return f"{label}…", partial(offer, game, label, question, answers)

    def abandon() -> None:
        session.abandon()
        game.finish(False)

    resign = "Your side loses the game, at your next turn. This cannot be taken back."
    for_good = "The game is saved as unfinished, and you can never come back to it."
    for_good += " The others will have to vote on your seat." * friendly
    for_good += " You will forfeit it." * bool(snapshot.terms and snapshot.terms.rated)
    may_give_up = playing and friendly and not snapshot.giving_up_seat
    items: list[tuple[object, Item]] = [
        (True, ("Back to the table", lambda: None)),
        (votable(snapshot, session.now()) or snapshot.proposals, keyed("Vote", "v")),
        (True, keyed("Keys and rules", "?")),
        (True, keyed("Score sheet", "s")),
        (playing, keyed("Stop playing for me" if session.autoplay else "Play for me", "f")),
        (snapshot.can_undo, keyed("Undo", "u")),
        (
            playing and snapshot.practice,
            keyed("Hide the hands" if game.peeking else "Open hands", "o"),
        ),
        (
            not snapshot.practice,
            ("Players and mute", partial(open_players, game, session, game.talk)),
        ),
        (snapshot.chat, ("All the chat", partial(_open_chat, game))),
        (session.notices, ("Notices", partial(_open_notices, game))),
        (may_give_up, doing("Give my seat to a bot after this hand", Table.give_up_seat)),
        (playing and snapshot.giving_up_seat, doing("Keep my seat", Table.ask_for_seat)),
        (owed, doing("Ask for my seat back", Table.ask_for_seat)),
        (
            playing and not snapshot.resigning,
            sure("Resign", resign, partial(game.do, Table.resign)),
        ),
        (playing, sure("Abandon the game", for_good, abandon)),
        (
            True,
            ("Leave" + " (you can resume the game later)" * playing, partial(game.finish, False)),
        ),
    ]
    invite = f"Invite: {session.invite}" if session.invite else ""
    offer(game, "Menu", invite, [item for wanted, item in items if wanted])


def _open_chat(game: "GameScreen") -> None:
    page = Notice("Chat", game.talk.paragraphs(), PAGE_WIDTH, indent=2, at_end=True)
    game.open(page)


def _open_notices(game: "GameScreen") -> None:
    notices = [notice_words(text, warning) for text, warning, _ in game.session.notices]
    game.open(Notice("Notices", notices, PAGE_WIDTH, indent=2, at_end=True))


def notice_words(text: str, warning: bool) -> Text:
    return [("warn", f"Warning: {text}")] if warning else text


def open_players(screen: Screen[bool], session: Session, talk: Talk) -> None:
    def toggle(key: bytes) -> None:
        talk.muted ^= {key} - {session.key}
        open_players(screen, session, talk)

    items: list[Item] = []
    for seat in session.snapshot.seats:
        if seat and seat.kind != "bot":
            state = "you" if seat.key == session.key else "muted" * (seat.key in talk.muted)
            row = [*padded(seat.name, 24), ("dim", fingerprint(seat.key)), ("warn", f"  {state}")]
            items.append((row, partial(toggle, seat.key)))
    question = "Enter mutes a player or hears them again. The fingerprint beside each name "
    offer(screen, "Players", question + "is theirs alone: compare it to be sure who it is.", items)


def open_vote(game: "GameScreen") -> None:
    snapshot = game.session.snapshot
    motions = unanswered_motions(snapshot)
    for wait in votable(snapshot, game.session.now()):
        motions += [Motion(wait.seat, newcomer=newcomer) for newcomer in snapshot.newcomers[:4]]
        motions += [Motion(wait.seat), Motion(wait.seat, end=True)]
    if not motions:
        game.tell("There is nothing to vote on.")
        return

    def vote(motion: Motion | None) -> None:
        if motion or unanswered_motions(game.session.snapshot):
            game.do(lambda table: table.vote(motion))

    items: list[Item] = [("Keep waiting", partial(vote, None))]
    for motion in dict.fromkeys(motions):
        words = status.motion_words(snapshot, motion)
        items.append((words[0].upper() + words[1:], partial(vote, motion)))
    question = "A vote carries only if all the other people at the table agree."
    if snapshot.proposals:
        question = status.proposal_words(snapshot, snapshot.proposals[0])
    elif game.session.invite:
        question += f" A newcomer asks for the seat by joining {game.session.invite}"
    offer(game, "Vote", question, items)
