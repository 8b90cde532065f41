"""The waiting room's screen: the invite, who sits where, and the rules that all are to sign."""

from typing import Final

from pitchnet.identity import fingerprint
from pitchnet.rules import rules_title
from pitchnet.rules.explain import preset_and_changes
from pitchnet.wording.text import true_keys
from pitchnet_client.ui.controls import hosting
from pitchnet_client.ui.controls.controls import Controls
from pitchnet_client.ui.controls.evening import Attendee
from pitchnet_client.ui.controls.facts import duration_words
from pitchnet_client.ui.controls.replies import TextReply
from pitchnet_client.ui.controls.status import Status, notice_words
from pitchnet_client.ui.screen.boxes import TextBox
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.spans import Line, Text, padded, shortened, wrap
from pitchnet_client.ui.screen.table.base import TableMenuItem, TableScreen
from pitchnet_client.ui.screen.table.chat import TYPING_KEYS, ChatPanel
from pitchnet_client.ui.screen.table.layout import link_label, seconds_until_redraw
from pitchnet_client.ui.screen.table.pages import PAGE_WIDTH, section_paragraphs
from pitchnet_client.ui.screen.table.shortcuts import WAITING_ROOM_SHORTCUTS
from pitchnet_client.ui.screen.widgets import (
    Choices,
    KeyHint,
    ScrollText,
    draw_keys,
    draw_page,
    keys_width,
)

_TWO_COLUMN_WIDTH: Final = 108
"""From this width the rules stand beside the seats, and not under them."""
_SEATS_WIDTH: Final = 74
_CHAT_WIDTH: Final = 28
_MAX_SEAT_ROWS: Final = 7
_MAX_MESSAGE_ROWS: Final = 5


