"""Turns a NetCDF time, such as 31 "days since 2001-01-01", into a date."""

import datetime
import re

SECONDS = {
    "s": 1,
    "sec": 1,
    "second": 1,
    "min": 60,
    "minute": 60,
    "h": 3600,
    "hr": 3600,
    "hour": 3600,
    "d": 86400,
    "day": 86400,
}
MONTHS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
FIXED_YEARS = {"noleap": MONTHS, "365_day": MONTHS, "360_day": [30] * 12, "all_leap": [31, 29, *MONTHS[2:]]}
FIXED_YEARS["366_day"] = FIXED_YEARS["all_leap"]
UNITS = re.compile(r"(\w+?)s? since (\d+)-(\d+)-(\d+)(?:[ t]+(\d+):(\d+)(?::([\d.]+))?)? *(?:z|utc|\+?0+:?0*)?")


def date_of(time: float, units: str, calendar: str) -> str | None:
    """None unless the date is certain. It has a time of day only where that is not midnight."""
    match, calendar = UNITS.fullmatch(units.strip().lower()), calendar.lower()
    if not match or match[1] not in SECONDS:
        return None
    year, month, day, hour, minute = (int(part or 0) for part in match.groups()[1:6])
    days, seconds = divmod(round(time * SECONDS[match[1]] + 3600 * hour + 60 * minute + float(match[7] or 0)), 86400)
    if lengths := FIXED_YEARS.get(calendar):
        years, day = divmod(sum(lengths[: month - 1]) + day - 1 + days, sum(lengths))
        month = next(count for count in range(1, 13) if day < sum(lengths[:count]))
        date = f"{year + years:04}-{month:02}-{day - sum(lengths[: month - 1]) + 1:02}"
    elif calendar == "proleptic_gregorian" or (calendar in ("", "standard", "gregorian") and year > 1582):
        try:
            date = (datetime.date(year, month, day) + datetime.timedelta(days)).isoformat()
        except (ValueError, OverflowError):  # The year is outside those that Python can write.
            return None
    else:
        return None
    return date + (f" {seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}" if seconds else "")
