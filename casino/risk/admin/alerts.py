"""The list of alerts, and the page of a case."""

import uuid
from collections.abc import Iterator, Sequence
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet, prefetch_related_objects
from django.http import HttpRequest
from django.urls import URLPattern, path
from django.utils.html import format_html, format_html_join

from accounts.admin.common.base import ReadOnlyAdmin, Section
from accounts.admin.common.columns import Column, Time, admin_url
from accounts.admin.players import sections
from accounts.core.web import signed_in
from accounts.models import User, Wallet
from casino.risk import evidence
from casino.risk.admin import charts, thresholds
from casino.risk.admin.forms import AddNote, Assign, Decide, Take
from casino.risk.cases import actions, secrecy
from casino.risk.models import Alert

EARLIER_EVIDENCE_SHOWN = 20

_NOTE, _TAKE = AddNote(), Take()


class QueueFilter(admin.SimpleListFilter):
    title = "queue"
    parameter_name = "queue"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        mine = [("mine", "Mine")] if request.user.has_perm(actions.WORK) else []
        return [("open", "Open"), ("urgent", "Urgent"), *mine, ("unowned", "No owner"), ("closed", "Decided")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        is_open = Q(status=Alert.Status.OPEN)
        queues = {
            "open": is_open,
            "urgent": is_open & Q(is_urgent=True),
            "mine": is_open & Q(owner=request.user),
            "unowned": is_open & ~Q(owner__in=actions.possible_owners()),  # Or one who has left.
            "closed": ~is_open,
        }
        return queryset.filter(queues.get(self.value() or "", Q()))


class KindFilter(admin.SimpleListFilter):
    title = "kind"
    parameter_name = "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(kind.value, kind.label) for kind in secrecy.kinds(signed_in(request))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(kind=self.value()) if self.value() else queryset


def _players(alert: Alert) -> str:
    people = sorted((player.username, player.pk) for player in alert.players.all())
    links = ((admin_url("accounts.wallet", "change", pk), name) for name, pk in people)
    return format_html(
        "<span>{}</span>", format_html_join(", ", '<a class="record-link" href="{}">{}</a>', links)
    )


def _state(alert: Alert) -> str:
    if alert.status == Alert.Status.CLOSED:
        tone, words = "", alert.get_decision_display()
    else:
        tone, words = ("bad", "Urgent") if alert.is_urgent else ("warn", "Open")
    return format_html('<span class="case-state {}">{}</span>', tone, words)


_KIND, _PLAYERS = Column(lambda alert: alert.get_kind_display(), "kind"), Column(_players, "players")
_STATE, _RAISED = Column(_state, "status"), Time("raised_at", "raised")
_SUMMARY = Column(lambda alert: format_html('<span class="case-gist">{}</span>', alert.summary), "summary")


@admin.register(Alert)
class AlertAdmin(ReadOnlyAdmin):
    list_display = ("id", _KIND, _STATE, _PLAYERS, _SUMMARY, Column("owner"), _RAISED)
    list_select_related = ("owner", "dealer", "decided_by")
    list_filter = (QueueFilter, KindFilter)
    lookups = ("queue", "kind", "players")
    form_actions = (_TAKE, Assign(), _NOTE, Decide())
    record_template = "admin/alerts/alert.html"
    list_before_template = "admin/alerts/_queues.html"  # type: ignore[assignment]  # Unfold leaves it untyped.
    search_help_text = "Id, username or day"
    player_field = "players"
    day_field = "raised_day"
    time_field = "raised_at"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request) & secrecy.alerts(signed_in(request))

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(thresholds.page)
        return [path("thresholds/", view, name="risk_alert_thresholds"), *super().get_urls()]

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        """Django would redirect from a hidden alert, where every other page refuses."""
        self.get_record(request, object_id)
        return super().history_view(request, object_id, extra_context)

    def prepare_rows(self, rows: Sequence[Any]) -> None:
        prefetch_related_objects(list(rows), "players")

    def of_player(self, player: User) -> Q:
        return Q(pk__in=player.alerts.values("pk")) | Q(dealer=player) | Q(owner=player)

    def get_details(self, request: HttpRequest, record: Alert) -> list[Any]:
        dealer = [Column("dealer")] if record.dealer else []
        return [_PLAYERS, *dealer, Column("owner"), _RAISED, Time("evidence_at", "latest evidence")]

    def get_sections(self, request: HttpRequest, record: Alert) -> Iterator[Section | None]:
        others = Alert.objects.filter(players__in=record.players.all()).exclude(pk=record.pk)
        if related := self.section(request, "risk.alert", Q(pk__in=others.values("pk"))):
            yield related._replace(title="Other alerts about these players")
        about = Q(subject_type="risk.alert", subject_id=str(record.pk))
        if trail := self.section(request, "accounts.auditevent", about):
            yield trail._replace(title="In the audit log")

    def record_context(self, request: HttpRequest, record: Alert) -> dict[str, Any]:
        context = super().record_context(request, record)
        latest, *earlier = record.evidence.defer("basis").order_by("-pk")[: EARLIER_EVIDENCE_SHOWN + 1]
        buttons = dict(context["buttons"])
        take_url, note_url = buttons.pop(_TAKE.label, None), buttons.pop(_NOTE.label, None)
        return context | {
            "buttons": [],
            "case_buttons": buttons.items(),
            "state": _state(record),
            "take": {"url": take_url, "form": _TAKE.get_form(record, None), "key": uuid.uuid4().hex}
            if take_url and not record.owner
            else None,
            "note": {"url": note_url, "form": _NOTE.get_form(record, None), "key": uuid.uuid4().hex}
            if note_url
            else None,
            "note_advice": _NOTE.describe(record),
            "figures": [
                (each["label"], evidence.as_text(each["value"], each["unit"])) for each in latest.figures
            ],
            "chart": charts.draw(latest.chart),
            "earlier": earlier,
            "notes": record.notes.select_related("author").order_by("pk"),
        }


def player_section(request: HttpRequest, wallet: Wallet) -> Section | None:
    """The alerts on a player's page."""
    page: Any = admin.site.get_model_admin(Alert)
    url = f"{admin_url('risk.alert', 'changelist')}?players={wallet.pk}"
    section: Section | None = page.section(request, "risk.alert", Q(players=wallet.pk), url)
    return section


sections.register(player_section)
