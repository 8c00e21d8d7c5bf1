"""These only parse the input. The actions check it."""

from collections.abc import Iterable
from typing import Any

from django import forms

from accounts.admin.common.stale import EditForm
from accounts.models import User
from baccarat.models import Table
from casino.delivery import recipients, schedules
from casino.delivery.models import Schedule
from casino.reports.kinds import KINDS
from casino.reports.models import Report


class RecipientsField(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    def __init__(self, people: Iterable[User], kinds: Iterable[str], **options: Any) -> None:
        self.kinds = list(kinds)
        offered = User.objects.filter(pk__in=[user.pk for user in people]).order_by("username")
        errors = {"invalid_choice": "Someone whom you ticked may no longer read these reports."}
        widget = forms.CheckboxSelectMultiple
        super().__init__(
            offered, label="Recipients", widget=widget, required=False, error_messages=errors, **options
        )

    def label_from_instance(self, user: Any) -> str:
        note = recipients.unreachable(user, self.kinds).lower() or user.email
        return f"{user} ({user.get_role_display().lower()}, {note})"


class ScheduleForm(forms.ModelForm[Schedule], EditForm):
    name = forms.CharField(
        max_length=schedules.MAX_NAME_LENGTH, help_text="It is the mail's subject, with the period."
    )
    kinds = forms.MultipleChoiceField(
        label="Reports",
        widget=forms.CheckboxSelectMultiple,
        choices=[(kind.name, kind.title) for kind in KINDS.values()],
        required=False,
        help_text="They go in one mail, with the seal of the period's last day. Tick none to send only the seal.",
    )
    format = forms.ChoiceField(
        choices=[choice for choice in Report.Format.choices if choice[0] != Report.Format.ZIP]
    )
    group_by = forms.ChoiceField(
        label="Group revenue by",
        choices=[(each, each.capitalize()) for kind in KINDS.values() for each in kind.groupings],
        required=False,
    )
    table = forms.ModelChoiceField(Table.objects.all(), empty_label="All tables", required=False)
    player = forms.CharField(
        required=False, max_length=150, help_text="A username. Leave it empty for all players."
    )
    from_last_period = forms.BooleanField(label="Also send the last whole period now", required=False)

    class Meta:
        model = Schedule
        fields = schedules.EDITABLE
        labels = {"csv_style": "CSV style", "links_only": "Send links, never files"}
        help_texts = {
            "frequency": "Each is sent once its last gaming day has closed.",
            "links_only": "Mail is not private, and a link needs a login. Large files always go as links.",
        }

    def __init__(self, data: Any, instance: Schedule | None, initial: dict[str, Any]) -> None:
        super().__init__(data, instance=instance, initial=initial)
        current = list(instance.recipients.all()) if instance else []
        self.fields["recipients"] = RecipientsField(
            [*recipients.candidates(), *current],
            (),
            help_text="Each must have the right to read these reports, now and whenever they are sent.",
        )
        self.order_fields(["name", "frequency", "kinds", "group_by", "recipients"])
        if instance:
            del self.fields["from_last_period"]
            self.initial.update({"recipients": current, "player": str(instance.player or "")})
            self.opened_on(schedules.summary(instance))

    def clean_name(self) -> str:
        """Django would otherwise quote the constraint's name."""
        name: str = self.cleaned_data["name"]
        if Schedule.objects.filter(name__iexact=name).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError("That name is taken.")
        return name

    def clean_group_by(self) -> str:
        """The field is hidden, but still sent, when no report can be grouped."""
        is_used = any(KINDS[kind].groupings for kind in self.cleaned_data.get("kinds", ()))
        return self.cleaned_data["group_by"] if is_used else ""

    def clean_player(self) -> User | None:
        if not (name := self.cleaned_data["player"]):
            return None
        if name.isprintable() and (player := User.objects.named(name)) and player.is_player:
            return player
        raise forms.ValidationError(f"There is no player {name!r}.")


class ResumeForm(forms.Form):
    catch_up = forms.BooleanField(
        label="Send the periods that closed while it was paused", required=False, initial=True
    )
