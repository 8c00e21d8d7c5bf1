"""The base class of admins whose records can be added and changed."""

from typing import Any

from django import forms
from django.contrib.admin import ModelAdmin
from django.db import IntegrityError
from django.db.models import Model
from django.http import HttpRequest

from accounts.admin.common.actions import attempt
from accounts.admin.common.base import ReadOnlyAdmin
from accounts.admin.common.columns import admin_url
from accounts.core.web import signed_in
from accounts.models import User


class EditableAdmin(ReadOnlyAdmin):
    """Saves through an action and shows its refusal on the form, which Django's own view cannot. Never deletes."""

    form_template = "admin/office/form.html"

    def build_form(self, request: HttpRequest, record: Any, data: Any) -> forms.BaseForm:
        raise NotImplementedError

    def store(self, user: User, form: Any) -> Model:
        raise NotImplementedError

    has_add_permission = ModelAdmin.has_add_permission
    has_change_permission = ModelAdmin.has_change_permission

    def changeform_view(
        self,
        request: HttpRequest,
        object_id: str | None = None,
        form_url: str = "",
        extra_context: Any = None,
    ) -> Any:
        if not (self.has_change_permission(request) if object_id else self.has_add_permission(request)):
            return super().changeform_view(request, object_id)
        record = self.get_record(request, object_id) if object_id else None
        title = str(record or f"Add {self.opts.verbose_name}")
        form = self.build_form(request, record, request.POST if request.method == "POST" else None)
        try:
            stored = attempt(form, lambda: self.store(signed_in(request), form))
        except IntegrityError:
            # Another request, perhaps from a double click, took a unique name after this form was checked.
            stored, form = None, self.build_form(request, record, request.POST)
            if form.is_valid():
                raise
        if stored:
            return (self.response_change if record else self.response_add)(request, stored)
        return self.render(
            request,
            self.form_template,
            record,
            title=title,
            form=form,
            submit_label="Save",
            back=admin_url(self.opts.label_lower, "changelist"),
            **(self.record_context(request, record) if record else {}),
        )
