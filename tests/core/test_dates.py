from datetime import datetime

import pytest

from jacked.base import dates
from jacked.base.errors import UsageError

FRIDAY = datetime(2026, 7, 17, 15, 30)


@pytest.mark.parametrize(
    ("said", "past", "meant"),
    [
        ("2026-03-01", True, "2026-03-01 00:00"),
        ("1 March 2026", True, "2026-03-01 00:00"),
        ("yesterday", True, "2026-07-16 00:00"),
        ("monday", True, "2026-07-13 00:00"),
        ("monday", False, "2026-07-20 00:00"),
        ("3d", True, "2026-07-14 00:00"),
        ("2 weeks ago", True, "2026-07-03 00:00"),
        ("tomorrow 9am", False, "2026-07-18 09:00"),
    ],
)
def test_dates_as_people_say_them(said, past, meant):
    assert dates.moment(said, past=past, now=FRIDAY)[0].strftime("%Y-%m-%d %H:%M") == meant


@pytest.mark.parametrize("said", ["", "whenever", "2026-02-30", "2026-13-01", "7", "1130"])
def test_what_is_no_date_is_refused(said):
    with pytest.raises(UsageError):
        dates.moment(said)


@pytest.mark.parametrize(
    ("said", "first", "last"),
    [
        ("2025", "2025-01-01", "2025-12-31"),
        ("2024-02", "2024-02-01", "2024-02-29"),
        ("March 2026", "2026-03-01", "2026-03-31"),
        ("this month", "2026-07-01", "2026-07-17"),
        ("This week", "2026-07-13", "2026-07-17"),
    ],
)
def test_a_period_has_a_first_and_a_last_day(said, first, last):
    ends = [f"{dates.moment(said, past=True, last=end, now=FRIDAY)[0]:%F}" for end in (False, True)]
    assert ends == [first, last]
