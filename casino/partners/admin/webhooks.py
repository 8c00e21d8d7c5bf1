"""The delivery log: each webhook, what it carried, and how each attempt went."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest
from django.template.defaultfilters import pluralize
from django.utils.html import format_html

from accounts.admin.common.actions import FormAction
from accounts.admin.common.base import ReadOnlyAdmin
from accounts.admin.common.columns import Column, Link, Time
from accounts.core.refusals import Refusal
from accounts.core.web import signed_in
from accounts.models import User
from casino.partners.events import feed
from casino.partners.models import WebhookDelivery
from casino.partners.webhooks import log

Status = WebhookDelivery.Status


def _status(delivery: WebhookDelivery) -> str:
    if delivery.status == Status.DELIVERED or not delivery.failures:
        return delivery.get_status_display()
    text = "Failed" if delivery.status == Status.FAILED else "Being retried"
    return format_html('<strong class="fault">{}</strong>', text)


class SendAgain(FormAction):
    name, label, permission, form_class = "send", "Send again", log.SEND_AGAIN, forms.Form

    def describe(self, record: WebhookDelivery) -> str:
        return f"This sends the same event, with the same id, to the address that {record.partner} has now."

    def obstacle(self, user: User, record: WebhookDelivery) -> Refusal | None:
        return log.obstacle(record.partner)

    def perform(self, request: HttpRequest, record: WebhookDelivery, values: dict[str, Any]) -> str:
        log.send_again(signed_in(request), record)
        return "It is on its way."


class SendAllAgain(SendAgain):
    name, label = "send_all", "Send all failed again"

    def describe(self, record: WebhookDelivery) -> str:
        return f"This sends every webhook for {record.partner} that has failed or is being retried."

    def perform(self, request: HttpRequest, record: WebhookDelivery, values: dict[str, Any]) -> str:
        count = log.send_all_again(signed_in(request), record.partner)
        return f"{count:,} {pluralize(count, 'is on its,are on their')} way." if count else "None has failed."


@admin.register(WebhookDelivery)
class WebhookDeliveryAdmin(ReadOnlyAdmin):
    list_display = (
        Column("pk", "id"),
        Time("event.created_at", "time"),
        Link("partners.partner", "partner_id", "partner", "partner.name"),
        Column("event.type", "type"),
        Column(_status, "status"),
        Column(lambda delivery: len(delivery.attempts), "attempts"),
        Time("due_at", "next attempt"),
    )
    details = (Link("accounts.wallet", "event.player_id", "player", "event.player.user.username"),)
    list_select_related = ("partner", "event__player__user")
    list_filter = ("status", "partner")
    lookups = ("partner",)
    search_help_text = "Id, or the event's id"
    form_actions = (SendAgain(), SendAllAgain())
    record_template = "admin/partners/webhook.html"

    def matches(self, term: str) -> Iterator[Q]:
        yield from super().matches(term)
        if match := re.fullmatch(r"evt_([0-9]{1,18})_([0-9a-f]+)", term):
            yield Q(pk=match[1], event__nonce__endswith=match[2])

    def record_context(self, request: HttpRequest, record: WebhookDelivery) -> dict[str, Any]:
        attempts = [
            each | {"at": datetime.fromtimestamp(each["at"], UTC)} for each in reversed(record.attempts)
        ]
        body = json.dumps(feed.shown(record.pk), indent=2, ensure_ascii=False)
        return super().record_context(request, record) | {"attempts": attempts, "body": body}
