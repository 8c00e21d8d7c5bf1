import json
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts.core import money
from accounts.core.actions import action
from accounts.core.refusals import Refusal
from casino.partners import setup, tokens
from casino.partners.models import Partner

REASON = "From the command line"


class Command(BaseCommand):
    help = "Add or change a partner, and print a new token and its webhook secret."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="If there is such a partner, only the options given change.")
        parser.add_argument("--webhook", metavar="URL", help='Where events are sent, or "" for nowhere.')
        parser.add_argument(
            "--origin",
            metavar="URL",
            action="append",
            help='A site that may frame the game. Repeat it for each site, or give "" for none.',
        )
        parser.add_argument(
            "--cap", metavar="AMOUNT", help='The most it may pay in each gaming day, net, or "" for no cap.'
        )
        parser.add_argument("--revoke-others", action="store_true", help="Revoke its earlier tokens.")

    def handle(self, *, name: str, revoke_others: bool, **options: Any) -> None:
        try:
            partner, token = _set_up(name, _values(**options), revoke_others)
        except Refusal as refusal:
            raise CommandError(refusal.detail) from None
        if not partner.is_active:
            self.stderr.write(f"{partner} is suspended, so it cannot make players, transfer in or launch.")
        self.stdout.write(json.dumps({"token": token, "webhook_secret": partner.webhook_secret}))


def _values(webhook: str | None, origin: list[str] | None, cap: str | None, **_: Any) -> dict[str, Any]:
    values: dict[str, Any] = {}
    if webhook is not None:
        values["webhook_url"] = webhook
    if origin is not None:
        values["origins"] = [each for each in origin if each]
    if cap is not None:
        values["daily_cap"] = money.from_typed(cap) if cap else None
    return values


@action
def _set_up(name: str, values: dict[str, Any], revoke_others: bool) -> tuple[Partner, str]:
    known = setup.lock_name(name)
    partner = setup.change(None, known.pk, values, REASON) if known else setup.add(None, name, values, REASON)
    if revoke_others:
        for token in partner.tokens.all():
            tokens.revoke(None, partner.pk, token.pk, REASON)
    return partner, tokens.issue(None, partner.pk, REASON)
