"""The name, colour, contact and helpline."""

import itertools
import re

import pytest
from django.db import connection
from django.test import RequestFactory
from django.test.utils import CaptureQueriesContext

from accounts.branding import brand, colours, editing, logos
from accounts.controls import switches
from accounts.models import AuditEvent, Brand, House
from baccarat.models import Shoe
from casino.http import errors
from casino.http.bodies import bare_request
from casino.http.lanes import shedding
from tests.accounts.identity.login.support import confirm_password, sign_up
from tests.support.admin import form_values, office, submit
from tests.support.branding import DETAILS, dress, picture

FORM = "/admin/accounts/brand/1/details/"


def test_the_settings_are_the_defaults(cast, settings):
    settings.CASINO_NAME, settings.CASINO_HELPLINE = "Old Name", "Call 123"
    admin, player = office(cast.admin), office(cast.player)

    def page():
        return player.get("/account/break/").text

    assert all(text in page() for text in ("Old Name", "Call 123"))
    submit(admin, FORM, **DETAILS, reason="Opening")
    assert not any(text in page() for text in ("Old Name", "Call 123"))
    assert all(text in page() for text in ("Lotus Palace", "1800 858 858", "mailto:help@lotus.example"))
    submit(admin, FORM, **dict.fromkeys(DETAILS, ""), reason="Back")
    assert all(text in page() for text in ("Old Name", "Call 123"))
    assert "accent-" not in page()


def test_the_name_shows_everywhere(cast, client, mailoutbox):
    dress(cast.admin)
    player = office(cast.player)
    pages = ["/", "/accounts/login/", "/nowhere/", "/admin/login/", "/manifest.webmanifest"]
    pages += [f"{cast.main_floor.get_absolute_url()}scoreboard/"]
    texts = [client.get(page).text for page in pages] + [office(cast.admin).get("/admin/").text]
    confirm_password(player)
    assert "issuer=Lotus+Palace" in player.get("/accounts/2fa/totp/activate/").context["totp_url"].replace(
        "%20", "+"
    )
    client.post("/accounts/password/reset/", {"email": "nobody@example.com"})
    for text in [*texts, mailoutbox[0].subject, mailoutbox[0].body]:
        assert "Lotus Palace" in text
        assert "Open Baccarat" not in text
    assert mailoutbox[0].body.endswith("\n\nContact us: help@lotus.example\nGambling helpline: 1800 858 858")


def test_a_name_is_only_ever_text(cast, client, mailoutbox):
    editing.change_details(cast.admin, "<b>Ann & Co</b>\n", "", "<script>x</script>", "", "Opening")
    for text in (client.get("/").text, office(cast.admin).get("/admin/accounts/brand/", follow=True).text):
        assert "<b>Ann" not in text
        assert "<script>x" not in text
    sign_up(client)
    assert mailoutbox[0].subject.startswith("[<b>Ann & Co</b>] ")


def test_a_change_is_audited_and_a_stale_or_bad_form_is_refused(cast):
    admin = office(cast.admin)
    earlier = form_values(admin.get(FORM))
    for field, bad in [("accent", "red;}"), ("name", "x" * 41), ("name", "a\u202eb"), ("reason", " ")]:
        assert (
            field in submit(admin, FORM, **DETAILS | {"reason": "Opening", field: bad}).context["form"].errors
        )
    assert not Brand.objects.exists()
    assert submit(admin, FORM, name="Lotus", accent="C0F", reason="Opening").status_code == 302
    event = AuditEvent.objects.get(action="branding_changed")
    assert (event.actor, event.before) == (cast.admin, {"name": "", "accent": ""})
    assert event.after == {"name": "Lotus", "accent": "#cc00ff"}
    assert admin.post(FORM, earlier | {"contact": "Desk", "reason": "Late"}).context["form"].is_stale
    assert brand.current()[:3] == ("Lotus", "#cc00ff", "")


def test_an_error_page_keeps_the_face_without_the_database(cast, client, django_assert_num_queries):
    dress(cast.admin)
    client.get("/")
    with django_assert_num_queries(0):
        page = errors.server_error(RequestFactory().get("/")).text
        css = client.get(re.search(r'href="(/house/accent-8b0000.css)"', page)[1])
    assert "Lotus Palace" in page
    assert colours.shades("#8b0000").text in css.text
    assert "immutable" in css["Cache-Control"]


def test_the_kept_page_of_a_busy_casino_follows_the_name(cast, client):
    def busy_page():
        return shedding._answer(bare_request({"path": "/", "headers": []})).body.decode()

    assert "Open Baccarat" in busy_page()
    editing.change_details(cast.admin, **DETAILS, reason="Opening")
    client.get("/")
    assert "Lotus Palace" in busy_page()


def test_bets_and_pulses_do_not_read_the_branding(cast):
    dress(cast.admin)
    player, table = office(cast.player), cast.signature.get_absolute_url()
    with CaptureQueriesContext(connection) as queries:
        player.get(table)
    assert sum("accounts_brand" in query["sql"] for query in queries) == 1
    commitment = Shoe.objects.get(table=cast.signature).commitment
    slip = {"bet-banker": "10", "rules_version": "1", "commitment": commitment, "key": "one"}
    with CaptureQueriesContext(connection) as queries:
        assert player.post(f"{table}play/", slip, headers={"HX-Request": "true"}).status_code == 200
        assert player.get(f"{table}pulse/").status_code == 200
    assert not any("accounts_brand" in query["sql"] for query in queries)


def contrast(light, dark):
    def luminance(colour):
        levels = (int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5))
        linear = (each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in levels)
        return sum(weight * each for weight, each in zip((0.2126, 0.7152, 0.0722), linear, strict=True))

    return (luminance(light) + 0.05) / (luminance(dark) + 0.05)


def test_text_can_be_read_with_any_accent():
    for channels in itertools.product(("00", "40", "80", "c0", "ff"), repeat=3):
        text, *button = colours.shades("#" + "".join(channels))
        assert min(contrast(text, "#222c28"), *(contrast(each, "#221a08") for each in button)) >= 4.5
    assert colours.shades("#e3c27a").text == "#e3c27a"


@pytest.mark.parametrize(
    "change",
    [
        lambda cast: switches.change(cast.manager, False, 0, False, "The licence", show_patterns=False),
        lambda cast: editing.change_details(cast.admin, **DETAILS, reason="Opening"),
        lambda cast: editing.change_logo(cast.admin, logos.draw("logo.png", picture()), "Opening"),
    ],
    ids=["patterns", "details", "logo"],
)
def test_open_pages_are_told_of_a_change(cast, change):
    tables = [cast.main_floor, cast.signature]
    with CaptureQueriesContext(connection) as queries:
        change(cast)
    assert sum("pg_notify" in query["sql"] for query in queries) == len(tables)


def test_a_manager_hides_patterns_and_a_released_caller_leaves_them_alone(cast):
    page = "/admin/accounts/house/1/switches/"
    assert submit(office(cast.manager), page, show_patterns="", reason="The licence").status_code == 302
    assert AuditEvent.objects.get(action="switches_changed").after == {"show_patterns": False}
    switches.change(cast.manager, True, 0, False, "The licence")
    assert not House.objects.get().show_patterns
