"""What has been played: shoes, rounds, bets and sessions."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import F, Q, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.html import format_html

from accounts.admin.common.base import ReadOnlyAdmin, Section
from accounts.admin.common.columns import NOTHING, Amount, Column, Link, Time, admin_url
from accounts.admin.common.lists import id_among
from accounts.admin.common.periods import Period
from accounts.core.typed import numerals
from accounts.core.web import signed_in
from accounts.models import User
from baccarat import shoes
from baccarat.admin import dispute
from baccarat.admin.columns import PLAYED, PLAYER, SESSION, TABLE, Cards, Code, Hand, VerifyLink
from baccarat.admin.correct_round import CorrectRound
from baccarat.admin.end_shoe import EndShoe
from baccarat.admin.void_round import VoidRound
from baccarat.display import drawing
from baccarat.engine.coup import deal
from baccarat.engine.roads import Scoreboard
from baccarat.models import Bet, Correction, Round, Session, Shoe, Table
from baccarat.models.corrections import bring_up_to_date, standing_cards, standing_return
from baccarat.play import correcting, voiding
from baccarat.rounds import lifecycle
from baccarat.shoes import edges


def _winner(round: Round) -> str:
    return f"{round.winner.title()} (corrected)" if round.correction else round.winner.title()


_SHOWN_WITH_THE_CARDS = (Hand("player"), Hand("banker"), Column(_winner, "winner"))


class AtTableAdmin(ReadOnlyAdmin):
    """Records that are also found by their table's name or slug."""

    table_field = "table"
    player_field = "player"
    search_help_text = "Id, player, table or YYYY-MM-DD"

    def matches(self, term: str) -> Iterator[Q]:
        yield from super().matches(term)
        for table in Table.objects.filter(Q(name__iexact=term) | Q(slug__iexact=term)):
            yield Q((self.table_field, table.pk))


def _seed(shoe: Shoe) -> str | None:
    return None if shoe.is_physical else shoes.published_seed(shoe) or "Secret until the shoe ends"


def _edge_row(edge: edges.Edge) -> list[str]:
    note = "Shut by the late stop" if edge.is_shut else ""
    if edge.favours_players:
        tone, state = ("warn", "shut by the late stop") if edge.is_shut else ("bad", "still open")
        note = format_html('<span class="tag {}">Favours players: {}</span>', tone, state)
    return [edge.name, edge.text, edges.as_percent(edge.fresh), note]


@admin.register(Shoe)
class ShoeAdmin(AtTableAdmin):
    list_display = (
        "id",
        TABLE,
        PLAYER,
        Time("started_at", "started"),
        Time("ended_at", "ended"),
        "rounds_dealt",
        Column("cards_used"),
    )
    details = (
        SESSION,
        "decks",
        "reshuffle",
        "cut_card",
        Cards("burn_card"),
        "end_reason",
        Code("commitment"),
        Code("client_seed"),
        Code(_seed, "seed"),
        VerifyLink("pk", "proof"),
    )
    list_select_related = ("table", "player")
    list_filter = ("table",)
    search_help_text = "Id, player or table"
    lookups = ("table",)
    form_actions = (EndShoe(),)

    def get_sections(self, request: HttpRequest, record: Shoe) -> Iterator[Section | None]:
        if not (record.ended_at or record.reshuffle) and edges.may_see(signed_in(request)):
            rows = [_edge_row(edge) for edge in edges.of_shoes([record])[record]]
            yield Section(
                "House edge from the cards seen", ["bet", "now", "fresh shoe", "note"], rows, False, ""
            )
        url = f"{admin_url('baccarat.round', 'changelist')}?shoe={record.pk}"
        yield self.section(request, "baccarat.round", Q(shoe=record) & ~lifecycle.CANCELLED, url)


