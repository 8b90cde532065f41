"""Sets up Jinja2 for the club's site, with the values, filters and tests that templates use."""

import time
from datetime import tzinfo
from functools import lru_cache, partial

import segno
from jinja2 import Environment, PackageLoader, StrictUndefined

from pitchnet.cards import SUIT_NAMES, SUIT_SIGNS
from pitchnet.wording.standings import points_words
from pitchnet.wording.text import clean_text, counted
from pitchnet_lobby.club import joining, times
from pitchnet_lobby.club.events import wording
from pitchnet_lobby.club.events.model import Event
from pitchnet_lobby.club.web.matches import NamedPerson, people_in
from pitchnet_lobby.club.web.mentions import mentions
from pitchnet_lobby.settings import MAX_MOTD_CHARS, LobbySettings


def environment(settings: LobbySettings) -> Environment:
    """Return the Jinja2 environment for one club. It escapes all text."""
    zone = times.zone_of(settings)
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(
        club=clean_text(settings.name) or "Pitch club",
        motd=clean_text(settings.motd, MAX_MOTD_CHARS),
        has_ladder=settings.ladder,
        is_open=settings.membership == "open",
        sign_up_command=joining.sign_up_command,
        lobby_command=joining.lobby_command,
        suit_names=SUIT_NAMES,
        suit_signs=SUIT_SIGNS,
    )
    templates.filters.update(
        about=wording.about,
        status=partial(_status, zone=zone),
        day=partial(times.day_words, zone=zone),
        day_and_time=partial(times.day_and_time, zone=zone),
        counted=counted,
        mentions=mentions,
        ordinal=_ordinal,
        people=lambda row: list(map(NamedPerson, row.people, row.players)),
        people_in=people_in,
        points=lambda points: points_words(float(points)),
        qr_code=_qr_code,
    )
    templates.tests.update(due_later=_is_due_later)
    return templates


def _is_due_later(event: Event) -> bool:
    """Return whether an event has a day ahead but no time, as next week's night can."""
    return event.state == "signing-up" and not event.at and event.dated > time.time()


def _status(event: Event, zone: tzinfo | None) -> str:
    day = f"On {times.day_words(event.when, zone)}. " if _is_due_later(event) else ""
    return day + wording.status(event, zone)


def _ordinal(number: int) -> str:
    """Format a number as `1st`, `12th` or `23rd`."""
    is_teen = number % 100 in (11, 12, 13)
    suffix = "th" if is_teen else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


@lru_cache(1)
def _qr_code(url: str) -> str:
    """Return a URL's QR code as a `data:` address. For cameras, it is always black on white."""
    return str(segno.make_qr(url).svg_data_uri(light="white", omitsize=True))
