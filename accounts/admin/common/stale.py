"""Keeps a form that was opened earlier from undoing a change that it never showed."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from django import forms

from accounts.core.refusals import Code, Refusal

Values = Mapping[str, Any]

_STALE = Code.RULES_CHANGED


def _digest(name: str, value: Any) -> str:
    text = json.dumps([name, value], sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


class EditForm(forms.Form):
    """Call `opened_on` when building the form, and `require_fresh` under the record's lock before saving."""

    opened_as = ""
    """Digests of the values that the form first showed. The page sends them back in a hidden field."""

    def opened_on(self, stored: Values) -> None:
        digests = " ".join(_digest(name, value) for name, value in stored.items())
        self.opened_as = self.data.get("opened_as", "") if self.is_bound else digests

    def showed(self, name: str, value: Any) -> bool:
        return _digest(name, value) in self.opened_as.split()

    def require_fresh(self, stored: Values, wanted: Values) -> None:
        """Only the values in `wanted` count. Saving what is already stored is harmless, and passes."""
        unseen = [name for name in wanted if not self.showed(name, stored[name])]
        if unseen and any(stored[name] != value for name, value in wanted.items()):
            if not self.opened_as:  # The page came from an earlier release, which sent none.
                raise Refusal(_STALE, "This form is out of date, so nothing was saved.")
            labels = ", ".join(str(self[name].label) if name in self.fields else name for name in unseen)
            message = "This has changed since you opened it ({fields}), so nothing was saved."
            raise Refusal(_STALE, message, fields=labels)

    @property
    def is_stale(self) -> bool:
        return self.has_error("__all__", _STALE)
