"""What goes on around the game: seats, absences, votes, chat and the link."""

from collections.abc import Hashable, Iterator
from math import inf
from typing import Final

from pitchnet.rules import rules_title
from pitchnet.rules.explain import origin, summary
from pitchnet.table import Motion, SeatInfo, Snapshot, Terms
from pitchnet.wording.text import clean_name, listed
from pitchnet_client.session import Session
from pitchnet_client.session.situation import hostless_words, is_hosting

LINKS: Final = {
    "offline": "You are playing offline.",
    "relay": "Connected through the lobby.",
    "direct": "Connected directly.",
    "reconnecting": "The connection is down. Reconnecting; nothing is lost.",
}
_BLIP_SECONDS: Final = 2.0
"""A shorter absence is not worth a line."""
_PATIENCE_SECONDS: Final = 15.0


def terms_lines(terms: Terms) -> list[str]:
    rules = terms.rules
    facts = [
        "This game is rated." * terms.rated,
        "All hands will be open." * terms.open_hands,
        f"Each move has {terms.turn_seconds} seconds." * bool(terms.turn_seconds),
        "Spectators may watch." * terms.spectators,
    ]
    lines = [f"{rules_title(rules)} ({origin(rules)}): {summary(rules)}. Type rules for more."]
    return [*lines, " ".join(filter(None, facts))] if any(facts) else lines


def seat_lines(snapshot: Snapshot, now: float) -> list[str]:
    assert snapshot.terms is not None
    rules, lines = snapshot.terms.rules, []
    for number, seat in enumerate(snapshot.seats):
        side = rules.clockwise_from(number)[rules.sides :: rules.sides]
        tags = [
            "you" * (number == snapshot.me),
            "bot" * bool(seat and seat.kind != "human"),
            "host" * (number == snapshot.host and not snapshot.practice),
            *(f"partner of seat {other + 1}" for other in side),
            "has yet to accept open hands" * (number in snapshot.unwilling),
        ]
        if seat and seat.away_since is not None:
            tags.append(f"away for {now - seat.away_since:.0f} seconds")
        noted = f" ({', '.join(filter(None, tags))})" * any(tags)
        lines.append(f"Seat {number + 1}: {seat.name if seat else 'empty'}{noted}")
    return lines + [f"Watching: {snapshot.watchers}."] * bool(snapshot.watchers)


def motion_words(snapshot: Snapshot, motion: Motion) -> str:
    name = snapshot.names[motion.against]
    if motion.end:
        return f"end the game against {name}"
    taker = clean_name(motion.newcomer.name) if motion.newcomer else "a bot"
    return f"void the hand and give {name}'s seat to {taker}"


