"""The waiting room: the invite, who sits where, and the rules that all are about to sign."""

from typing import Final, TypeAlias

from pitchnet.identity import fingerprint
from pitchnet.rules import rules_title
from pitchnet.rules.explain import origin
from pitchnet.wording.text import those
from pitchnet_client.ui.controls import hosting
from pitchnet_client.ui.controls.commands import COMMANDS, Command
from pitchnet_client.ui.controls.controls import Controls
from pitchnet_client.ui.controls.evening import Attendee
from pitchnet_client.ui.controls.facts import clock
from pitchnet_client.ui.controls.status import Status, notice_words
from pitchnet_client.ui.screen.boxes import TextBox
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.spans import Line, Text, padded, shortened, wrap
from pitchnet_client.ui.screen.table.base import TableMenuItem, TableScreen
from pitchnet_client.ui.screen.table.layout import link_words, next_change
from pitchnet_client.ui.screen.table.pages import PAGE_WIDTH, headed
from pitchnet_client.ui.screen.table.talk import TYPING_KEYS, Talk
from pitchnet_client.ui.screen.widgets import Choices, ScrollText, draw_keys, draw_page, keys_width

_Keys: TypeAlias = list[tuple[str, str]]
_SEATS_WIDTH: Final = 58
_MOST_ROWS: Final = 7


