"""Dates and timestamps as counts from 1970."""

from datetime import UTC, date, datetime, timedelta

MICROSECONDS_A_DAY = 86_400_000_000
_EPOCH = datetime(1970, 1, 1)


def microseconds(moment: date) -> int:
    """The time from 1970. An instant with a time zone is counted in UTC."""
    if not isinstance(moment, datetime):
        return (moment - _EPOCH.date()) // timedelta.resolution
    start = _EPOCH if moment.utcoffset() is None else _EPOCH.replace(tzinfo=UTC)
    return (moment - start) // timedelta.resolution


def instant(count: float) -> datetime:
    """The instant so many microseconds from 1970. Beyond the calendar, an `OverflowError`."""
    return _EPOCH + timedelta(microseconds=count)


CALENDAR = microseconds(date.min), microseconds(datetime(9999, 12, 31, 23, 59, 59, 999_936))
"""The first and the last count. As a float, a database's "end of time" would be in year 10000."""
