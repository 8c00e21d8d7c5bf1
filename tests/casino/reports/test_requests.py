import pytest

from accounts.models import AuditEvent, House
from baccarat import tables
from baccarat.terms import Terms
from casino.reports import pages
from casino.reports.models import Report
from casino.reports.tasks import make_report
from tests.casino.reports.support import BODY, DAY
from tests.support.admin import form_values
from tests.support.api import refusal
from tests.support.cast import play_to

ADMIN = "/admin/reports/report/"
FORM = {"kind": "sessions", "first_day": DAY, "last_day": DAY, "format": "csv"}


def test_bad_requests_are_refused_and_queue_nothing(cast, desk):
    for field, value in [
        ("kind", "profits"),
        ("format", "pdf"),
        ("from", "2026-02-30"),
        ("from", "0001-01-01"),
        ("from", None),
        ("to", "9999-12-31"),
        ("to", "2026-07-09"),
        ("to", 7),
        ("table", "nowhere"),
        ("table", "a\0"),
        ("player", "finance"),
        ("player", ["nobody"]),
    ]:
        response = desk.client.post("reports/", BODY | {field: value})
        assert (refusal(response), response.json()["field"]) == ("invalid", field)
    by_table = BODY | {"kind": "wallets", "table": cast.signature.slug}
    assert "cannot be narrowed to one table" in desk.client.post("reports/", by_table).json()["detail"]
    assert not Report.objects.exists()
    assert refusal(desk.client.get(f"reports/{10**30}/")) == "not_found"


def test_a_key_is_optional_but_honoured(desk):
    first, second = (desk.client.post("reports/", BODY, key="one").json() for _ in range(2))
    assert first == second
    keyless = desk.client.client.post("/api/v1/reports/", BODY, "application/json").json()
    assert [report["id"] for report in desk.client.get("reports/").json()["results"]] == [
        keyless["id"],
        first["id"],
    ]


@pytest.mark.parametrize("role", ["finance", "auditor", "manager", "cashier", "dealer", "player"])
def test_each_role_has_the_same_rights_in_admin_and_the_api(cast, api, desk, client, role):
    pk = desk.ask()
    make_report(pk)
    user = getattr(cast, role)
    caller = api(user)
    client.force_login(user)
    reads = [caller.get(f"reports/{path}") for path in ("", f"{pk}/", f"{pk}/download/")]
    reads += [
        client.get(f"{ADMIN}{path}") for path in ("", f"{pk}/change/", f"{pk}/progress/", f"{pk}/download/")
    ]
    may_read = role in ("finance", "auditor")
    may_list = may_read or role == "manager"  # Whose list has only revenue.
    assert [response.status_code == 200 for response in reads] == [
        may_list,
        may_read,
        may_read,
        may_list,
        *[may_read] * 3,
    ]
    assert AuditEvent.objects.filter(action="report_downloaded", actor=user).count() == 2 * may_read

    caller.post("reports/", BODY)
    client.post(f"{ADMIN}add/", FORM)
    assert Report.objects.count() == (3 if role == "finance" else 1)
    for retry in (lambda: caller.post(f"reports/{pk}/retry/"), lambda: client.post(f"{ADMIN}{pk}/retry/")):
        Report.objects.filter(pk=pk).update(status="failed")
        retry()
        assert Report.objects.get(pk=pk).status == ("queued" if role == "finance" else "failed")


def test_the_page_polls_then_offers_the_download(cast, client, sent):
    play_to("banker", cast.player, cast.signature, banker="79.62")
    client.force_login(cast.finance)
    assert client.get(f"{ADMIN}add/").text.count(f'value="{DAY}"') == 2
    assert "is before the first" in client.post(f"{ADMIN}add/", FORM | {"last_day": "2026-07-01"}).text
    assert "Waiting for a worker" in client.post(f"{ADMIN}add/", FORM, follow=True).text
    [pk] = sent
    assert "HX-Refresh" not in client.get(f"{ADMIN}{pk}/progress/")
    make_report(pk)
    assert client.get(f"{ADMIN}{pk}/progress/")["HX-Refresh"] == "true"
    page = client.get(f"{ADMIN}{pk}/change/").text
    assert f"{ADMIN}{pk}/download/" in page
    assert "-$75.63" in page


