"""What a revenue page is asked to show. It is all in the address, so any view can be bookmarked or sent on."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.models import Role, User
from baccarat.models import ShiftPlan, Table
from baccarat.staffing.shifts import FIRST_SHIFTS
from casino.revenue import names
from casino.revenue.models import FloorDay
from casino.revenue.pages.period import PeriodForm
from casino.revenue.reading import ORDERS
from casino.revenue.scope import GROUPINGS, NO_DEALER, Scope

OF_A_LINE = ("table", "player", "dealer", "shift")
FILTERS = (*OF_A_LINE, "partner")


class Query(PeriodForm):
    """Once it is valid, it has a `scope`."""

    table = forms.TypedChoiceField(coerce=int, empty_value=None, required=False)
    player = forms.CharField(required=False, max_length=150, widget=forms.TextInput({"placeholder": "All"}))
    dealer = forms.TypedChoiceField(coerce=int, empty_value=None, required=False)
    shift = forms.TypedChoiceField(empty_value=None, required=False)
    partner = forms.TypedChoiceField(coerce=int, empty_value=None, required=False)
    by = forms.ChoiceField(choices=[(name, name) for name in GROUPINGS], widget=forms.HiddenInput)
    order = forms.ChoiceField(
        choices=[(sign + name, name) for name in ORDERS for sign in ("", "-")], required=False
    )
    page = forms.IntegerField(min_value=1, max_value=1_000_000)

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request, by=GROUPINGS[0], page=1)
        self._usernames: dict[int, str] = {}
        self._routes = {name: reverse(f"revenue:{name}") for name in ("overview", "bets")}
        for name, choices in _choices(self.data.get("dealer", "")).items():
            self.fields[name].choices = [("", "All"), *choices]  # type: ignore[attr-defined]

    def clean_player(self) -> int | None:
        if not (username := self.cleaned_data["player"]):
            return None
        player = User.objects.named(username) if username.isprintable() else None
        if player is None or not hasattr(player, "wallet"):
            raise forms.ValidationError(f"There is no player “{username}”.")
        self._usernames[player.pk] = player.username
        return player.pk

    def clean(self) -> None:
        super().clean()
        if not self.errors:
            self.scope = Scope(*(self.cleaned_data[name] for name in ("first", "last", *FILTERS)))

    @property
    def has_partners(self) -> bool:
        """A house without any is offered no such choice."""
        return len(self.fields["partner"].choices) > 2  # type: ignore[attr-defined]

    def controls(self) -> list[forms.BoundField]:
        return [self[name] for name in ("first", "last", *(FILTERS if self.has_partners else OF_A_LINE))]

    def names_of(self, by: str, keys: list[Any]) -> dict[Any, str]:
        """Ask for players' names before making their addresses, which carry those."""
        found = names.of_groups(by, keys)
        if by == "player":
            self._usernames |= found
        return found

    def url(self, route: str, scope: Scope, **more: Any) -> str:
        values = vars(scope) | {"player": scope.player and self._usernames[scope.player]} | more
        return f"{self._routes[route]}?{urlencode({k: v for k, v in values.items() if v not in (None, '')})}"

    def narrowed_to(self) -> list[tuple[str, str]]:
        """Each filter in use, and its value in words."""
        keys = {name: key for name in FILTERS if (key := getattr(self.scope, name)) is not None}
        return [(name, self.names_of(name, [key])[key]) for name, key in keys.items()]

    def pages(self, route: str, has_more: bool, **more: Any) -> dict[str, Any]:
        number = self.cleaned_data["page"]
        return {
            "number": number,
            "previous": number > 1 and self.url(route, self.scope, page=number - 1, **more),
            "next": has_more and self.url(route, self.scope, page=number + 1, **more),
        }

    def answer(self, template: str, **context: Any) -> HttpResponse:
        shared: dict[str, Any] = {"query": self, "title": "Revenue"}
        if self.is_valid():
            shared["is_provisional"] = self.is_provisional
        context = admin.site.each_context(self.request) | shared | context
        status = 200 if self.is_valid() else 400
        return render(self.request, f"admin/revenue/{template}.html", context, status=status)


def _choices(dealer: str) -> dict[str, list[tuple[Any, str]]]:
    """Whoever dealt is a choice, whatever their role is now."""
    dealt = Q(role=Role.DEALER) | Q(pk__in=FloorDay.objects.values("dealer").distinct())
    if dealer.isascii() and dealer.isdigit() and len(dealer) <= 18:
        dealt |= Q(pk=int(dealer))  # They may have dealt only today.
    dealers = User.objects.filter(dealt).order_by("username").values_list("pk", "username")
    shifts = {shift.name for shift in FIRST_SHIFTS}.union(*ShiftPlan.objects.values_list("names", flat=True))
    return {
        "table": list(Table.objects.order_by("name").values_list("pk", "name")),
        "dealer": [(NO_DEALER, names.WITHOUT_DEALER), *dealers],
        "shift": [(name, name) for name in sorted(shifts)],
        "partner": list(names.of_groups("partner", ()).items()),
    }
