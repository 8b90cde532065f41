"""Parses the times that an organiser types, and formats times for members to read.

Times are seconds since 1970, and are read and shown in the club's time zone. A `zone` of None means
the machine's own.
"""

import re
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Final
from zoneinfo import ZoneInfo

from pitchnet.errors import PitchError
from pitchnet.parsing.typed import describe_value
from pitchnet_lobby.settings import LobbySettings

_WEEKDAYS: Final = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_TIME_PATTERN: Final = re.compile(
    r"(?:(?P<date>\d{4}-\d\d?-\d\d?)[t ,]+|(?P<word>[a-z]{3,9})[ ,]+)?(?:at )?"
    r"(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?)? ?"
    r"(?:(?P<half>[ap])\.?m\.?)? ?(?P<offset>z|[+-]\d\d:?\d\d)?",
    re.ASCII,
)
_PAST_ALLOWED_SECONDS: Final = 60
"""A time that has only just passed still means now, and not tomorrow."""
_FURTHEST_SECONDS: Final = 3 * 366 * 86_400


def zone_of(settings: LobbySettings) -> tzinfo | None:
    """Return the club's time zone, or None for the machine's."""
    return ZoneInfo(settings.timezone) if settings.timezone else None


def local_datetime(seconds: float, zone: tzinfo | None) -> datetime:
    """Return a time as a `datetime` in the zone."""
    return datetime.fromtimestamp(seconds, zone).astimezone(zone)


def day_and_time(seconds: float, zone: tzinfo | None) -> str:
    """Format a time as `Tue 5 Jan 2027, 19:30 EST`."""
    return f"{day_words(seconds, zone)}, {local_datetime(seconds, zone):%H:%M %Z}"


def date_of(seconds: float, zone: tzinfo | None) -> date:
    """Return the date on which a time falls in the zone."""
    return local_datetime(seconds, zone).date()


def day_words(seconds: float, zone: tzinfo | None) -> str:
    """Format a time's date as `Tue 5 Jan 2027`."""
    moment = local_datetime(seconds, zone)
    return f"{moment:%a} {moment.day} {moment:%b %Y}"


def clock_time(seconds: float, zone: tzinfo | None) -> str:
    """Format a time as `19:30`."""
    return f"{local_datetime(seconds, zone):%H:%M}"


def days_after(seconds: int, days: int, zone: tzinfo | None) -> int:
    """Return the same time of day some days later, even if the clocks change in between."""
    return int((datetime.fromtimestamp(seconds, zone) + timedelta(days)).timestamp())


def read_time(typed: str, zone: tzinfo | None, now: float) -> int:
    """Parse a time such as `19:30`, `Tuesday 7:30pm` or `2027-01-05 19:30`.

    Without a date, it is the next such time after `now`. Raise `PitchError` if the time cannot be
    read, is not in the next three years, or falls in a change of the clocks.
    """
    try:
        choices = _moments(" ".join(typed.lower().split()), zone, local_datetime(now, zone).date())
    except ValueError:
        raise PitchError(
            f"{describe_value(typed)} is not a time. Write it like 19:30, 7:30pm, 'Tuesday 19:30' "
            "or '2027-01-05 19:30', with the year first."
        ) from None
    # A year far from ours may have no timestamp at all.
    in_range = [moment for moment in choices if 1970 < moment.year < 2970]
    coming = [moment for moment in in_range if moment.timestamp() > now - _PAST_ALLOWED_SECONDS]
    if not coming or coming[0].timestamp() > now + _FURTHEST_SECONDS:
        raise PitchError(
            f"{describe_value(typed)} is not in the next three years. "
            f"It is now {day_and_time(now, zone)}."
        )
    chosen = coming[0]
    if chosen.timestamp() != chosen.replace(fold=1).timestamp():
        raise PitchError(
            f"The clocks change at {describe_value(typed)}, so that time comes twice or not "
            "at all. Choose another, or add its offset from UTC, such as -05:00."
        )
    return int(chosen.timestamp())


def _moments(text: str, zone: tzinfo | None, today: date) -> list[datetime]:
    """List the moments that the text may mean, earliest first, or raise `ValueError`."""
    found = _TIME_PATTERN.fullmatch(text)
    if not found or not (found["minute"] or found["half"]):
        raise ValueError(text)
    hour = int(found["hour"])
    if found["half"]:
        if not 1 <= hour <= 12:
            raise ValueError(text)
        hour = hour % 12 + (12 if found["half"] == "p" else 0)
    if found["offset"]:
        zone = datetime.strptime(found["offset"].upper(), "%z").tzinfo
    clock = time(hour, int(found["minute"] or 0), int(found["second"] or 0), tzinfo=zone)
    if found["date"]:
        return [datetime.combine(date(*map(int, found["date"].split("-"))), clock)]
    days = _days_ahead(found["word"], today)
    return [datetime.combine(today + timedelta(ahead), clock) for ahead in days]


def _days_ahead(word: str | None, today: date) -> tuple[int, ...]:
    """List how many days from today a word such as `tomorrow` or `tue` may mean."""
    named = {None: (0, 1), "today": (0,), "tonight": (0,), "tomorrow": (1,)}
    if word in named:
        return named[word]
    for number, day in enumerate(_WEEKDAYS):
        if day.startswith(word or ""):
            ahead = (number - today.weekday()) % 7
            return ahead, ahead + 7
    raise ValueError(word)
