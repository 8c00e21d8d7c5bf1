"""Form fields that pages and admin share."""

from typing import Any

from django import forms
from django.core.validators import MinValueValidator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.core import money
from accounts.core.refusals import Refusal
from accounts.core.typed import numerals
from accounts.models.protection import MAX_MINUTES, Scope


class AmountField(forms.Field):
    """An amount as people type it. Its initial and cleaned values are minor units."""

    widget = forms.TextInput

    def __init__(self, *, signed: bool = False, **options: Any) -> None:
        """Only a `signed` amount may be zero or less."""
        super().__init__(**options)
        self.signed = signed

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"inputmode": "decimal", "autocomplete": "off"}

    def prepare_value(self, value: Any) -> Any:
        return money.to_text(value) if isinstance(value, int) else value

    def to_python(self, value: Any) -> int | None:
        if value is None or not str(value).strip():
            return None
        try:
            amount = money.from_typed(str(value))
        except Refusal as refusal:
            raise forms.ValidationError(refusal.detail, code=refusal.code) from None
        if amount <= 0 and not self.signed:
            raise forms.ValidationError(_("Enter an amount above zero."), code="not_positive")
        return amount


class WholeNumberField(forms.IntegerField):
    """A text box, since browsers drop or refuse some digits and separators typed into a number box."""

    widget = forms.TextInput

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"inputmode": "numeric", "autocomplete": "off"}

    def to_python(self, value: Any) -> int | None:
        if value is None or not str(value).strip():
            return None
        if (number := numerals.whole_number(str(value))) is None:
            raise forms.ValidationError(self.error_messages["invalid"], code="invalid")
        return number


def limit_field(scope: Scope, **options: Any) -> forms.Field:
    """The field for a limit's value, which may be zero."""
    label = scope.label.capitalize()
    if not scope.is_money:
        label = _("{limit}, in minutes").format(limit=label)
        return WholeNumberField(label=label, min_value=0, max_value=MAX_MINUTES, **options)
    not_negative = MinValueValidator(0, gettext_lazy("A limit cannot be below zero."))
    return AmountField(label=label, signed=True, validators=[not_negative], **options)
