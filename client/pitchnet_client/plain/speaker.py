"""What each of the table's words does."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from pitchnet.bots import Hint, easy
from pitchnet.errors import IllegalActionError
from pitchnet.parsing.typed import find_name, shown, suggestion, whole_number
from pitchnet.rules.explain import explain
from pitchnet.table import Motion, Table, Turn
from pitchnet.wording.text import clean_name
from pitchnet_client import bots
from pitchnet_client.plain import enquiries
from pitchnet_client.plain.company import LINKS, Company, seat_lines, terms_lines
from pitchnet_client.plain.lines import Lines
from pitchnet_client.plain.moves import hint_lines
from pitchnet_client.plain.words import help_lines, is_playing
from pitchnet_client.session import Session
from pitchnet_client.session.situation import unanswered_motions, votable
from pitchnet_client.storage.settings import read_setting

T = TypeVar("T")


class Speaker:
    """Does what a word says: the word `x` is the method `_x`, given the rest of the line."""

    def __init__(self, session: Session, lines: Lines, company: Company) -> None:
        self.leaving: bool | None = None
        """Set once the player leaves: whether for a rematch."""
        self.unconfirmed: Callable[[], object] | None = None
        self._session, self._lines, self._company = session, lines, company
        self._hinted: tuple[bytes, Hint] | None = None

    async def obey(self, word: str, rest: str) -> None:
        """Raises a `PitchError` that says why not."""
        told: Awaitable[list[str] | None] | list[str] | None = getattr(self, f"_{word}")(rest)
        self._lines.prose(*(await told if isinstance(told, Awaitable) else told) or ())

    def confirm(self, question: str, deed: Callable[[], object]) -> None:
        """A person is asked first. A pipe means what it says."""
        if self._lines.keyboard.attended:
            self.unconfirmed = deed
            self._lines.say(f"{question} Type yes or no.")
        else:
            deed()

    @property
    def turn(self) -> Turn:
        snapshot = self._session.snapshot
        if snapshot.turn:
            return snapshot.turn
        if snapshot.stage != "playing":
            raise IllegalActionError(
                f"The game {'is over' if snapshot.game else 'has not started'}."
            )
        raise IllegalActionError(
            "You have no seat." if snapshot.me is None else "It is not your turn."
        )

    async def _advice(self, turn: Turn) -> Hint:
        if self._hinted is None or self._hinted[0] != turn.token:
            self._hinted = (turn.token, await asyncio.to_thread(bots.hint, turn.view))
        return self._hinted[1]

    async def _hint(self, _: str) -> list[str]:
        if not self._session.hints_allowed:
            raise IllegalActionError("There are no hints at a rated table.")
        return hint_lines(await self._advice(self.turn))

    async def _auto(self, _: str) -> None:
        if self._session.snapshot.ending:
            self.leaving = False
        elif self._session.snapshot.me in self._session.snapshot.unwilling:
            self._accept("")
        elif self._session.hints_allowed:
            self._session.act(turn := self.turn, (await self._advice(turn)).action)
        else:
            # Where hints are barred, this must not bring a stronger player to the seat.
            self._session.act(self.turn, easy.choose(self.turn.view))

    def _help(self, _: str) -> list[str]:
        return help_lines(self._session.snapshot)

    def _cards(self, _: str) -> list[str]:
        return enquiries.cards(self._session.snapshot)

    def _last(self, _: str) -> list[str]:
        return enquiries.last_trick(self._session.snapshot)

    def _deal(self, _: str) -> list[str]:
        return enquiries.last_deal(self._session.snapshot)

    def _keys(self, _: str) -> list[str]:
        return enquiries.fingerprints(self._session.snapshot)

    def _points(self, _: str) -> list[str]:
        return enquiries.points(self._session.snapshot)

    def _score(self, _: str) -> list[str]:
        return enquiries.score(self._session.snapshot)

    def _rules(self, _: str) -> list[str]:
        if (terms := self._session.snapshot.terms) is None:
            raise IllegalActionError("The host has yet to show the rules.")
        sections = [f"{heading}. {' '.join(texts)}" for heading, texts in explain(terms.rules)]
        return sections + terms_lines(terms)[1:] * (not self._session.snapshot.practice)

    def _who(self, _: str) -> list[str]:
        session, snapshot = self._session, self._session.snapshot
        seats = seat_lines(snapshot, session.now()) if snapshot.terms else []
        waits = [f"The table is waiting for {snapshot.names[w.seat]}." for w in snapshot.waits]
        return [*seats, *waits, LINKS[session.link.kind]]

    def _invite(self, _: str) -> list[str]:
        invite = self._session.invite
        return [f"invite: {invite}" if invite else "A game against bots has no invite."]

    def _say(self, text: str) -> None:
        if not text or self._session.snapshot.me is None:
            raise IllegalActionError("Players with a seat can chat, as in: say well played")
        self._session.do(lambda table: table.say(text))

    def _mute(self, name: str) -> list[str]:
        if name:
            self._company.muted.add(self._key_of(name))
        self._company.all_muted |= not name
        return ["Muted. Type unmute to hear them again."]

    def _unmute(self, name: str) -> list[str]:
        company = self._company
        if company.all_muted:
            company.muted = {seat.key for seat in self._session.snapshot.seats if seat}
        company.all_muted = False
        company.muted = company.muted - {self._key_of(name)} if name else set()
        return ["Unmuted."]

    def _key_of(self, name: str) -> bytes:
        seats = self._session.snapshot.seats
        return _find(name, {seat.name: seat.key for seat in seats if seat and seat.kind != "bot"})

    def _undo(self, _: str) -> None:
        if not self._session.snapshot.practice:
            raise IllegalActionError("A move is final once other people have seen it.")
        self._session.do(Table.undo)

    def _open(self, _: str) -> list[str]:
        hidden = self._session.snapshot.open_cards is None
        self._session.do(lambda table: table.peek(hidden))
        return [] if hidden else ["The other hands are hidden again."]

    def _pace(self, typed: str) -> list[str]:
        self._session.pace = read_setting("pace", typed)[1]
        return [f"A bot's move now takes {self._session.pace:g} seconds."]

    def _autoplay(self, _: str) -> list[str]:
        self._session.autoplay = on = not self._session.autoplay
        return ["A bot is playing for you. Type back to stop it." if on else "You are playing."]

    def _standup(self, _: str) -> list[str]:
        self._session.do(Table.give_up_seat)
        return ["A bot takes your seat when this hand is over. Type back to keep it."]

    def _back(self, _: str) -> list[str]:
        snapshot, self._session.autoplay = self._session.snapshot, False
        if snapshot.giving_up_seat or snapshot.owed_seat is not None:
            self._session.do(Table.ask_for_seat)
        elif snapshot.me is None:
            raise IllegalActionError("No seat is being kept for you.")
        return [
            "Your seat is yours from the next hand." if snapshot.me is None else "You are playing."
        ]

    def _vote(self, rest: str) -> None:
        snapshot = self._session.snapshot
        kind, _, name = rest.partition(" ")
        if (kind := kind.lower()) == "wait":
            return self._wait("")
        if not (waits := votable(snapshot, self._session.now())):
            raise IllegalActionError("The table has not waited long enough for anyone to vote on.")
        if kind not in ("bot", "end", "seat"):
            raise IllegalActionError("Type vote bot, vote end, vote seat NAME or vote wait.")
        offers = {clean_name(player.name): player for player in snapshot.newcomers}
        newcomer = _find(name, offers) if kind == "seat" else None
        late = {snapshot.names[wait.seat]: wait.seat for wait in waits}
        against = _find(name, late) if name and kind != "seat" else waits[0].seat
        return self._session.do(lambda table: table.vote(Motion(against, kind == "end", newcomer)))

    def _agree(self, _: str) -> None:
        motions = unanswered_motions(self._session.snapshot)
        if not motions:
            raise IllegalActionError("No vote is waiting for your answer.")
        self._session.do(lambda table: table.vote(motions[0]))

    def _wait(self, _: str) -> None:
        self._session.do(lambda table: table.vote(None))
        self._lines.say("You go on waiting.")

    def _accept(self, _: str) -> None:
        self._session.do(Table.accept_open_hands)

    def _seat(self, typed: str) -> int:
        number, count = whole_number(typed), len(self._session.snapshot.seats)
        if number is None or not 1 <= number <= count:
            raise IllegalActionError(f"Give a seat's number, from 1 to {count}.")
        return number - 1

    def _empty_seats(self) -> list[int]:
        self._session.do(lambda table: table.waiting_room)
        return [seat for seat, taken in enumerate(self._session.snapshot.seats) if not taken]

    def _bot(self, typed: str) -> None:
        seat = self._seat(typed) if typed else [*self._empty_seats(), 0][0]
        self._session.do(lambda table: table.waiting_room.seat_bot(seat))

    def _bots(self, _: str) -> None:
        for seat in self._empty_seats():
            self._bot(str(seat + 1))

    def _remove(self, typed: str) -> None:
        self._session.do(lambda table: table.waiting_room.remove_bot(self._seat(typed)))

    def _swap(self, rest: str) -> None:
        first, second = map(self._seat, rest.partition(" ")[::2])
        self._session.do(lambda table: table.waiting_room.swap(first, second))

    def _start(self, _: str) -> None:
        self._session.do(Table.start)

    def _resign(self, _: str) -> None:
        if not is_playing(self._session.snapshot):
            raise IllegalActionError("You are not playing a game.")

        def resign() -> None:
            self._session.do(Table.resign)
            self._lines.say(
                *["You resign at your next turn."] * (not self._session.snapshot.ending)
            )

        self.confirm("Resign, and lose the game for your side?", resign)

    def _abandon(self, _: str) -> None:
        def abandon() -> None:
            self._session.abandon()
            self.leaving = False

        self.confirm("Leave for good? This game cannot then be resumed.", abandon)

    def _rematch(self, _: str) -> None:
        if not self._session.snapshot.ending:
            raise IllegalActionError("A rematch comes after this game.")
        self.leaving = True

    def _quit(self, _: str) -> None:
        self.leaving = False


def _find(typed: str, named: dict[str, T]) -> T:
    if name := find_name(typed, named):
        return named[name]
    advice = suggestion(typed, named) if named else "There is nobody to choose."
    raise IllegalActionError(f"{shown(typed)} is nobody here. {advice}")
