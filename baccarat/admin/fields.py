"""Odds and rates, read exactly."""

import re
from fractions import Fraction
from typing import Any

from django import forms

from accounts.core.typed import numerals
from baccarat.engine.rules import ratio_text

# Bounded, because Fraction itself would work out every digit of 1e999999.
_DECIMAL = re.compile(r"[0-9]{1,6}(\.[0-9]{0,9})?|\.[0-9]{1,9}")
_RATIO = re.compile(r"([0-9]{1,6}) ?(?:/|:|to) ?([1-9][0-9]{0,2})")


class _ExactField(forms.Field):
    advice: str

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"autocomplete": "off"}

    def prepare_value(self, value: Any) -> Any:
        return ratio_text(value) if isinstance(value, Fraction) else value

    def to_python(self, value: Any) -> Fraction | None:
        if not (text := numerals.decimal_text(value or "")):
            return None
        if ratio := _RATIO.fullmatch(text):
            return Fraction(int(ratio[1]), int(ratio[2]))
        if not _DECIMAL.fullmatch(text):
            raise forms.ValidationError(self.advice)
        return Fraction(text)


class OddsField(_ExactField):
    advice = "Write odds above zero, like 8, 0.95 or 3/2."

    def validate(self, value: Fraction | None) -> None:
        if not value:
            raise forms.ValidationError(self.advice)


class RateField(_ExactField):
    """Typed in percent. Its initial and cleaned values are a share of one."""

    advice = "Write a percentage from 0 to below 100, like 5 or 2.75."

    def prepare_value(self, value: Any) -> Any:
        return super().prepare_value(value * 100 if isinstance(value, Fraction) else value)

    def to_python(self, value: Any) -> Fraction:
        rate = super().to_python(numerals.plain(value or "").removesuffix("%"))
        if rate is None or rate >= 100:
            raise forms.ValidationError(self.advice)
        return rate / 100
