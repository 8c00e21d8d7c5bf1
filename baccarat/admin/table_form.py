"""The form for a table and its terms. Its grid of bets follows from `SPOTS`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple, cast

from django import forms
from django.conf import settings
from django.core.validators import MinValueValidator
from django.utils.text import slugify
from django.utils.translation import get_language_info

from accounts import audit
from accounts.admin.common.stale import EditForm, Values
from accounts.core import money
from accounts.core.fields import AmountField, WholeNumberField
from accounts.core.refusals import Refusal
from baccarat import tables
from baccarat.admin.chips_field import ChipsField
from baccarat.admin.fields import OddsField, RateField
from baccarat.admin.table_copies import copied_settings
from baccarat.admin.term_values import DEFAULT_PRESET, odds_fields, rules_of, values_of
from baccarat.engine.cards import MAX_DECKS
from baccarat.engine.odds import fresh_chances, percent
from baccarat.engine.rules import PRESETS, Style
from baccarat.engine.shoe import ShoePlan
from baccarat.engine.spots import SPOTS, Spot
from baccarat.models import RuleSet, Table
from baccarat.tables import chip_sizes, video
from baccarat.terms import Limits, Terms

# casino/static/admin-extra/table-form.css hides the same fields.
_UNUSED_BY_MODE: dict[str, tuple[str, ...]] = {
    Table.Mode.PRIVATE: (
        "betting_seconds",
        "countdown",
        "differential",
        "squeeze",
        "squeeze_seconds",
        "video_url",
    ),
    Table.Mode.SHARED: ("countdown", "video_url"),
    Table.Mode.DEALER: ("squeeze", "squeeze_seconds"),
}
_IN_OTHER_PANELS = ("chips", "no_opposite_bets", "main_bet_required")


def _choices(names: Any) -> list[tuple[str, str]]:
    return [(str(name), name.replace("-", " ").capitalize()) for name in names]


def name_fields() -> dict[str, str]:
    """The field for each language's name, by its code. The table's own name serves for English."""
    return {code: tables.name_field(code) for code, _ in settings.LANGUAGES if code != settings.LANGUAGE_CODE}


def editable(table: Table, terms: Terms) -> Values:
    values = {name: getattr(table, name) for name in tables.SETTINGS if name != "names"}
    values["tier"] = table.tier_id
    values |= {field: table.names.get(code, "") for code, field in name_fields().items()}
    return values | {"Rules and bets": RuleSet.columns(terms)}


class BetRow(NamedTuple):
    spot: Spot
    offered: forms.BoundField
    odds: list[tuple[str, forms.BoundField]]
    limits: list[forms.BoundField]
    rtp: Fraction | None

    @property
    def rtp_text(self) -> str:
        return "–" if self.rtp is None else f"{percent(self.rtp)}%"

    @property
    def verdict(self) -> str:
        if self.rtp is None or tables.LOW_RTP <= self.rtp < 1:
            return ""
        return "high" if self.rtp >= 1 else "low"


class TableForm(forms.ModelForm[Table], EditForm):
    """To offer another of the table's own settings, name it in `Meta.fields`."""

    slug = forms.SlugField(
        max_length=50,
        required=False,
        help_text="Ends the table's address. Empty takes it from the name. Earlier addresses keep working.",
    )
    differential = AmountField(
        signed=True,
        required=False,
        validators=[MinValueValidator(0, "The differential cannot be negative.")],
        help_text="The largest gap between all Banker and all Player stakes. Empty means no limit.",
    )
    chips = ChipsField(help_text="Leave these empty, and the chips follow the limits whenever they change.")
    preset = forms.ChoiceField(
        choices=[("", "Choose…"), *_choices(PRESETS)],
        required=False,
        label="Fill in from a preset",
        help_text="Replaces the rules, bets and limits below.",
    )
    style = forms.ChoiceField(choices=_choices(Style), label="Rules")
    commission = RateField(label="Commission, %", required=False, help_text="Kept from each Banker win.")
    decks = WholeNumberField(min_value=1, max_value=MAX_DECKS)
    reshuffle = forms.BooleanField(
        required=False, label="Reshuffle every round", help_text="Otherwise the shoe is dealt down."
    )
    cut_card = WholeNumberField(help_text="Cards from the end of a dealt-down shoe.")
    side_bet_rounds = WholeNumberField(
        min_value=1,
        max_value=999,
        required=False,
        label="Last coup for side bets",
        help_text="In a dealt-down shoe. Empty means 50 with eight decks, and fewer in proportion.",
    )
    low_rtp_confirmed = forms.BooleanField(required=False, label="I mean to offer an RTP below 75%")
    reason = forms.CharField(
        max_length=audit.MAX_REASON_LENGTH, required=False, help_text="For the audit log."
    )

    terms: Terms
    """Set once the form is valid."""

    class Meta:
        model = Table
        fields = (
            "name",
            "slug",
            "mode",
            "state",
            "countdown",
            "betting_seconds",
            "differential",
            "squeeze",
            "squeeze_seconds",
            "video_url",
            "tier",
            "chips",
            "no_opposite_bets",
            "main_bet_required",
        )
        labels = {
            "betting_seconds": "Betting time, seconds",
            "squeeze_seconds": "Squeeze time, seconds",
            "video_url": "Video address (WHEP)",
            "tier": "Reserved for",
        }
        help_texts = {
            "mode": "Fixed once the table is saved.",
            "state": "Pausing or closing lets a round with bets finish.",
            "squeeze_seconds": "For each card. Then the dealer turns it.",
            "countdown": "Closes betting when the time is up. The dealer can still close it sooner.",
            "video_url": "Such as https://video.example.com/studio/whep. Every viewer can see this address.",
        }

    def __init__(
        self, data: Any = None, table: Table | None = None, preset: str = "", original: Table | None = None
    ) -> None:
        """A new table starts from the `original` that it copies, or else from the `preset`."""
        self.stored_terms = table.rule_set.terms if table else None
        preset = preset if preset in PRESETS else DEFAULT_PRESET
        source = table or original
        terms = source.rule_set.terms if source else Terms.preset(preset)
        start = values_of(terms) | {"preset": "" if source else preset}
        super().__init__(
            data, instance=table, initial=start | (copied_settings(original) if original else {})
        )
        if table:
            self.opened_on(editable(table, table.rule_set.terms))
        cast(forms.ModelChoiceField, self.fields["tier"]).empty_label = "Nobody: open to all"  # type: ignore[type-arg]
        self.fields["mode"].required = False
        self.fields["mode"].disabled = table is not None
        for code, name in name_fields().items():
            self.fields[name] = forms.CharField(
                label=f"Name in {get_language_info(code)['name']}",
                initial=self.instance.names.get(code, ""),
                max_length=Table._meta.get_field("name").max_length,
                required=False,
                widget=forms.TextInput({"lang": code}),
            )
        self.rtp: dict[str, Fraction] = {}
        self.usual_chips: list[int] = []
        for key, spot in SPOTS.items():
            self.fields[f"{key}_offered"] = forms.BooleanField(required=False, label=spot.name)
            for line, name in odds_fields(key).items():
                self._add_cell(name, OddsField(), f"{spot.name} odds {spot.lines[line].label}")
            for limit in Limits._fields:
                self._add_cell(f"{key}_{limit}", AmountField(), f"{spot.name} {limit}")
        if not self.is_bound:
            self._price(start)
            self.usual_chips = chip_sizes.derive(terms.limits)

    def _add_cell(self, name: str, field: forms.Field, label: str) -> None:
        field.widget.attrs["aria-label"] = label.strip()
        self.fields[name] = field

    def table_fields(self) -> list[forms.BoundField]:
        name, *others = (each for each in self.Meta.fields if each not in _IN_OTHER_PANELS)
        return [self[each] for each in (name, *name_fields().values(), *others)]

    def bet_rows(self) -> Iterator[BetRow]:
        for key, spot in SPOTS.items():
            yield BetRow(
                spot,
                self[f"{key}_offered"],
                [(spot.lines[line].label, self[name]) for line, name in odds_fields(key).items()],
                [self[f"{key}_{limit}"] for limit in Limits._fields],
                self.rtp.get(key),
            )

    def offered_rows(self) -> list[BetRow]:
        return [row for row in self.bet_rows() if row.offered.value()]

    def folded_rows(self) -> list[BetRow]:
        return [row for row in self.bet_rows() if not row.offered.value()]

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        try:
            tables.check_name(name, self.instance.pk)
        except Refusal as refusal:
            raise forms.ValidationError(refusal.detail) from None
        return name

    def clean_slug(self) -> str:
        slug: str = self.cleaned_data["slug"] or slugify(self.cleaned_data.get("name", ""))[:50]
        if not slug and "name" in self.cleaned_data:
            raise forms.ValidationError("Give a slug in Latin letters, digits and hyphens.")
        return slug

    def clean_mode(self) -> str:
        return str(self.cleaned_data["mode"] or Table.Mode.PRIVATE)

    def clean(self) -> None:
        super().clean()
        self._keep_what_the_mode_ignores()
        self._take_names()
        values = self.cleaned_data
        if values.get("video_url", "") not in ("", self.instance.video_url):
            with self._refusals_shown():
                video.check_address(values["video_url"])
        offered = [spot for spot in SPOTS if values[f"{spot}_offered"]]
        self._drop_errors_of_unused_fields(offered)
        self._price(values)
        plan = self._plan()
        if not offered:
            self.add_error(None, "A table offers at least one bet.")
        # Each bet is checked alone, so that all the refusals show at once.
        for spot in offered:
            if plan and (alone := self._terms([spot], plan)):
                self._check(spot, alone)
        self._check_chips(offered)
        if plan and not self.errors and (terms := self._terms(offered, plan)):
            self.terms = replace(terms, side_bet_rounds=values["side_bet_rounds"])
            self._check_differential()

    @contextmanager
    def _refusals_shown(self, advice: str = "") -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.add_error(refusal.field, f"{refusal.detail} {advice}".strip())

    def _take_names(self) -> None:
        """A name in a language that is no longer offered is kept."""
        values = self.cleaned_data
        names = self.instance.names | {code: values.get(field, "") for code, field in name_fields().items()}
        self.instance.names = {code: name for code, name in names.items() if name}
        if "name" in values:
            for code in name_fields():
                with self._refusals_shown():
                    tables.check_name(names[code] or values["name"], self.instance.pk, code)

    def _check_chips(self, offered: list[str]) -> None:
        limits = self._limits(offered)
        if not limits or not all(0 < least <= most for least, most in limits.values()):
            return
        self.usual_chips = chip_sizes.derive(limits)
        if chips := self.cleaned_data.get("chips"):
            with self._refusals_shown("Or empty every box, and the chips will follow the limits."):
                chip_sizes.check(chips, limits)

    def _check_differential(self) -> None:
        differential, least = self.cleaned_data["differential"], tables.least_differential(self.terms)
        # A table that was saved like this before can still be paused, closed or renamed.
        before = self.stored_terms and (
            self.instance.differential,
            tables.least_differential(self.stored_terms),
        )
        if differential is not None and differential < least and (differential, least) != before:
            self.add_error(
                "differential",
                f"Give at least {money.display(least)}, the minimum bet, or a round's first bet would be refused.",
            )

    def _keep_what_the_mode_ignores(self) -> None:
        values = self.cleaned_data
        mode = values.get("mode", Table.Mode.PRIVATE)
        unused = list(_UNUSED_BY_MODE[mode])
        if not values["squeeze"]:
            unused.append("squeeze_seconds")
        if mode == Table.Mode.DEALER and not values["countdown"]:
            unused.append("betting_seconds")
        for name in unused:
            self.errors.pop(name, None)
            values[name] = getattr(self.instance, name)
        if mode == Table.Mode.DEALER:
            values["reshuffle"] = False

    def _drop_errors_of_unused_fields(self, offered: list[str]) -> None:
        if self.cleaned_data.get("style") != Style.COMMISSION:
            self.errors.pop("commission", None)
        for spot in SPOTS.keys() - offered:
            for name in (*odds_fields(spot).values(), f"{spot}_minimum", f"{spot}_maximum"):
                self.errors.pop(name, None)

    def _price(self, values: dict[str, Any]) -> None:
        for spot in SPOTS:
            if "decks" in values and (rules := rules_of(values, [spot])):
                self.rtp[spot] = fresh_chances(values["decks"]).rtp(rules, spot)

    def _plan(self) -> ShoePlan | None:
        values = self.cleaned_data
        try:
            return ShoePlan(values["decks"], values["reshuffle"], values["cut_card"])
        except KeyError:
            return None
        except ValueError as error:
            self.add_error("cut_card", str(error))
            return None

    def _limits(self, spots: list[str]) -> dict[str, Limits] | None:
        """This and the next give None if a field that they need has an error."""
        values = self.cleaned_data
        try:
            return {spot: Limits(values[f"{spot}_minimum"], values[f"{spot}_maximum"]) for spot in spots}
        except KeyError:
            return None

    def _terms(self, spots: list[str], plan: ShoePlan) -> Terms | None:
        limits, rules = self._limits(spots), rules_of(self.cleaned_data, spots)
        return Terms(rules, limits, plan) if rules and limits else None

    def _check(self, spot: str, terms: Terms) -> None:
        # Closing or renaming a table does not ask again about an RTP that it already offers.
        unchanged = self.stored_terms is not None and self.stored_terms.rtp.get(spot) == terms.rtp[spot]
        confirmed = unchanged or self.cleaned_data["low_rtp_confirmed"]
        try:
            tables.check_terms(self.cleaned_data.get("mode", ""), terms, low_rtp_confirmed=confirmed)
        except Refusal as refusal:
            self.add_error(
                f"{spot}_offered" if refusal.field == spot else refusal.field or None, refusal.detail
            )
