"""`/metrics`, for Prometheus. It all comes from the database, so any web process answers for the whole casino."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import accumulate, product

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.db.models import Min
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from accounts.calendar import days
from accounts.core.counters import BUCKETS
from accounts.core.refusals import Code
from accounts.models import MetricTotal, Reconciliation
from baccarat.models import Table
from casino.dashboard.tables import statuses
from casino.http.errors import explain, unavailable
from casino.http.lanes import routes, shedding
from casino.reports.models import Report


@never_cache
def scrape(request: HttpRequest) -> HttpResponse:
    token = settings.CASINO_METRICS_TOKEN
    if not token or not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {token}"):
        return explain(request, 404, "not_found", _("There is nothing of yours at this address."))
    try:
        return HttpResponse(generate_latest(_Casino()), content_type=CONTENT_TYPE_PLAIN_0_0_4)
    except (OperationalError, InterfaceError) as error:
        return unavailable(request, error)


class _Casino(Collector):
    def collect(self) -> list[Metric]:
        return [*_counters(), *_gauges(days.now())]


def _counters() -> Iterator[Metric]:
    totals: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for name, label, total in MetricTotal.objects.values_list("name", "label", "total"):
        totals[name][label] = total

    rounds = CounterMetricFamily("casino_rounds", "Rounds settled.", labels=["mode"])
    settlement = HistogramMetricFamily(
        "casino_settlement_seconds", "From working out a round's pay-outs to their commit.", labels=["mode"]
    )
    for mode in Table.Mode.values:
        within = list(accumulate(totals[f"settlement {bound}"].get(mode, 0) for bound in BUCKETS))
        buckets = list(zip(map(floatToGoString, BUCKETS), within, strict=True))
        settlement.add_metric([mode], buckets, totals["settlement sum"].get(mode, 0))
        rounds.add_metric([mode], within[-1])
    yield from (rounds, settlement)

    # A series that starts at zero lets Prometheus see its first rise.
    refusals = dict.fromkeys([*map(str, Code), "server_error", "unavailable", shedding.CODE], 0.0)
    refusals |= totals["refusals"]
    yield _counter("casino_refusals", "Requests refused or failed.", "code", refusals)
    jobs = {"success": 0.0, "failure": 0.0} | totals["jobs"]
    yield _counter("casino_jobs", "Background jobs run.", "outcome", jobs)

    shed = CounterMetricFamily("casino_shed_requests", "Requests never begun.", labels=["lane", "reason"])
    for staffed, reason in product(routes.lanes(), shedding.REASONS):
        shed.add_metric([staffed.lane.name, reason], totals[f"shed {reason}"].get(staffed.lane.name, 0))
    yield shed


def _counter(name: str, meaning: str, label: str, totals: dict[str, float]) -> Metric:
    counter = CounterMetricFamily(name, meaning, labels=[label])
    for value, total in sorted(totals.items()):
        counter.add_metric([value], total)
    return counter


def _gauges(now: datetime) -> Iterator[Metric]:
    overdue = sum(each.is_overdue(now) for each in statuses(now, all_stopped=False))
    yield GaugeMetricFamily("casino_overdue_rounds", "Rounds that should have moved on.", overdue)

    age = GaugeMetricFamily("casino_queue_age_seconds", "The wait of the oldest job.", labels=["kind"])
    for kind, waiting in (
        ("report", Report.objects.filter(status=Report.Status.QUEUED)),
        ("reconciliation", Reconciliation.objects.filter(finished_at=None)),
    ):
        oldest = waiting.aggregate(at=Min("requested_at"))["at"] or now
        age.add_metric([kind], max((now - oldest).total_seconds(), 0))
    yield age

    if latest := Reconciliation.latest_finished():
        meaning = "Differences that the latest check of the books found."
        yield GaugeMetricFamily("casino_reconciliation_differences", meaning, latest.difference_count)
