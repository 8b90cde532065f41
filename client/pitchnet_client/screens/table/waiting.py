"""The waiting room: the invite, who sits where, and the rules that all are about to sign."""

from collections.abc import Callable
from functools import partial
from typing import Final

from pitchnet.errors import IllegalActionError
from pitchnet.identity import fingerprint
from pitchnet.rules import rules_title
from pitchnet.rules.explain import origin
from pitchnet.table import Snapshot, Table
from pitchnet.wording.text import counted, listed
from pitchnet_client.screens.boxes import Notice
from pitchnet_client.screens.canvas import Canvas
from pitchnet_client.screens.shell import Screen
from pitchnet_client.screens.spans import Line, Text, padded, shortened, wrap
from pitchnet_client.screens.table import menu, pages, status
from pitchnet_client.screens.table.talk import TYPING_KEYS, Talk
from pitchnet_client.screens.widgets import Choices, ScrollText, draw_page
from pitchnet_client.session import Session
from pitchnet_client.session.situation import hostless_words, is_hosting

_SEATS_WIDTH: Final = 58


class WaitingScreen(Screen[bool]):
    """It finishes with True when the game starts, and False if the player leaves."""

    title = "Waiting room - pitchnet"

    def __init__(self, session: Session, talk: Talk) -> None:
        self._session, self._talk = session, talk
        self._seats = Choices([], self._pick_seat)
        self._rules = ScrollText()
        self._moving: int | None = None
        self._message: Text = ""

    async def work(self) -> None:
        session, was_full = self._session, False
        while not (session.error or session.snapshot.game):
            full = bool(session.snapshot.seats) and all(session.snapshot.seats)
            if full and not was_full and self._hosting:
                self.terminal.ring()
            was_full = full
            self.refresh()
            await session.changed()
        self.finish(session.error is None)

    @property
    def _hosting(self) -> bool:
        return is_hosting(self._session.snapshot)

    def draw(self, canvas: Canvas) -> None:
        session, snapshot = self._session, self._session.snapshot
        keys = TYPING_KEYS if self._talk.typing else self._keys()
        title = (
            f"Waiting room · {rules_title(snapshot.terms.rules)}" if snapshot.terms else "pitchnet"
        )
        body = draw_page(canvas, title, keys, self.key, status.link_words(session))
        if session.link.kind == "reconnecting" or status.absences(snapshot, session.now()):
            self.refresh(1)
        if snapshot.terms is None:
            body.centre(body.height // 2 - 1, "Asking the table's host for a place…")
            body.centre(body.height // 2, str(session.invite or ""), "dim")
            return
        top = body.inset(1).paragraph(0, self._invite_words(body.width - 2))
        messages = [line for text in self._messages() for line in wrap(text, body.width - 2)][:5]
        bottom = body.height - max(2, len(messages))
        body.inset(1).lines(bottom, messages)
        self._talk.draw_field(body.inset(1).part(0, body.height - 1))
        self._draw_boxes(body.part(0, top, None, bottom - top), snapshot)

    def _draw_boxes(self, canvas: Canvas, snapshot: Snapshot) -> None:
        assert snapshot.terms is not None
        count, beside = len(snapshot.seats), canvas.width >= _SEATS_WIDTH + 50
        left = canvas.part(0, 0, _SEATS_WIDTH + 16 if beside else None)
        seats = left.part(0, 0, None, count + 2).box("Seats, clockwise")
        self._seats.rows = [self._seat_row(snapshot, seat) for seat in range(count)]
        self._seats.draw(seats, focused=self._hosting)
        if beside:
            rules, chat = canvas.part(left.width, 0), left.part(0, count + 2)
        else:
            rules, chat = (
                canvas.part(0, count + 2, canvas.width - 28),
                canvas.part(canvas.width - 28, count + 2),
            )
        self._rules.paragraphs = pages.rules_paragraphs(snapshot.terms)
        self._rules.draw(rules.box(f"Rules: {origin(snapshot.terms.rules)}").part(1, 0))
        self._talk.draw(chat.box("Chat").inset(1))

    def _invite_words(self, width: int) -> Line:
        """The command keeps to one line where it can, so that it is easy to copy."""
        lead, command = "Friends join with:", f"pitchnet join {self._session.invite}"
        gap = " " if len(lead) + len(command) < width else "\n"
        return [("", lead + gap), ("accent", command)] if self._session.invite else []

    def _seat_row(self, snapshot: Snapshot, number: int) -> Line:
        assert snapshot.terms is not None
        rules, seat = snapshot.terms.rules, snapshot.seats[number]
        place = f"Team {'ABC'[rules.side_of(number)]}  " if rules.teams else ""
        row: Line = [("dim", f"{number + 1}  {place}")]
        moving = "moving" * (number == self._moving)
        if seat is None:
            return [*row, ("dim", "empty".ljust(22)), ("warn", moving)]
        me = snapshot.me
        partner = me is not None and me != number and rules.side_of(me) == rules.side_of(number)
        tags = ["you" * (number == me), "host" * (number == snapshot.host), "partner" * partner]
        away = status.absences(snapshot, self._session.now()).get(number, "")
        state = moving or away or "not agreed" * (number in snapshot.unwilling)
        tags.append("bot" * (seat.kind != "human"))
        told: Text = [("warn", state)] if state else ", ".join(filter(None, tags))
        key = "" if seat.kind == "bot" else fingerprint(seat.key)
        return [
            *row,
            *padded([("bold", shortened(seat.name, 19))], 20),
            *padded(told, 15),
            ("dim", key),
        ]

    def _messages(self) -> list[Text]:
        notices = [notice for notice in self._session.notices if notice.holds()]
        warnings = [menu.notice_words(notice.text, True) for notice in notices if notice.warning][
            -2:
        ]
        plain = [notice.text for notice in notices if not notice.warning][-1:]
        return [self._headline(), *([self._message] if self._message else []), *(warnings or plain)]

    def _headline(self) -> Text:
        snapshot = self._session.snapshot
        empty = snapshot.seats.count(None)
        if self._moving is not None:
            return "Choose the seat to swap with, and press Space."
        if hostless := hostless_words(snapshot):
            return [("warn", hostless)]
        if snapshot.me in snapshot.unwilling:
            return [("warn", "Everyone will see your cards at this table. Press y to agree.")]
        if empty:
            bots = " Enter starts now, with bots." * self._hosting
            return f"Waiting for {counted(empty, 'more player')}.{bots}"
        if snapshot.unwilling:
            names = listed([snapshot.names[seat] for seat in snapshot.unwilling])
            return f"Waiting for {names} to agree to open hands."
        if self._hosting:
            return [("turn", " The table is full "), " Press Enter to start."]
        return f"Waiting for {snapshot.names[snapshot.host or 0]} to start the game."

    def _keys(self) -> list[tuple[str, str]]:
        snapshot = self._session.snapshot
        optional = [
            (self._hosting, ("Enter", "start")),
            (self._hosting, ("Space", "swap")),
            (self._hosting, ("b", "bot")),
            (snapshot.me in snapshot.unwilling, ("y", "agree")),
            (self._talk.open_to_player, ("t", "chat")),
            (snapshot.terms, ("?", "rules")),
            (snapshot.terms, ("c", "copy")),
            (self._talk.open_to_player, ("m", "mute")),
            (True, ("Esc", "leave")),
        ]
        return [key for wanted, key in optional if wanted]

    def key(self, key: str) -> None:
        session, terms = self._session, self._session.snapshot.terms
        self._message = ""
        if self._talk.typing:
            self._talk.key(key)
            if key == "enter":
                self.terminal.ignore_double_press()
        elif key == "escape" and self._moving is not None:
            self._moving = None
        elif key in ("escape", "q"):
            self._ask_to_leave()
        elif key == "t":
            self._talk.begin()
        elif key == "y":
            self._do(Table.accept_open_hands)
        elif key == "m" and terms:
            menu.open_players(self, session, self._talk)
        elif key == "c" and session.invite:
            self.terminal.copy(f"pitchnet join {session.invite}")
            self._message = (
                "Copied, if this terminal allows it. If not, hold Shift and drag over it."
            )
        elif key == "?" and terms:
            self.open(
                Notice(rules_title(terms.rules), pages.rules_paragraphs(terms), pages.PAGE_WIDTH)
            )
        elif not (self._hosting and self._arrange(key)):
            self._rules.key(key)

    def paste(self, text: str) -> None:
        self._talk.paste(text)

    def _arrange(self, key: str) -> bool:
        seat = self._seats.index
        if key == "space" or (key == "enter" and self._moving is not None):
            self._pick_seat(seat)
            self.terminal.ignore_double_press()
        elif key == "enter":
            self._start()
        elif key == "b" and self._session.snapshot.seats[seat]:
            self._toggle_bot(seat)
        elif key == "b":
            self._do(lambda table: table.waiting_room.seat_bot(seat))
        elif key in tuple("123456"):
            self._seats.index = int(key) - 1
        else:
            return key in ("up", "down") and self._seats.key(key)
        return True

    def _toggle_bot(self, seat: int) -> None:
        """On a bot, remove it. On a person, the bot goes to the first empty seat."""
        seats = self._session.snapshot.seats
        if (taken := seats[seat]) and taken.kind != "bot" and None in seats:
            self._do(lambda table: table.waiting_room.seat_bot(seats.index(None)))
        else:
            self._do(lambda table: table.waiting_room.remove_bot(seat))

    def _pick_seat(self, seat: int) -> None:
        first = self._moving
        self._moving = seat if first is None and self._hosting else None
        if first is not None:
            self._do(lambda table: table.waiting_room.swap(first, seat))

    def _start(self) -> None:
        def with_bots(table: Table) -> None:
            if table.log is None:
                for seat, player in enumerate(table.waiting_room.seating.seats):
                    if player is None:
                        table.waiting_room.seat_bot(seat)
            table.start()

        if all(self._session.snapshot.seats):
            self._do(Table.start)
        else:
            answers: list[menu.Item] = [
                ("Yes, start with bots", partial(self._do, with_bots)),
                ("No, keep waiting", lambda: None),
            ]
            terms = self._session.snapshot.terms
            unrated = ", and the game will not be rated" * bool(terms and terms.rated)
            menu.offer(self, "Start now?", f"Bots will take the empty seats{unrated}.", answers)

    def _ask_to_leave(self) -> None:
        answers: list[menu.Item] = [("Leave", partial(self.finish, False)), ("Stay", lambda: None)]
        question = "The table closes when its host leaves." * self._hosting
        menu.offer(self, "Leave this table?", question, answers)

    def _do(self, call: Callable[[Table], object]) -> None:
        try:
            self._session.do(call)
        except IllegalActionError as error:
            self._message = [("bad", str(error))]