class WaitingScreen(TableScreen):
    """Shows a table until its game starts, and lets its host arrange the seats."""

    title = "Waiting room - pitchnet"
    shortcuts = WAITING_ROOM_SHORTCUTS

    def __init__(self, controls: Controls, chat: ChatPanel) -> None:
        super().__init__(controls, chat)
        self._seats = Choices([], lambda _: self.run_command("swap"))
        """A row for each seat, and then one for each person who has none."""
        self._rules = ScrollText()
        self._moving_row: int | None = None
        """The first row that the host has picked for a swap."""
        self._was_full = False
        self.own_handlers |= {
            "swap": self._pick_row,
            "bot": self._toggle_bot,
            "invite": self._copy_invite,
            "help": self._show_rules,
        }

    def update(self) -> None:
        """Ring for the host when the table fills, and finish once the game starts."""
        status = self.controls.status
        is_full = status.arranges_seats and all(status.snapshot.seats)
        if is_full and not self._was_full:
            self.terminal.ring()
        self._was_full = is_full
        if self.controls.should_close or status.snapshot.game:
            self.finish(None)
        self.refresh()

    def draw(self, canvas: Canvas) -> None:
        """Draw the room or, until the host has answered, a note that says so."""
        status = self.controls.status
        body = self._draw_title_and_keys(canvas, status)
        if delay := seconds_until_redraw(status):
            self.refresh(delay)
        if status.snapshot.terms is None:
            _draw_awaiting_host(body, status)
            return
        inner = body.inset(1)
        top = inner.write_paragraph(0, _invite_words(status, inner.width))
        evening = status.evening
        if evening.regular_name:
            for line in (evening.attendance, *evening.brief_tally[-2:]):
                top = inner.write_paragraph(top, shortened(line, inner.width))
        lines = [line for text in self._messages(status) for line in wrap(text, inner.width)]
        lines_shown = lines[:_MAX_MESSAGE_ROWS]
        bottom = body.height - max(2, len(lines_shown))
        inner.write_lines(bottom, lines_shown)
        self.chat.draw_field(inner.part(0, body.height - 1))
        self._draw_boxes(body.part(0, top, None, bottom - top), status)

    def _draw_title_and_keys(self, canvas: Canvas, status: Status) -> Canvas:
        """Draw the title bar and one or two rows of keys, and return the space between."""
        terms = status.snapshot.terms
        title = f"Waiting room · {rules_title(terms.rules)}" if terms else "pitchnet"
        upper_keys, lower_keys = self._key_rows(status, canvas.width)
        is_typing = self.chat.field is not None
        keys = TYPING_KEYS if is_typing else lower_keys
        body = draw_page(canvas, title, keys, self.key, link_label(status))
        if not upper_keys:
            return body
        if not is_typing:
            draw_keys(body, body.height - 1, upper_keys, self.key)
        return body.part(0, 0, None, body.height - 1)

    def _key_rows(self, status: Status, width: int) -> tuple[list[KeyHint], list[KeyHint]]:
        """Share the keys between two rows. The upper is empty if one holds them all."""
        offered = self.offered_shortcuts(status) if status.snapshot.terms else {}
        if status.evening.wants_seat:
            offered.pop("sit", None)
        keys = [(shortcut.key, shortcut.label) for shortcut in offered.values()]
        keys.append(("Esc", "menu"))
        half = len(keys) // 2 if keys_width(keys) > width else 0
        return keys[:half], keys[half:]

    def _draw_boxes(self, canvas: Canvas, status: Status) -> None:
        """Draw the seats, the rules and the chat."""
        seat_count = len(status.snapshot.seats)
        rows = [_seat_row(status, seat, seat == self._moving_row) for seat in range(seat_count)]
        for row, guest in enumerate(status.people_without_seats, seat_count):
            rows.append(_guest_row(guest, status, row == self._moving_row))
        self._seats.rows = rows
        seats_height = min(len(rows), _MAX_SEAT_ROWS) + 2
        if canvas.width >= _TWO_COLUMN_WIDTH:
            seats = canvas.part(0, 0, _SEATS_WIDTH, seats_height)
            rules = canvas.part(_SEATS_WIDTH, 0)
            chat = canvas.part(0, seats_height, _SEATS_WIDTH)
        else:
            seats = canvas.part(0, 0, None, seats_height)
            rules = canvas.part(0, seats_height, canvas.width - _CHAT_WIDTH)
            chat = canvas.part(canvas.width - _CHAT_WIDTH, seats_height)
        self._seats.draw(seats.box("Seats, clockwise"), focused=status.arranges_seats)
        self._rules.paragraphs = section_paragraphs(status.rules_sections)
        self._rules.draw(rules.box(f"Rules: {preset_and_changes(status.terms.rules)}").part(1, 0))
        self.chat.draw(chat.box("Chat").inset(1), status)

    def _messages(self, status: Status) -> list[Text]:
        notices = [notice for notice in status.notices if notice.holds()]
        warnings: list[Text] = [
            [("warn", notice_words(notice))] for notice in notices if notice.warning
        ]
        swapping = "Choose the seat to swap with, and press Space."
        headline = self.most_pressing_fact(status) if self._moving_row is None else swapping
        latest = warnings[-2:] or [notice.text for notice in notices[-1:]]
        return [text for text in (headline, self.message, *latest) if text]

    def table_key(self, key: str) -> bool:
        """Select a row, scroll the rules or run a command. Return whether the key was used."""
        self.message = ""
        arranging = self.controls.status.arranges_seats
        if key == "escape" and self._moving_row is not None:
            self._moving_row = None
        elif key == "escape" and self.controls.status.snapshot.terms:
            self._open_menu(self.controls.status)
        elif key in ("escape", "q"):
            self._ask_to_leave()
        elif key == "enter" and self._moving_row is not None:
            self.run_command("swap")
        elif arranging and key in tuple("123456"):
            self._seats.index = int(key) - 1
        elif arranging and key in ("up", "down"):
            self._seats.key(key)
        elif not self._rules.key(key):
            return super().table_key(key)
        return True

    def _open_menu(self, status: Status) -> None:
        items: list[TableMenuItem] = [("Back to the table", lambda: None)]
        # The last item is the `quit` command's, which a plain Leave replaces here.
        items += self.menu_items(status)[:-1]
        self.offer("Menu", "", [*items, ("Leave", self.controls.leave)])

    def _ask_to_leave(self) -> None:
        evening = self.controls.status.evening
        question = ""
        if evening.hosting:
            question = "The next to have come will host." if evening.others else "It will close."
        answers = [("Leave", self.controls.leave), ("Stay", lambda: None)]
        self.offer("Leave this table?", question, answers)

    def _pick_row(self) -> None:
        """Pick the selected row to be moved or, if one is picked already, swap the two."""
        self.terminal.ignore_double_press()
        if self._moving_row is None:
            self._moving_row = self._seats.index
            return
        upper, lower = sorted((self._moving_row, self._seats.index))
        self._moving_row = None
        status = self.controls.status
        seat_count = len(status.snapshot.seats)
        guests = status.people_without_seats
        if lower < seat_count:
            hosting.swap(self.controls, f"{upper + 1} {lower + 1}")
        elif upper < seat_count and lower - seat_count < len(guests):
            hosting.give_seat(self.controls, upper, guests[lower - seat_count].key)

    def _toggle_bot(self) -> None:
        """Remove the selected bot, or seat one: here if the seat is empty, else in one that is."""
        seats = self.controls.status.snapshot.seats
        seat = min(self._seats.index, len(seats) - 1)
        occupant = seats[seat]
        if occupant is None:
            hosting.seat_bot(self.controls, str(seat + 1))
        elif occupant.kind == "bot" or all(seats):
            hosting.remove_bot(self.controls, seat)
        else:
            hosting.seat_bot(self.controls, "")

    def _copy_invite(self) -> TextReply:
        self.terminal.copy(f"pitchnet join {self.controls.status.invite}")
        return TextReply("Copied, if this terminal allows it. If not, hold Shift and drag over it.")

    def _show_rules(self) -> None:
        if terms := self.controls.status.snapshot.terms:
            self.open(TextBox(rules_title(terms.rules), self._rules.paragraphs, PAGE_WIDTH))