class WithdrawnFilter(admin.SimpleListFilter):
    """Rounds withdrawn with no bet and no card are left out, unless asked for here or by id."""

    title = "withdrawn rounds"
    parameter_name = "withdrawn"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("shown", "Shown")]

    def choices(self, changelist: Any) -> Iterator[Any]:
        default, *others = super().choices(changelist)
        yield {**default, "display": "Hidden"}
        yield from others

    def queryset(self, request: HttpRequest, queryset: QuerySet[Round]) -> QuerySet[Round]:
        by_id = numerals.record_id(request.GET.get("q", ""), "round") is not None
        return queryset if by_id or self.value() == "shown" else queryset.exclude(lifecycle.CANCELLED)


class CorrectedFilter(admin.SimpleListFilter):
    title = "corrections"
    parameter_name = "corrected"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("yes", "Corrected")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Round]) -> QuerySet[Round]:
        return queryset.filter(id_among(Correction.objects.values("round"))) if self.value() else queryset


def _played_in(session_id: int | None) -> Q:
    """By its bets, since only a private round names a session."""
    return id_among(Bet.objects.filter(session=session_id or 0).values("round"))


class PlayedInFilter(admin.SimpleListFilter):
    """Appears only when a link has chosen a session."""

    title = "session"
    parameter_name = "played_in"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(value, f"Session {value}")] if (value := self.value()) else []

    def queryset(self, request: HttpRequest, queryset: QuerySet[Round]) -> QuerySet[Round]:
        value = self.value()
        return queryset.filter(_played_in(numerals.record_id(value, "session"))) if value else queryset


