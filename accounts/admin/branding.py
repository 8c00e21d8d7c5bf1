"""The house's name, colour, logo and terms, for the administrator."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html

from accounts import audit
from accounts.admin.common.actions import EditAction
from accounts.admin.common.base import ReadOnlyAdmin, Section
from accounts.admin.common.columns import Column, admin_url, time_text
from accounts.admin.common.stale import EditForm, Values
from accounts.branding import brand, colours, editing, images, logos, terms
from accounts.core import languages
from accounts.core.refusals import Refusal
from accounts.core.web import signed_in
from accounts.models import Brand, Terms, User, Wallet


def site_header(request: HttpRequest) -> str:
    return brand.of(request).name


def site_title(request: HttpRequest) -> str:
    return f"Back office · {site_header(request)}"


def _at_most(kilobytes: int) -> dict[str, object]:
    """For forms.js. The server drops a request that is too large before any form can say what is wrong."""
    return {"data-max-bytes": kilobytes * 1000, "data-too-large": f"This may have at most {kilobytes} kB."}


def _kilobytes_together() -> int:
    """What one request can hold, less room for the form's other fields."""
    limit: int = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    return limit // 1000 - 12


class _BrandAction(EditAction):
    permission = editing.PERMISSION

    def lock(self, record: Brand) -> Brand:
        return editing.lock()


class DetailsForm(EditForm):
    name = forms.CharField(
        max_length=editing.LONGEST["name"],
        required=False,
        help_text="On pages, in mail and in authenticator apps. If it is empty, CASINO_NAME is used.",
    )
    accent = forms.CharField(
        label="Accent colour",
        required=False,
        help_text="Such as #1e90ff. A dark colour is lightened until it can be read. If it is empty, gold is used.",
    )
    contact = forms.CharField(
        max_length=editing.LONGEST["contact"],
        required=False,
        help_text="How players reach you. Email and web addresses become links.",
    )
    helpline = forms.CharField(
        max_length=editing.LONGEST["helpline"],
        required=False,
        help_text="Your country's gambling helpline. If it is empty, CASINO_HELPLINE is used.",
    )
    reason = forms.CharField(max_length=audit.MAX_REASON_LENGTH)


class ChangeDetails(_BrandAction):
    name = "details"
    label = "Change details"
    form_class = DetailsForm

    def stored(self, record: Brand) -> dict[str, Any]:
        return editing.details_of(record)

    def perform(self, request: HttpRequest, record: Brand, values: dict[str, Any]) -> str:
        editing.change_details(signed_in(request), **values)
        return "The new details are in force."


class LogoForm(EditForm):
    logo = forms.FileField(
        required=False,
        widget=forms.FileInput({"accept": ",".join(logos.FORMATS), **_at_most(logos.MAX_KILOBYTES)}),
        help_text=f"A PNG, JPEG, WebP or GIF of at most {logos.MAX_KILOBYTES} kB, with {logos.MIN_SIDE} to "
        f"{logos.MAX_SIDE} pixels on each side. It is shown on a dark ground. A square of 512 pixels is best.",
    )
    remove = forms.BooleanField(label="Go back to the default logo", required=False)
    reason = forms.CharField(max_length=audit.MAX_REASON_LENGTH)

    def clean_logo(self) -> dict[str, bytes]:
        """The images are drawn here, before any lock is taken."""
        upload = self.cleaned_data["logo"] if self.files.get("logo") else None
        try:
            return logos.draw(upload.name, upload.read()) if upload else {}
        except Refusal as refusal:
            raise forms.ValidationError(refusal.detail) from None

    def clean(self) -> None:
        if "logo" in self.cleaned_data and bool(self.cleaned_data["logo"]) == self.cleaned_data["remove"]:
            self.add_error("logo", "Either choose a file or tick the box below.")


