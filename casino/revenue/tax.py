"""Gaming tax: a dated share of house win. Before the first rate there is none."""

from datetime import date
from decimal import Decimal

from django.db.models import Min

from accounts import audit
from accounts.calendar import days
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.core.sql import prepared
from accounts.models import User
from casino.revenue import periods
from casino.revenue.models import TaxRate

PERMISSION = "revenue.add_taxrate"
PLACES = 4
MOST_DAYS_AHEAD = 731


def percent_on(day: date) -> Decimal:
    rate = TaxRate.objects.filter(first_day__lte=day).order_by("first_day", "pk").last()
    return rate.percent if rate else Decimal(0)


def percent_sql(day: str) -> str:
    """`percent_on` as SQL. Qualify the column with its table."""
    return f"""coalesce((
        SELECT percent FROM revenue_taxrate WHERE first_day <= {day} ORDER BY first_day DESC, id DESC LIMIT 1
    ), 0)"""


def in_words(percent: Decimal) -> str:
    """
    >>> in_words(Decimal("12.5000")), in_words(Decimal("40.0000"))
    ('12.5%', '40%')
    """
    return f"{percent.normalize():f}%"


def caveat(first: date = date.min, last: date = date.max) -> str:
    """For closed days that never had a rate, as all those from before an upgrade. Empty if there are none."""
    begins = TaxRate.objects.aggregate(day=Min("first_day"))["day"]
    return (untaxed := periods.closed_before(begins, first, last)) and (
        f"No tax rate was set for {untaxed}, so the tax there is zero. A closed day cannot be given a rate. "
        "Any tax that is due must be worked out from the house win, and posted by hand."
    )


def lock() -> days.Moment:
    prepared.rows("SELECT pg_advisory_xact_lock(hashtext('tax'), 0)")
    return days.enter()


@action
def set_rate(user: User, first_day: date, percent: Decimal, reason: str) -> TaxRate:
    """It holds until the first day of a later rate. A second rate for the same day replaces the first."""
    rights.require(user, PERMISSION)
    reason = audit.require_reason(reason)
    if not (percent.is_finite() and 0 <= percent <= 100 and percent == round(percent, PLACES)):
        message = "Give a rate from 0 to 100 percent, with at most {places} decimals."
        raise Refusal(Code.INVALID, message, field="percent", places=PLACES)
    # Inside the gate, today cannot close until this rate is committed. A day that has ended may be closing now.
    moment = lock()
    latest = moment.day + MOST_DAYS_AHEAD * days.ONE_DAY
    if not moment.day <= first_day <= latest:
        message = "A rate can start from today, {today}, up to {latest}. A day that has ended keeps its rate."
        raise Refusal(Code.INVALID, message, field="first_day", today=moment.day, latest=latest)
    before = percent_on(first_day)
    if percent == before:
        raise Refusal(Code.INVALID, "That is already the rate on that day.", field="percent")
    rate = TaxRate.objects.create(
        first_day=first_day,
        percent=percent,
        reason=reason,
        set_by=user,
        set_at=moment.now,
        gaming_day=moment.day,
    )
    old, new = ({"rate": in_words(each)} for each in (before, percent))
    audit.event(moment, user, "tax_rate_set", rate, reason, old, new).save()
    return rate
