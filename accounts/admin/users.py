"""Logins, for the administrator. The role is the only right there is to give."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import BaseUserCreationForm, SetPasswordForm
from django.db.models import Q
from django.http import HttpRequest

from accounts.admin.common.actions import FormAction, reason_field
from accounts.admin.common.columns import Column, Time
from accounts.admin.common.editable import EditableAdmin
from accounts.admin.common.stale import EditForm, Values
from accounts.admin.invitations import Invite
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.core.web import signed_in
from accounts.identity import two_factor, users
from accounts.models import Role, User
from accounts.models.people import name_key


class NewUserForm(BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ("username", "role", *users.NAMES, "email")
        help_texts = {
            "role": "A player gets an empty wallet. Staff cannot play.",
            "last_name": "For staff. A player's name goes on their page under Players.",
        }

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.fields["password1"].required = self.fields["password2"].required = False
        self.fields["password1"].help_text = "Leave it empty to invite them by mail to choose their own."

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        if values.get("password1", "") != values.get("password2", ""):
            self.add_error("password2", self.error_messages["password_mismatch"])
        elif not values.get("password1") and values.get("email") == "":
            self.add_error("email", "Give an address for the invitation, or set a password.")
        return values

    def set_password_and_save(
        self, user: User, password_field_name: str = "password1", commit: bool = True
    ) -> User:
        """With no password, the user gets one that cannot be used."""
        user.set_password(self.cleaned_data[password_field_name] or None)
        return user

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if User.objects.named(username):
            raise forms.ValidationError("That name is taken.")
        return username


def _editable(user: User) -> Values:
    return {name: getattr(user, name) for name in users.EDITABLE}


class UserForm(forms.ModelForm[User], EditForm):
    role = forms.ChoiceField(help_text="A player never becomes staff, nor staff a player.")
    reason = reason_field("For the audit log.", required=False)

    class Meta:
        model = User
        fields = users.EDITABLE
        help_texts = {"is_active": "Untick to stop this person signing in."}

    def __init__(self, data: Any, instance: User) -> None:
        super().__init__(data, instance=instance)
        self.opened_on(_editable(instance))
        if instance.is_player:
            for name in users.NAMES:
                del self.fields[name]
        role: Any = self.fields["role"]
        role.choices = [each for each in Role.choices if (each[0] == Role.PLAYER) == instance.is_player]


class SetPassword(FormAction):
    name = "password"
    label = "Set password"
    permission = "accounts.change_user"

    def obstacle(self, user: User, record: User) -> Refusal | None:
        return users.why_no_login(record)

    def get_form(self, record: User, data: Any) -> forms.Form:
        return SetPasswordForm(record, data)

    def fingerprint(self, values: dict[str, Any]) -> object:
        """Leave the password out of the idempotency record, which would store a fast hash of it."""
        return None

    def perform(self, request: HttpRequest, record: User, values: dict[str, Any]) -> str:
        users.set_password(signed_in(request), record, values["new_password1"])
        if record == request.user:
            update_session_auth_hash(request, record)
        return f"{record} has a new password."


class ResetTwoFactorForm(forms.Form):
    reason = reason_field("Say how you checked who asked.")


class ResetTwoFactor(FormAction):
    name = "reset_two_factor"
    label = "Reset two-factor login"
    permission = "accounts.change_user"
    form_class = ResetTwoFactorForm

    def obstacle(self, user: User, record: User) -> Refusal | None:
        if not two_factor.app_of(record):
            return Refusal(Code.WRONG_STATE, "{user} has no authenticator app.", user=record)
        return None

    def describe(self, record: User) -> str:
        return (
            "Removes the app, recovery codes and API tokens. The password is then enough to set up a new app."
        )

    def perform(self, request: HttpRequest, record: User, values: dict[str, Any]) -> str:
        two_factor.reset(signed_in(request), record, values["reason"])
        return f"{record} can set up a new authenticator app."


class InviteUser(Invite):
    permission = "accounts.change_user"


@admin.register(User)
class UserAdmin(EditableAdmin):
    list_display = (
        "username",
        Column(User.get_full_name, "name"),
        "role",
        "email",
        "is_active",
        Time("last_login", "last sign-in"),
    )
    list_filter = ("role", "is_active")
    search_help_text = "Name, email or id"
    form_actions = (InviteUser(), SetPassword(), ResetTwoFactor())
    related = {"accounts.outgoingmail": "recipient"}

    def matches(self, term: str) -> Iterator[Q]:
        yield from super().matches(term)
        yield Q(username_key__startswith=name_key(term))
        yield Q(email__iexact=term)
        yield Q(*(Q(first_name__icontains=word) | Q(last_name__icontains=word) for word in term.split()))

    def build_form(self, request: HttpRequest, record: User | None, data: Any) -> forms.BaseForm:
        return UserForm(data, record) if record else NewUserForm(data)

    def response_add(self, request: HttpRequest, obj: User, post_url_continue: str | None = None) -> Any:
        if not obj.has_usable_password():
            messages.success(request, f"An invitation is on its way to {obj}.")
        return super().response_add(request, obj, post_url_continue)

    @action
    def store(self, user: User, form: NewUserForm | UserForm) -> User:
        if isinstance(form, UserForm):
            stored = User.objects.select_for_update(no_key=True).get(pk=form.instance.pk)
            form.require_fresh(_editable(stored), _editable(form.instance))
            return users.change(user, form.instance, form.cleaned_data["reason"])
        return users.create(user, form.save(commit=False))