def test_a_download_is_named_and_a_lost_file_is_explained(desk):
    pk = desk.ask()
    make_report(pk)
    response = desk.client.client.get(f"/api/v1/reports/{pk}/download/", headers={"Accept": "text/csv"})
    assert response["Content-Disposition"] == f'attachment; filename="sessions-{DAY}-{pk}.csv"'
    assert response.getvalue().startswith(b"gaming_day,")
    Report.objects.get().file.delete(save=False)
    assert refusal(desk.client.get(f"reports/{pk}/download/")) == "not_found"


def test_a_named_period_ends_on_the_last_day(cast, client, sent):
    client.force_login(cast.finance)
    for period in ("day", "month", "year"):
        client.post(f"{ADMIN}add/", FORM | {"period": period, "first_day": "never"})
    assert "Give the first day" in client.post(f"{ADMIN}add/", FORM | {"first_day": ""}).text
    periods = [report.period for report in Report.objects.order_by("pk")]
    assert periods == [DAY, f"2026-07-01 to {DAY}", f"2026-01-01 to {DAY}"]


def test_the_page_shows_rows_a_page_at_a_time_and_offers_the_other_format(cast, desk, client, monkeypatch):
    monkeypatch.setattr(pages, "ROWS_PER_PAGE", 2)
    for number in range(1, 6):
        cast.new_player(f"p{number}", f"{number}000.10")
    pk = desk.ask(kind="liability", format="xlsx")
    make_report(pk)
    client.force_login(cast.finance)
    url = f"{ADMIN}{pk}/change/"

    def shown(page):
        rows = client.get(url, {"page": page}).context["sheet"].rows
        return [f"{row.cells[1].text} {row.cells[2].text}" for row in rows]

    assert shown("nonsense") == ["p1 $1,000.10", "p2 $2,000.10"]
    assert shown(2) == ["p3 $3,000.10", "p4 $4,000.10"]
    assert shown(3) == shown(99) == ["p5 $5,000.10"]
    client.post(f"{ADMIN}add/", form_values(client.get(url)) | {"format": "csv"})
    assert Report.objects.values_list("kind", "format").latest("pk") == ("liability", "csv")
    report = Report.objects.get(pk=pk)
    report.file.storage.delete(report.pages_name)
    assert "no longer in storage" in client.get(url).text


def test_the_list_finds_reports_by_day_or_number_and_says_which_are_final(cast, desk, client):
    House.objects.update(closed_through="2026-07-09")
    closed, running = desk.ask("2026-07-01", "2026-07-09"), desk.ask("2026-07-09", DAY)
    for pk in (closed, running):
        make_report(pk)
    client.force_login(cast.auditor)

    def found(term):
        listed = client.get(ADMIN, {"q": term}).context["cl"]
        return [report.pk for report in listed.result_list]

    assert [found(term) for term in ("2026-07-09", DAY, closed, "words")] == [
        [running, closed],
        [running],
        [closed],
        [],
    ]
    assert "is not a date" in client.get(ADMIN, {"q": "2026-07-32"}).text
    for pk, is_provisional in [(closed, False), (running, True)]:
        assert ("Provisional" in client.get(ADMIN, {"q": pk}).text) == is_provisional


def test_a_renamed_table_can_be_asked_for_by_its_old_slug(cast, desk):
    cast.signature.slug = "renamed"
    tables.configure(cast.manager, cast.signature, Terms.preset("no-commission"))
    assert Report.objects.get(pk=desk.ask(table="signature")).table == cast.signature
