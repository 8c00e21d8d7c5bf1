"""The code that each account has in the operator's own accounting system, on any gaming day."""

import re
from collections.abc import Mapping
from datetime import date, timedelta

from accounts import audit
from accounts.calendar import days
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.core.sql import prepared
from accounts.models import User
from casino.journal.chart import FIRST_CODES, AnyAccount, accounts
from casino.journal.models import Chart
from casino.revenue import periods

PERMISSION, READ = "journal.add_chart", "journal.view_chart"
MAX_CODE_LENGTH = 32
FURTHEST_AHEAD = timedelta(days=366)
# It begins with a letter or a digit, so no spreadsheet takes it for a formula.
_CODE = re.compile(rf"[^\W_][\w ./:-]{{0,{MAX_CODE_LENGTH - 1}}}")


class History:
    """Every chart, read once. Of those that have begun, the one saved last holds."""

    def __init__(self) -> None:
        self.charts = list(Chart.objects.select_related("set_by").order_by("-pk"))

    def on(self, day: date) -> Mapping[str, str]:
        """A chart that is older than an account leaves that its first code."""
        return FIRST_CODES | next((chart.codes for chart in self.charts if chart.first_day <= day), {})

    def code(self, account: AnyAccount, day: date) -> str:
        codes = self.on(day)
        return codes.get(account.value) or codes[account.main]

    def caveat(self, first: date = date.min, last: date = date.max) -> str:
        """For closed days that never had codes set, as all those from before an upgrade. Empty if there are none."""
        begins = min((chart.first_day for chart in self.charts), default=None)
        return (unmapped := periods.closed_before(begins, first, last)) and (
            f"No account codes were set for {unmapped}, so the journal has the default codes there. A closed day "
            "cannot be given others, but its lines can be mapped by account and subaccount as they are imported."
        )

    def planned(self, today: date) -> tuple[date, Mapping[str, str]]:
        """The codes that were saved last, and the first day from today on which they hold."""
        day = max(today, self.charts[0].first_day) if self.charts else today
        return day, self.on(day)


def lock() -> days.Moment:
    prepared.rows("SELECT pg_advisory_xact_lock(hashtext('account codes'), 0)")
    return days.enter()


@action
def change(staff: User, codes: Mapping[str, str], first_day: date, reason: str) -> Chart:
    """It replaces whatever was planned from that day on. The day gate keeps that day open until this commits."""
    rights.require(staff, PERMISSION)
    reason, codes = audit.require_reason(reason), _checked(codes)
    moment, history = lock(), History()
    first, last = moment.day, moment.day + FURTHEST_AHEAD
    if not first <= first_day <= last:
        message = "Choose days from {first} to {last}, not {day}."
        raise Refusal(Code.INVALID, message, field="first_day", first=first, last=last, day=first_day)
    changes_on = {first_day, *(chart.first_day for chart in history.charts if chart.first_day > first_day)}
    if all(history.on(day) == codes for day in changes_on):
        raise Refusal(Code.INVALID, "Those codes already hold from that day.")
    chart = Chart.objects.create(
        first_day=first_day,
        codes=codes,
        reason=reason,
        set_by=staff,
        set_at=moment.now,
        gaming_day=moment.day,
    )
    before, after = dict(history.on(first_day)), codes | {"first_day": str(first_day)}
    audit.event(moment, staff, "account_codes_changed", chart, reason, before, after).save()
    return chart


def _checked(codes: Mapping[str, str]) -> dict[str, str]:
    given = {account.value: codes.get(account.value, "").strip() for account in accounts()}
    for name, code in given.items():
        if (code or name in FIRST_CODES) and not _CODE.fullmatch(code):
            raise Refusal(
                Code.INVALID,
                "A code begins with a letter or a digit, and has at most {most} letters, digits, spaces and . / : _ -",
                field=name,
                most=MAX_CODE_LENGTH,
            )
    return {name: code for name, code in given.items() if code}
