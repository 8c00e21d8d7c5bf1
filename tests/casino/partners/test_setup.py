import io
import json

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from accounts.calendar import days
from accounts.models import AuditEvent, Operation
from casino.partners.models import Partner, PartnerToken
from tests.support.admin import form_values, listed, office, submit
from tests.support.partners import PartnerApi, make_partner, transfer


def run(*arguments):
    printed = io.StringIO()
    call_command("partner", *arguments, stdout=printed)
    return json.loads(printed.getvalue())


def standing(token):
    return Client().get("/api/v1/partner/", headers={"Authorization": f"Token {token}"})


def test_the_command_adds_a_partner_and_then_changes_only_what_it_is_given(db):
    first = run(
        "Acme", "--origin=HTTPS://Acme.example:443/", "--webhook=https://acme.example/h", "--cap=1,000"
    )
    second = run("acme", "--cap=")
    assert first["webhook_secret"] == second["webhook_secret"]
    assert first["token"] != second["token"]
    shown = standing(first["token"]).json()
    assert (shown["name"], shown["origins"], shown["daily_cap"]) == ("Acme", ["https://acme.example"], None)

    third = run("Acme", "--revoke-others")
    assert [standing(each["token"]).status_code for each in (first, second, third)] == [401, 401, 200]
    changed = AuditEvent.objects.get(action="partner_changed")
    assert (changed.before, changed.after) == ({"daily_cap": "1000.00"}, {"daily_cap": None})
    stored = str([*AuditEvent.objects.values(), *PartnerToken.objects.values()])
    assert third["token"] not in stored
    assert third["webhook_secret"] not in stored

    origins = [
        "*",
        "a.example",
        "https://*.example",
        "https://a.example/x",
        "https://a;b",
        "https://a.example:x",
    ]
    webhooks = ["ftp://a.example", "https://u:p@a.example", "https://", "https://a.example/a b", "http://[x"]
    for bad in [
        *(f"--origin={each}" for each in origins),
        *(f"--webhook={each}" for each in webhooks),
        "--cap=-1",
    ]:
        with pytest.raises(CommandError):
            run("Other", bad)
    with pytest.raises(CommandError, match="starts with a letter"):
        run("(none)")
    assert Partner.objects.count() == 1


def test_an_administrator_sets_a_partner_up_and_replaces_its_credentials(cast):
    browser = office(cast.admin)
    added = submit(
        browser, "/admin/partners/partner/add/", name="Acme", origins="https://a.example\nhttp://b:81"
    )
    partner = Partner.objects.get()
    page = f"/admin/partners/partner/{partner.pk}/"
    assert (added.url, partner.origins) == (f"{page}new_token/", ["https://a.example", "http://b:81"])

    form = form_values(browser.get(added.url))
    shown, pressed_twice = browser.post(added.url, form), browser.post(added.url, form)
    token = shown.context["secret"]
    assert pressed_twice.context["secret"] == token
    assert "no-store" in shown["Cache-Control"]
    assert not Operation.objects.filter(key=form["key"]).exists()
    assert standing(token).status_code == 200
    assert partner.tokens.get().last_used_at

    stale = form_values(browser.get(f"{page}change/"))
    submit(browser, f"{page}change/", is_active="")
    assert standing(token).json()["is_active"] is False
    assert "has changed since" in browser.post(f"{page}change/", stale | {"daily_cap": "5"}).text

    submit(browser, f"{page}revoke_token/", reason="Replaced")
    assert standing(token).status_code == 401
    assert "has been revoked" in browser.post(added.url, form).text

    old = partner.webhook_secret
    submit(browser, f"{page}replace_secret/", reason="Yearly")
    new = submit(browser, f"{page}show_secret/").context["secret"]
    partner.refresh_from_db()
    assert partner.signing_secrets(days.now()) == [new, old]
    assert new != old
    assert partner.signing_secrets(days.now() + days.ONE_DAY) == [new]
    assert AuditEvent.objects.filter(subject_type="partners.partner", actor=cast.admin).count() == 6


def test_a_key_in_the_webhook_address_is_kept_from_the_audit_log_and_from_those_who_only_read(cast):
    for key in ("first", "second"):
        run("Acme", f"--webhook=https://acme.example/h?key=hidden-{key}")
    partner = Partner.objects.get()
    assert partner.webhook_url.endswith("hidden-second")
    assert AuditEvent.objects.get(action="partner_changed").after == {"webhook_query": "changed"}
    page = office(cast.auditor).get(f"/admin/partners/partner/{partner.pk}/change/").text
    assert "https://acme.example/h?…" in page
    assert "hidden-" not in str([*AuditEvent.objects.values()])
    assert "hidden-second" not in page


def test_staff_find_a_transfer_by_the_partners_own_ids(cast):
    wanted = transfer(cast.partner_player, "in", "5", "order-77")
    browser = office(cast.finance)
    for term, found in {"order-77": [wanted.pk], "ext-1": [wanted.pk], "order-78": []}.items():
        assert listed(browser, "/admin/partners/transfer/", q=term) == found


def test_a_partners_tokens_share_a_rate_of_their_own(cast, settings):
    settings.CASINO_PARTNER_RATE, settings.CASINO_API_RATE = (2, 3600), (1, 3600)
    callers = [PartnerApi(each) for each in (cast.partner, cast.partner, cast.partner, make_partner())]
    assert [each.get("partner/").status_code for each in callers] == [200, 200, 429, 200]