def _draw_awaiting_host(canvas: Canvas, status: Status) -> None:
    notices = [notice for notice in status.notices if notice.holds()]
    middle = canvas.height // 2
    if notices and notices[-1].warning:
        canvas.write_centred(middle, notices[-1].text, "warn")
    else:
        canvas.write_centred(middle - 1, "Asking the table's host for a place…")
        detail = notices[-1].text if notices else str(status.invite or "")
        canvas.write_centred(middle, detail, "dim")


def _invite_words(status: Status, width: int) -> Line:
    """Say how others join. The command keeps to one line where it can, to be easy to copy."""
    if not status.invite:
        return []
    if status.evening.regular_name:
        lead = "New players join with:"
    elif status.at_relays:
        lead = "Friends choose Join and type this invite, or run:"
    else:
        lead = "Friends join with:"
    command = f"pitchnet join {status.invite}"
    gap = " " if len(lead) + len(command) < width else "\n"
    return [("", lead + gap), ("accent", command)]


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
    snapshot = status.snapshot
    rules = status.terms.rules
    seat = snapshot.seats[number]
    me = snapshot.me
    team = f"Team {'ABC'[rules.side_of(number)]}  " if rules.teams else ""
    place = ("dim", f"{number + 1}  {team}")
    if seat is None:
        return [place, ("dim", "empty".ljust(22)), ("warn", "moving" if moving else "")]
    states = {
        "moving": moving,
        f"away {duration_words(status.absences.get(number, 0))}": number in status.absences,
        "not agreed": number in snapshot.unwilling,
    }
    tags = {
        "you": number == me,
        "host": number == snapshot.host,
        "partner": me is not None and me != number and rules.side_of(me) == rules.side_of(number),
        "bot": seat.kind != "human",
    }
    warnings = true_keys(states)
    note: Text = [("warn", warnings[0])] if warnings else ", ".join(true_keys(tags))
    key = "" if seat.kind == "bot" else fingerprint(seat.key)
    return [
        place,
        *padded([("bold", shortened(seat.name, 19))], 20),
        *padded(note, 15),
        ("dim", key),
    ]
