"""What goes on around the game, each thing told once: facts, seats, notices and chat."""

from collections.abc import Hashable
from math import inf

from pitchnet.rules import rules_title
from pitchnet.rules.explain import origin, summary
from pitchnet.table.peer.snapshot import SeatInfo
from pitchnet_client.ui.controls.facts import LINKS, Fact, facts
from pitchnet_client.ui.controls.status import Status, notice_words
from pitchnet_client.ui.plain.enquiries import chat_lines, seat_lines


class GameNews:
    """The news of one game. The chat outlasts a game, so `chat_told` says where to go on."""

    def __init__(self, chat_told: int = 0) -> None:
        self.due_at = inf
        """When there will be news though nothing changes, by the session's clock."""
        self._told: set[Hashable] = set()
        self._seats: tuple[SeatInfo | None, ...] = ()
        self._tally: tuple[str, ...] = ()
        self._notices = 0
        self.chat_told = chat_told

    def rings(self, status: Status) -> bool:
        """Whether any of the next `lines` is worth the bell."""
        return any(notice.ring for notice in status.notices[self._notices :])

    def closing_lines(self, status: Status) -> list[str]:
        """What follows the game's result: the tally, and the facts that had to wait for it."""
        if not status.snapshot.ending:
            return []
        told, self._tally = self._tally, status.evening.brief_tally
        return [line for line in self._tally if line not in told] + self._fact_news(status)

    def lines(self, status: Status) -> list[str]:
        lines = [*map(notice_words, status.notices[self._notices :]), *self._seat_news(status)]
        lines += [] if status.snapshot.ending else self._fact_news(status)
        lines += chat_lines(status, self.chat_told)
        self._notices, self._seats = len(status.notices), status.snapshot.seats
        self.chat_told = max((line.number + 1 for line in status.said), default=0)
        return lines

    def _fact_news(self, status: Status) -> list[str]:
        all_facts = list(facts(status))
        times = [fact.due for fact in all_facts] + [w.vote_at or 0 for w in status.snapshot.waits]
        self.due_at = min((time for time in times if time > status.now), default=inf)
        due = {fact.key or fact.text: fact for fact in all_facts if fact.due <= status.now}
        before, self._told = self._told, set(due)
        if status.link.kind == "reconnecting" and LINKS["reconnecting"] not in due:
            self._told |= before & set(LINKS.values())  # After a blip the same link is no news.
        new = (fact for key, fact in due.items() if key not in before)
        return [_sentence(fact) for fact in new if fact.after is None or fact.after in before]

    def _seat_news(self, status: Status) -> list[str]:
        snapshot = status.snapshot
        if snapshot.terms and not self._seats and not snapshot.practice:
            rules = snapshot.terms.rules
            title = f"{rules_title(rules)} ({origin(rules)}): {summary(rules)}."
            return [f"{title} Type rules for more.", status.terms_words, *seat_lines(status)]
        lines = []
        for number, (old, new) in enumerate(zip(self._seats, snapshot.seats, strict=False)):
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
    return f"{fact.text} {fact.typed or offer}".rstrip()
