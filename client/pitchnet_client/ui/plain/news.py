"""Plain mode's news of all that goes on round the game: facts, seats, notices and chat.

Each thing is told once. The game's own moves are told by `commentary.py`.
"""

from collections.abc import Hashable
from math import inf

from pitchnet.rules import rules_title
from pitchnet.rules.explain import preset_and_changes, summary
from pitchnet.table.peer.snapshot import SeatInfo
from pitchnet_client.ui.controls.facts import LINK_WORDS, Fact, facts
from pitchnet_client.ui.controls.status import Status, notice_words
from pitchnet_client.ui.plain.enquiries import chat_lines, seat_lines


class GameNews:
    """Turns the statuses of one game into lines, and remembers what it has already told."""

    def __init__(self, next_chat_number: int = 0) -> None:
        """Start with nothing told but the chat before this line, since the chat outlasts a game."""
        self.next_chat_number = next_chat_number
        """The number of the first line of chat that has not been told."""
        self.due_at = inf
        """When there will be news though nothing changes, by the session's clock."""
        self._facts_told: set[Hashable] = set()
        self._seats_told: tuple[SeatInfo | None, ...] = ()
        self._tally_told: tuple[str, ...] = ()
        self._notices_told = 0

    def should_ring(self, status: Status) -> bool:
        """Return whether any of the next `lines` is worth the bell."""
        return any(notice.ring for notice in status.notices[self._notices_told :])

    def lines(self, status: Status) -> list[str]:
        """Return the news since the last call. Print it before the commentary on the game."""
        lines = [notice_words(notice) for notice in status.notices[self._notices_told :]]
        lines += self._seat_news(status)
        if not status.snapshot.ending:
            lines += self._fact_news(status)
        lines += chat_lines(status, self.next_chat_number)
        self._notices_told = len(status.notices)
        self._seats_told = status.snapshot.seats
        self.next_chat_number = max((line.number + 1 for line in status.all_chat), default=0)
        return lines

    def closing_lines(self, status: Status) -> list[str]:
        """Return the news that must follow the game's result: the tally, and any new facts."""
        if not status.snapshot.ending:
            return []
        tally = status.evening.brief_tally
        new_tally = [line for line in tally if line not in self._tally_told]
        self._tally_told = tally
        return new_tally + self._fact_news(status)

    def _fact_news(self, status: Status) -> list[str]:
        all_facts = list(facts(status))
        times = [fact.due_at for fact in all_facts]
        times += [wait.vote_at for wait in status.snapshot.waits if wait.vote_at]
        self.due_at = min((time for time in times if time > status.now), default=inf)

        due = {fact.identity or fact.text: fact for fact in all_facts if fact.due_at <= status.now}
        told_before = self._facts_told
        self._facts_told = set(due)
        if status.link.kind == "reconnecting" and LINK_WORDS["reconnecting"] not in due:
            # After a blip, the same link is no news.
            self._facts_told |= told_before & set(LINK_WORDS.values())
        lines = []
        for identity, fact in due.items():
            is_timely = fact.follows is None or fact.follows in told_before
            if identity not in told_before and is_timely:
                lines.append(_sentence(fact))
        return lines

    def _seat_news(self, status: Status) -> list[str]:
        """Introduce a table with other people when it is first seen, and later tell who moved."""
        snapshot = status.snapshot
        if snapshot.terms and not self._seats_told and not snapshot.practice:
            rules = snapshot.terms.rules
            title = f"{rules_title(rules)} ({preset_and_changes(rules)}): {summary(rules)}."
            return [f"{title} Type rules for more.", status.terms_words, *seat_lines(status)]
        lines = []
        for number, (old, new) in enumerate(zip(self._seats_told, snapshot.seats, strict=False)):
            if old and new and snapshot.game and _is_renamed(old, new):
                lines.append(f"{old.name} is now shown as {new.name}.")
            elif new and not (old and (old.name, old.kind) == (new.name, new.kind)):
                who = "You" if number == snapshot.me else new.name
                tag = "" if new.kind == "human" else " (bot)"
                lines.append(f"{who}{tag} took seat {number + 1}.")
            elif old and not new:
                lines.append(f"{old.name} left seat {number + 1}.")
        return lines


def _is_renamed(old: SeatInfo, new: SeatInfo) -> bool:
    is_same_person = old.key == new.key and old.kind == new.kind != "bot"
    return is_same_person and old.name != new.name


def _sentence(fact: Fact) -> str:
    offer = f"Type {fact.command} to {fact.purpose}." if fact.command else ""
    return f"{fact.text} {fact.plain_advice or offer}".rstrip()