class Company:
    def __init__(self, session: Session) -> None:
        self.muted: set[bytes] = set()
        self.all_muted = False
        self.next_news_at = inf
        """When there will be news though nothing changes, by the session's clock."""
        self._session = session
        self._standing: dict[Hashable, str] = {}
        self._seats: tuple[SeatInfo | None, ...] = ()
        self._notices = self._chat = 0
        self._link = "offline"

    def news(self) -> list[str]:
        session, snapshot = self._session, self._session.snapshot
        self.next_news_at = inf
        notices, self._notices = session.notices[self._notices :], len(session.notices)
        lines = [f"Warning: {notice.text}" if notice.warning else notice.text for notice in notices]
        lines += self._link_news(snapshot)
        before, standing = self._standing, list(self._states(snapshot))
        self._standing = {key: over for key, _, over in standing}
        lines += [over for key, over in before.items() if over and key not in self._standing]
        lines += self._seat_news(snapshot)
        lines += [begun for key, begun, _ in standing if key not in before]
        return lines + self._chat_news(snapshot)

    def _is_past(self, moment: float) -> bool:
        if moment <= self._session.now():
            return True
        self.next_news_at = min(self.next_news_at, moment)
        return False

    def _link_news(self, snapshot: Snapshot) -> list[str]:
        kind, since = self._session.link
        if kind == self._link or snapshot.ending:
            return []
        if kind == "reconnecting" and not self._is_past(since + _BLIP_SECONDS):
            return []
        self._link = kind
        return [LINKS[kind]]

    def _seat_news(self, snapshot: Snapshot) -> list[str]:
        before, self._seats = self._seats, snapshot.seats
        if snapshot.terms and not before and not snapshot.practice:
            return [*terms_lines(snapshot.terms), *seat_lines(snapshot, self._session.now())]
        lines = []
        for number, (old, new) in enumerate(zip(before, snapshot.seats, strict=False), start=1):
            if new and not (old and (old.name, old.kind) == (new.name, new.kind)):
                who = "You" if number - 1 == snapshot.me else new.name
                lines.append(f"{who}{' (bot)' * (new.kind != 'human')} took seat {number}.")
            elif old and not new:
                lines.append(f"{old.name} left seat {number}.")
        return lines

    def _chat_news(self, snapshot: Snapshot) -> list[str]:
        new = [line for line in snapshot.chat if line.number >= self._chat]
        self._chat = new[-1].number + 1 if new else self._chat
        return [
            f"[chat] {line.name}: {line.text}"
            for line in new
            if line.key == self._session.key or not (self.all_muted or line.key in self.muted)
        ]

    def _states(self, snapshot: Snapshot) -> Iterator[tuple[Hashable, str, str]]:
        """All that holds now: a key, what to say when it begins, and what when it is over."""
        me, names = snapshot.me, snapshot.names
        if snapshot.stage == "knocking":
            if self._is_past(self._session.link.since + _BLIP_SECONDS):
                yield "knocking", "Waiting for the host to answer.", ""
            return
        if snapshot.ending:
            for seat in set(snapshot.rematch) - {me}:
                yield ("rematch", seat), f"{names[seat]} would like a rematch.", ""
            return
        if snapshot.stage == "waiting":
            yield "waiting", _waiting_words(snapshot), ""
        if me in snapshot.unwilling:
            yield "consent", "This table plays with all hands open. Type accept, or quit.", ""
        if snapshot.stage == "playing" and me is None:
            yield "watching", "You are watching.", ""
        if snapshot.owed_seat is not None:
            yield "owed", "A bot holds your seat. Type back to have it again.", ""
        yield from self._absences(snapshot)
        yield from self._votes(snapshot)

    def _absences(self, snapshot: Snapshot) -> Iterator[tuple[Hashable, str, str]]:
        for number, seat in enumerate(snapshot.seats):
            if not seat or seat.kind == "bot":
                continue
            away = ("away", seat.key)
            if seat.away_since is not None and self._is_past(seat.away_since + _BLIP_SECONDS):
                hostless = hostless_words(snapshot) * (number == snapshot.host)
                yield away, hostless or f"{seat.name} is away.", ""
            elif away in self._standing:
                yield ("back", seat.key), f"{seat.name} is back.", ""
        for wait in snapshot.waits:
            if self._is_past(wait.since + _PATIENCE_SECONDS):
                name = snapshot.names[wait.seat]
                yield ("wait", wait.seat, wait.since), f"The table is waiting for {name}.", ""

    def _votes(self, snapshot: Snapshot) -> Iterator[tuple[Hashable, str, str]]:
        names = snapshot.names
        for wait in snapshot.waits:
            if wait.vote_at is not None and self._is_past(wait.vote_at):
                offer = (
                    f"You may go on waiting for {names[wait.seat]}, or call a vote: vote bot voids "
                    "the hand and seats a bot, and vote end ends the game against that side."
                )
                yield ("vote", wait.seat, wait.since), offer, ""
        for player in snapshot.newcomers if snapshot.waits else ():
            name = clean_name(player.name)
            yield player.key, f"{name} offers to take a seat: vote seat {name}.", ""
        for proposal in snapshot.proposals:
            backers = listed([names[seat] for seat in proposal.backers])
            answer = " Type agree, or wait." * (snapshot.me in proposal.undecided)
            told = f"Vote by {backers}: {motion_words(snapshot, proposal.motion)}.{answer}"
            yield (proposal.round, proposal.motion, proposal.backers), told, ""
        if snapshot.proposals:
            yield "voting", "The vote needs every other player.", "The vote is over."


def _waiting_words(snapshot: Snapshot) -> str:
    if is_hosting(snapshot):
        return "Waiting for players. Type bots to fill the empty seats, or help for more."
    return "Waiting for the game to start. Type help for what you can do."
