"""Reading the times that an organiser types, in the club's time zone."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from pitchnet.errors import PitchError
from pitchnet_lobby.club.times import day_and_time, read_time

CHICAGO = ZoneInfo("America/Chicago")
MONDAY_EVENING = datetime(2027, 1, 4, 20, 0, tzinfo=CHICAGO).timestamp()


@pytest.mark.parametrize(
    "typed",
    [
        "19:30",
        "7:30pm",
        " 7.30 P.M. ",
        "tomorrow 19:30",
        "Tuesday at 7:30 pm",
        "tues 19:30",
        "2027-01-05 19:30",
        "2027-1-5T19:30:00",
        "2027-01-06T01:30:00Z",
        "2027-01-05T20:30:00.000-05:00",
    ],
)
def test_a_time_is_read_as_people_type_it(typed):
    read = read_time(typed, CHICAGO, MONDAY_EVENING)
    assert day_and_time(read, CHICAGO) == "Tue 5 Jan 2027, 19:30 CST"


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("1/5/2027 19:30", "with the year first"),
        ("7", "is not a time"),
        ("25:00", "is not a time"),
        ("13pm", "is not a time"),
        ("today 19:30", "It is now Mon 4 Jan 2027, 20:00 CST"),
        ("0001-01-01 10:00", "not in the next three years"),
        ("2027-03-14 02:30", "The clocks change"),
        ("2027-11-07 01:30", "The clocks change"),
    ],
)
def test_a_doubtful_time_is_refused_with_the_cause(typed, why):
    with pytest.raises(PitchError, match=why):
        read_time(typed, CHICAGO, MONDAY_EVENING)