class ChangeLogo(_BrandAction):
    name = "logo"
    label = "Change logo"
    form_class = LogoForm

    def stored(self, record: Brand) -> dict[str, Any]:
        return {"logo": record.logo}

    def wanted(self, stored: Values, values: Values) -> Values:
        return {"logo": editing.digest_of(values["logo"])}

    def fingerprint(self, values: dict[str, Any]) -> object:
        return values | {"logo": editing.digest_of(values["logo"])}

    def perform(self, request: HttpRequest, record: Brand, values: dict[str, Any]) -> str:
        editing.change_logo(signed_in(request), values["logo"], values["reason"])
        return "The new logo is in force." if values["logo"] else "The default logo is back."


class TermsForm(EditForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        limits = _at_most(editing.MAX_TERMS_KILOBYTES) | {
            "data-max-together": _kilobytes_together() * 1000,
            "data-too-large-together": f"All the languages together may have at most {_kilobytes_together()} kB.",
        }
        for code, name in languages.names().items():
            text = forms.Textarea({"lang": code, **limits})
            self.fields[code] = forms.CharField(label=name, required=False, widget=text)
        self.fields["reason"] = forms.CharField(max_length=audit.MAX_REASON_LENGTH)

    def is_multipart(self) -> bool:
        """Sent as an ordinary form, Chinese would take three times the bytes."""
        return True


class PublishTerms(_BrandAction):
    name = "terms"
    label = "Publish terms"
    form_class = TermsForm

    def describe(self, record: Brand) -> str:
        return (
            "This makes a new version, which can never be changed, and which everyone who signs up must accept. "
            f"Give plain text of up to {editing.MAX_TERMS_KILOBYTES} kB in each language that you have. "
            "Empty them all to stop asking for terms."
        )

    def stored(self, record: Brand) -> dict[str, Any]:
        texts = record.terms.texts if record.terms else {}
        return {code: texts.get(code, "") for code in languages.names()}

    def perform(self, request: HttpRequest, record: Brand, values: dict[str, Any]) -> str:
        version = editing.publish_terms(signed_in(request), values, values["reason"])
        return f"Version {version} of the terms is in force." if version else "No terms are in force."


def _terms_link(version: int, query: str = "") -> str:
    address = reverse("terms", args=[version]) + query
    return format_html('<a class="record-link" href="{}">Version {}</a>', address, version)


def _acceptance(person: User | Wallet) -> str:
    if not (accepted := terms.last_accepted(person.pk)):
        return ""
    link = _terms_link(accepted.terms_id, f"?lang={accepted.language}")
    return format_html("{}, <time>{}</time>", link, time_text(accepted.accepted_at))


TERMS_ACCEPTED = Column(_acceptance, "terms accepted")


@admin.register(Brand)
class BrandAdmin(ReadOnlyAdmin):
    list_display = (
        Column(lambda row: row.name or settings.CASINO_NAME, "name"),
        Column("contact"),
        Column(lambda row: row.helpline or settings.CASINO_HELPLINE, "helpline"),
        Column(lambda row: row.accent or "Gold", "accent colour"),
        Column(lambda row: row.terms_id and _terms_link(row.terms_id), "terms in force"),
    )
    record_template = "admin/branding/brand.html"
    form_actions = (ChangeDetails(), ChangeLogo(), PublishTerms())

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Brand | None:
        """The row is not stored until the first change."""
        return brand.stored() if str(object_id) == "1" else None

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return redirect(admin_url("accounts.brand", "change", 1))

    def get_sections(self, request: HttpRequest, record: Brand) -> Iterator[Section]:
        rows = [
            [
                _terms_link(each.version),
                time_text(each.published_at),
                each.published_by,
                ", ".join(name for code, name in languages.names().items() if code in each.texts),
            ]
            for each in Terms.objects.select_related("published_by").order_by("-version")
        ]
        yield Section("Terms", ["version", "published", "by", "languages"], rows, False, "")

    def record_context(self, request: HttpRequest, record: Brand) -> dict[str, Any]:
        branding = brand.of(request)
        preview = {
            "name": branding.name,
            "logo": images.url(branding, "header.webp"),
            "icon": images.url(branding, "icon-192.png"),
            "shades": colours.shades(branding.accent) if branding.accent else None,
        }
        return super().record_context(request, record) | {"preview": preview}
