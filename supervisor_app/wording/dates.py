"""Months, dates and times as a person reads them."""

from datetime import date, datetime

from supervisor_app.language import babel_locale, pgettext, with_plain_spaces


def month_name(month: int) -> str:
    from babel.dates import format_date

    # Translators: Keep LLLL for the month's full name, or write LLL for its short one.
    pattern = pgettext("month name", "LLLL")
    return format_date(date(2000, month, 1), pattern, babel_locale())


def date_and_time(moment: datetime) -> str:
    """Only for reading. A time that is recorded, typed or read back stays in ISO form."""
    from babel.dates import format_datetime

    return with_plain_spaces(format_datetime(moment, locale=babel_locale()))