@admin.register(Round)
class RoundAdmin(AtTableAdmin):
    list_display = (
        Column("pk", "round"),
        PLAYED,
        TABLE,
        Link("baccarat.shoe", "shoe_id", "shoe"),
        Column("number", "coup"),
        "status",
        *_SHOWN_WITH_THE_CARDS,
    )
    details = (
        Cards("cards", "cards in dealing order"),
        Link("baccarat.ruleset", "rules_id", "rule version", "rule_set"),
        SESSION,
        Column("dealer"),
        Time("opened_at", "opened"),
        Column(lambda round: round.settled_day and round.settled_day.isoformat(), "gaming day"),
        Time("voided_at", "voided"),
        Column("voided_by"),
        "void_reason",
    )
    list_select_related = ("table",)
    list_filter = ("table", "status")
    lookups = (
        "shoe",
        "session",
        PlayedInFilter.parameter_name,
        WithdrawnFilter.parameter_name,
        CorrectedFilter.parameter_name,
    )
    form_actions = (CorrectRound(), VoidRound())
    record_template = "admin/rounds/round.html"
    list_before_template = "admin/rounds/_above_list.html"  # type: ignore[assignment]  # Unfold leaves it untyped.
    search_help_text = "Round, player, table, day, time"
    day_field = "settled_day"
    time_field = "settled_at"

    def prepare_rows(self, rows: Sequence[Round]) -> None:
        bring_up_to_date(rows)

    def during(self, period: Period) -> Q:
        voided_in_play = Q(settled_day=None, voided_day__range=period.days, voided_at__range=period)
        return super().during(period) | voided_in_play

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        return [*super().get_list_filter(request), CorrectedFilter, WithdrawnFilter, PlayedInFilter]

    def of_player(self, player: User) -> Q:
        return id_among(player.bets.values("round"))

    def get_sections(self, request: HttpRequest, record: Round) -> Iterator[Section | None]:
        kinds = voiding.APPROVAL_KIND, correcting.APPROVAL_KIND
        yield self.section(request, "accounts.approval", Q(kind__in=kinds, subject_id=record.pk))

    def get_details(self, request: HttpRequest, record: Round) -> list[Any]:
        details = [each for each in super().get_details(request, record) if each not in _SHOWN_WITH_THE_CARDS]
        return [each for each in details if self._column(request, each)(record) != NOTHING]

    def record_context(self, request: HttpRequest, record: Round) -> dict[str, Any]:
        return super().record_context(request, record) | dispute.context(signed_in(request), record)

    def get_urls(self) -> list[URLPattern]:
        find = self.admin_site.admin_view(self.find)
        return [path("find/", find, name="baccarat_round_find"), *super().get_urls()]

    def find(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        pk = numerals.record_id(request.GET.get("number", ""), "round")
        if pk and Round.objects.filter(pk=pk).exists():
            return redirect(admin_url("baccarat.round", "change", pk))
        problem = f"There is no round {pk}." if pk else "Give a round's number, such as 1042."
        messages.error(request, problem)
        return redirect(admin_url("baccarat.round", "changelist"))


@admin.register(Bet)
class BetAdmin(AtTableAdmin):
    list_display = (
        "id",
        Time("placed_at", "placed"),
        PLAYER,
        Link("baccarat.table", "round.table_id", "table", "round.table"),
        Link("baccarat.round", "round_id", "round"),
        Column("spot_name", "spot"),
        Amount("stake"),
        Column(dispute.outcome, "result"),
        Amount("returned"),
    )
    details = (Amount("commission"), SESSION, "placed_day", "settled_day", "voided_day", "is_test")
    list_select_related = ("player", "round__table")
    list_filter = ("round__table",)
    lookups = ("round", "session", "player")
    related = {"accounts.entry": "bet_id"}
    table_field = "round__table"
    day_field = "settled_day"
    time_field = "placed_at"

    def prepare_rows(self, rows: Sequence[Bet]) -> None:
        bring_up_to_date([bet.round for bet in rows], rows)

    def during(self, period: Period) -> Q:
        """A bet may settle on a later day than it was placed, or never."""
        first_day, _ = period.days
        return Q(placed_at__range=period) & (Q(settled_day__gte=first_day) | Q(settled_day=None))


@admin.register(Session)
class SessionAdmin(AtTableAdmin):
    list_display = (
        "id",
        PLAYER,
        TABLE,
        "gaming_day",
        Time("started_at", "started"),
        Time("ended_at", "ended"),
        Amount("turnover"),
        Amount("house_win"),
    )
    details = (Time("last_played_at", "last played"), "ending", "is_test")
    list_select_related = ("player", "table")
    list_filter = ("table",)
    lookups = ("player",)
    related = {"baccarat.bet": "session"}
    day_field = "gaming_day"
    time_field = "started_at"
    record_template = "admin/sessions/session.html"

    def prepare_rows(self, rows: Sequence[Any]) -> None:
        """From the bets that stand now, after any void or correction."""
        bets = Bet.objects.filter(session__in=[session.pk for session in rows], voided_day=None)
        sums = bets.values_list("session").annotate(
            staked=Sum("stake"), won=Sum(F("stake") - standing_return())
        )
        found = {pk: figures for pk, *figures in sums}
        for session in rows:
            session.turnover, session.house_win = found.get(session.pk, (0, 0))

    def get_sections(self, request: HttpRequest, record: Session) -> Iterator[Section | None]:
        url = f"{admin_url('baccarat.round', 'changelist')}?{PlayedInFilter.parameter_name}={record.pk}"
        yield self.section(request, "baccarat.round", _played_in(record.pk), url)
        yield from super().get_sections(request, record)

    def record_context(self, request: HttpRequest, record: Session) -> dict[str, Any]:
        rounds = Round.objects.filter(_played_in(record.pk), status=Round.Status.SETTLED).order_by("pk")
        scoreboard = Scoreboard(
            deal(cards.split()) for cards in rounds.values_list(standing_cards(), flat=True)
        )
        roads = drawing.whole_boards(scoreboard) if scoreboard.counts.rounds else []
        return super().record_context(request, record) | {"roads": roads, "counts": scoreboard.counts}

    def during(self, period: Period) -> Q:
        return Q(gaming_day__range=period.days, started_at__lte=period.end, last_played_at__gte=period.start)