class WaitingScreen(TableScreen):
    title = "Waiting room - pitchnet"

    def __init__(self, controls: Controls, talk: Talk) -> None:
        super().__init__(controls, talk)
        self._seats = Choices([], lambda _: self.command("swap"))
        self._rules = ScrollText()
        self._moving: int | None = None
        self._was_full = False
        self.drawn |= {"swap": self._pick_seat, "bot": self._toggle_bot}
        self.drawn |= {"invite": self._copy_invite, "help": self._show_rules}

    def follow(self) -> None:
        status = self.controls.status
        full = status.arranging and all(status.snapshot.seats)
        if full and not self._was_full:
            self.terminal.ring()
        self._was_full = full
        if self.controls.done or status.snapshot.game:
            self.finish(None)
        self.refresh()

    def key_of(self, command: Command) -> tuple[str, str]:
        key, _, word = command.room_key.partition(" ")
        return key, word

    def draw(self, canvas: Canvas) -> None:
        status = self.controls.status
        terms = status.snapshot.terms
        upper_keys, lower_keys = self._key_rows(status, canvas.width)
        keys = TYPING_KEYS if self.talk.typing else lower_keys
        title = f"Waiting room · {rules_title(terms.rules)}" if terms else "pitchnet"
        body = draw_page(canvas, title, keys, self.key, link_words(status))
        if upper_keys:
            draw_keys(body, body.height - 1, () if self.talk.typing else upper_keys, self.key)
            body = body.part(0, 0, None, body.height - 1)
        if delay := next_change(status):
            self.refresh(delay)
        if terms is None:
            told = [notice for notice in status.notices if notice.holds()]
            if told and told[-1].warning:
                body.centre(body.height // 2, told[-1].text, "warn")
            else:
                body.centre(body.height // 2 - 1, "Asking the table's host for a place…")
                aside = told[-1].text if told else str(status.invite or "")
                body.centre(body.height // 2, aside, "dim")
            return
        inner = body.inset(1)
        top = inner.paragraph(0, _invite_words(status, inner.width))
        if (evening := status.evening).regular:
            for line in (evening.arrivals, *evening.brief_tally[-2:]):
                top = inner.paragraph(top, shortened(line, inner.width))
        messages = [line for text in self._messages(status) for line in wrap(text, inner.width)][:5]
        bottom = body.height - max(2, len(messages))
        inner.lines(bottom, messages)
        self.talk.draw_field(inner.part(0, body.height - 1))
        self._draw_boxes(body.part(0, top, None, bottom - top), status)

    def _key_rows(self, status: Status, width: int) -> tuple[_Keys, _Keys]:
        """Share the keys between two rows. The upper is empty if one holds them all."""
        keys = self.command_keys(status) if status.snapshot.terms else []
        if status.evening.wants_seat:
            keys = [key for key in keys if key != self.key_of(COMMANDS["sit"])]
        keys.append(("Esc", "menu"))
        half = len(keys) // 2 if keys_width(keys) > width else 0
        return keys[:half], keys[half:]

    def _draw_boxes(self, canvas: Canvas, status: Status) -> None:
        seat_count = len(status.snapshot.seats)
        rows = [_seat_row(status, seat, seat == self._moving) for seat in range(seat_count)]
        for row, guest in enumerate(status.standing_by, seat_count):
            rows.append(_guest_row(guest, status, row == self._moving))
        count = min(len(rows), _MOST_ROWS)
        beside = canvas.width >= _SEATS_WIDTH + 50
        left = canvas.part(0, 0, _SEATS_WIDTH + 16 if beside else None)
        seats = left.part(0, 0, None, count + 2).box("Seats, clockwise")
        self._seats.rows = rows
        self._seats.draw(seats, focused=status.arranging)
        if beside:
            rules, chat = canvas.part(left.width, 0), left.part(0, count + 2)
        else:
            rules = canvas.part(0, count + 2, canvas.width - 28)
            chat = canvas.part(canvas.width - 28, count + 2)
        self._rules.paragraphs = headed(status.rules_sections)
        self._rules.draw(rules.box(f"Rules: {origin(status.terms.rules)}").part(1, 0))
        self.talk.draw(chat.box("Chat").inset(1), status)

    def _messages(self, status: Status) -> list[Text]:
        notices = [notice for notice in status.notices if notice.holds()]
        warnings: list[Text] = [
            [("warn", notice_words(notice))] for notice in notices if notice.warning
        ]
        swapping = "Choose the seat to swap with, and press Space."
        headline = self.pressing_fact(status) if self._moving is None else swapping
        latest = warnings[-2:] or [notice.text for notice in notices[-1:]]
        return [text for text in (headline, self.message, *latest) if text]

    def table_key(self, key: str) -> bool:
        self.message, arranging = "", self.controls.status.arranging
        if key == "escape" and self._moving is not None:
            self._moving = None
        elif key == "escape" and self.controls.status.snapshot.terms:
            self._open_menu(self.controls.status)
        elif key in ("escape", "q"):
            self._ask_to_leave()
        elif key == "enter" and self._moving is not None:
            self.command("swap")
        elif arranging and key in tuple("123456"):
            self._seats.index = int(key) - 1
        elif arranging and key in ("up", "down"):
            self._seats.key(key)
        elif not self._rules.key(key):
            return super().table_key(key)
        return True

    def _open_menu(self, status: Status) -> None:
        items: list[TableMenuItem] = [("Back to the table", lambda: None)]
        # Here the game's own ways of leaving have nothing to leave but the room.
        items += self.menu_items(status)[:-1]
        self.offer("Menu", "", [*items, ("Leave", self.controls.leave)])

    def _ask_to_leave(self) -> None:
        evening = self.controls.status.evening
        question = ""
        if evening.hosting:
            question = "The next to have come will host." if evening.others else "It will close."
        answers = [("Leave", self.controls.leave), ("Stay", lambda: None)]
        self.offer("Leave this table?", question, answers)

    def _pick_seat(self) -> None:
        self.terminal.ignore_double_press()
        picked = self._moving
        self._moving = self._seats.index if picked is None else None
        if picked is None:
            return
        status = self.controls.status
        seat, other = sorted((picked, self._seats.index))
        guests = status.standing_by[other - len(status.snapshot.seats) :]
        if other < len(status.snapshot.seats):
            hosting.swap(self.controls, f"{seat + 1} {other + 1}")
        elif seat < len(status.snapshot.seats) and guests:
            hosting.give_seat(self.controls, seat, guests[0].key)

    def _toggle_bot(self) -> None:
        """On a bot, remove it. On a person, the bot goes to the first empty seat."""
        seats = self.controls.status.snapshot.seats
        seat = min(self._seats.index, len(seats) - 1)
        if (taken := seats[seat]) and (taken.kind == "bot" or all(seats)):
            hosting.remove_bot(self.controls, seat)
        else:
            hosting.seat_bot(self.controls, "" if taken else str(seat + 1))

    def _copy_invite(self) -> str:
        self.terminal.copy(f"pitchnet join {self.controls.status.invite}")
        return "Copied, if this terminal allows it. If not, hold Shift and drag over it."

    def _show_rules(self) -> None:
        if terms := self.controls.status.snapshot.terms:
            self.open(TextBox(rules_title(terms.rules), self._rules.paragraphs, PAGE_WIDTH))


def _invite_words(status: Status, width: int) -> Line:
    """The command keeps to one line where it can, so that it is easy to copy."""
    lead, command = "Friends join with:", f"pitchnet join {status.invite}"
    if status.evening.regular:
        lead = "New players join with:"
    elif status.at_relays:
        lead = "Friends choose Join and type this invite, or run:"
    gap = " " if len(lead) + len(command) < width else "\n"
    return [("", lead + gap), ("accent", command)] if status.invite else []


def _guest_row(guest: Attendee, status: Status, moving: bool) -> Line:
    place = "-  No seat " if status.terms.rules.teams else "-  "
    state = "wants a seat" if guest.wants_seat else "sits out"
    if guest.key == status.snapshot.own_key:
        state = "you, waiting" if guest.wants_seat else "you, watching"
    return [
        ("dim", place),
        *padded([("bold", shortened(guest.name, 19))], 20),
        *padded([("warn", "moving")] if moving else state, 15),
        ("dim", fingerprint(guest.key)),
    ]


def _seat_row(status: Status, number: int, moving: bool) -> Line:
    snapshot, rules = status.snapshot, status.terms.rules
    seat, me = snapshot.seats[number], snapshot.me
    team = f"Team {'ABC'[rules.side_of(number)]}  " if rules.teams else ""
    place = ("dim", f"{number + 1}  {team}")
    if seat is None:
        return [place, ("dim", "empty".ljust(22)), ("warn", "moving" if moving else "")]
    states = {
        "moving": moving,
        f"away {clock(status.absences.get(number, 0))}": number in status.absences,
        "not agreed": number in snapshot.unwilling,
    }
    tags = {
        "you": number == me,
        "host": number == snapshot.host,
        "partner": me is not None and me != number and rules.side_of(me) == rules.side_of(number),
        "bot": seat.kind != "human",
    }
    told = [("warn", state) for state in those(states)[:1]] or ", ".join(those(tags))
    key = "" if seat.kind == "bot" else fingerprint(seat.key)
    return [
        place,
        *padded([("bold", shortened(seat.name, 19))], 20),
        *padded(told, 15),
        ("dim", key),
    ]
