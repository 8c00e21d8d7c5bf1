"""A button on a record that leads to a form, which calls an action and shows its refusal."""

import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.shortcuts import redirect

from accounts import audit
from accounts.admin.common.columns import admin_url
from accounts.admin.common.stale import EditForm, Values
from accounts.core.keys import idempotency
from accounts.core.refusals import Code, Refusal
from accounts.core.web import signed_in
from accounts.models import User

T = TypeVar("T")

_KEY_ADVICE = {
    Code.KEY_REQUIRED: "This form was incomplete and nothing was done. Send it again.",
    Code.KEY_REUSED: "This form was already sent with other values, and that was carried out. "
    "Send it again only if you mean to do this as well.",
}


def lasting(advice: str = "") -> str:
    """The help for text that outlasts the erasure of a player's details."""
    return f"{advice} This can never be erased, so leave personal details out.".lstrip()


def reason_field(advice: str = "", **options: Any) -> forms.CharField:
    return forms.CharField(max_length=audit.MAX_REASON_LENGTH, help_text=lasting(advice), **options)


class ReasonForm(forms.Form):
    reason = reason_field()


def attempt(form: forms.BaseForm, work: Callable[[], T]) -> T | None:
    """Do the work if the form is valid. A refusal becomes an error beside its field, and gives None."""
    if not form.is_valid():
        return None
    try:
        return work()
    except Refusal as refusal:
        error = forms.ValidationError(_KEY_ADVICE.get(refusal.code, refusal.detail), code=refusal.code)
        form.add_error(refusal.field if refusal.field in form.fields else None, error)
        return None


class FormAction(ABC):
    """List an instance in an admin's `form_actions`. Its page is `admin:APP_MODEL_NAME`.

    Unfold's own actions have no idempotency key, cannot show a refusal on their form, and answer only "forbidden"
    when someone else has got there first.
    """

    name: ClassVar[str]
    label: ClassVar[str]
    permission: ClassVar[str]
    form_class: ClassVar[type[forms.Form]]
    template: ClassVar[str] = "admin/office/form.html"

    @abstractmethod
    def perform(self, request: HttpRequest, record: Any, values: dict[str, Any]) -> Any:
        """Call the action, and say what it did. The answer is stored with the key, and given to `announce`."""

    def announce(self, request: HttpRequest, outcome: Any) -> None:
        messages.success(request, outcome)

    def refused(self, form: Any, refusal: Refusal) -> None:  # noqa: B027
        """Change the form that is about to be shown again, if the refusal calls for that."""

    def obstacle(self, user: User, record: Any) -> Refusal | None:
        """Why this cannot be done now, if so. It hides the button, and takes the place of the form."""
        return None

    def lock(self, record: Any) -> Any:
        """Take the action's first lock and read the record again, so that `check` sees it as it is now.

        This is not needed if the action itself refuses whatever may have changed since the form was opened.
        """
        return None

    def check(self, user: User, locked: Any, form: Any) -> None:
        if obstacle := self.obstacle(user, locked):
            raise obstacle

    def context(self, user: User, record: Any) -> dict[str, Any]:
        """More for the form's page: `cautions`, or a `review`."""
        return {}

    def describe(self, record: Any) -> str:
        return ""

    def get_form(self, record: Any, data: Any) -> forms.Form:
        return self.form_class(data)

    def fingerprint(self, values: dict[str, Any]) -> object:
        """The values that tell a repeat from a different request. A hash of them is stored with the key."""
        return values

    def view(self, request: HttpRequest, object_id: str, model_admin: Any) -> Any:
        user = signed_in(request)
        if not user.has_perm(self.permission):
            raise PermissionDenied
        record = model_admin.get_record(request, object_id)
        back = admin_url(model_admin.opts.label_lower, "change", record.pk)
        form = self.get_form(record, request.POST if request.method == "POST" else None)
        form.files = request.FILES
        key = request.POST.get("key")

        def perform() -> Any:
            if locked := self.lock(record):
                self.check(user, locked, form)
            return self.perform(request, record, form.cleaned_data)

        def perform_once() -> Any:
            try:
                return idempotency.once(user, key, request.path, self.fingerprint(form.cleaned_data), perform)
            except Refusal as refusal:
                self.refused(form, refusal)
                raise

        if outcome := attempt(form, perform_once):
            self.announce(request, outcome)
            return redirect(back)
        if form.is_bound:  # Someone else may have got there while this request waited.
            record = model_admin.get_record(request, object_id)
        page = {"title": f"{self.label}: {record}", "form": form, "back": back}
        if obstacle := self.obstacle(user, record):
            return model_admin.render(
                request, "admin/office/obstacle.html", record, obstacle=obstacle, **page
            )
        key_is_spent = any(form.has_error("__all__", code) for code in _KEY_ADVICE)
        return model_admin.render(
            request,
            self.template,
            record,
            description=self.describe(record),
            key=key if key and not key_is_spent else uuid.uuid4().hex,
            submit_label=self.label,
            **page,
            **self.context(user, record),
        )


class EditAction(FormAction):
    """Replaces stored values, so it refuses a form that was opened before they last changed."""

    form_class: ClassVar[type[EditForm]]

    @abstractmethod
    def lock(self, record: Any) -> Any: ...

    @abstractmethod
    def stored(self, record: Any) -> dict[str, Any]:
        """The values that the form edits, by field name."""

    def wanted(self, stored: Values, values: Values) -> Values:
        """What saving would write."""
        return {name: values[name] for name in stored if name in values}

    def get_form(self, record: Any, data: Any) -> EditForm:
        stored = self.stored(record)
        form = self.form_class(data, initial=stored)
        form.opened_on(stored)
        return form

    def check(self, user: User, locked: Any, form: EditForm) -> None:
        super().check(user, locked, form)
        stored = self.stored(locked)
        form.require_fresh(stored, self.wanted(stored, form.cleaned_data))
