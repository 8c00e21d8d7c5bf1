"""Metrics, health checks and the sweep."""

from datetime import timedelta
from threading import Event
from unittest import mock

import pytest
from django.conf import settings as configured
from django.contrib.sessions.models import Session
from django.core.cache import cache
from django.db import OperationalError, connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from accounts.calendar import days
from accounts.core import counters
from accounts.models import CacheEntry, MetricTotal
from baccarat.play.runner import Runner
from casino.celery import app
from casino.monitoring import heartbeat
from casino.reports import actions
from tests.support.cast import play
from tests.support.floor import bet, finish

BEARER = {"Authorization": "Bearer scraper"}


@pytest.fixture
def scrape(db, client, settings):
    settings.CASINO_METRICS_TOKEN = "scraper"
    counters.publish()
    MetricTotal.objects.all().delete()

    def samples():
        counters.publish()
        families = text_string_to_metric_families(client.get("/metrics", headers=BEARER).text)
        return {(each.name, *each.labels.values()): each.value for one in families for each in one.samples}

    return samples


def test_metrics_need_the_token_and_are_off_without_one(db, client, settings):
    def status(header):
        return client.get("/metrics", headers={"Authorization": header}).status_code

    assert [status("Bearer "), status("Bearer scraper")] == [404, 404]
    settings.CASINO_METRICS_TOKEN = "scraper"
    assert [status(""), status("Bearer scrapér"), status("Bearer scraper")] == [404, 404, 200]


def test_only_committed_rounds_are_counted(cast, scrape, django_capture_on_commit_callbacks):
    player, table = cast.player, cast.signature
    with django_capture_on_commit_callbacks(execute=True):
        play(player, table, banker="10")
        play(player, table, banker="10")
        with transaction.atomic():
            play(player, table, banker="10")
            transaction.set_rollback(True)
        bet(player, cast.main_floor, banker="5")
        finish(cast.main_floor)

    samples = scrape()
    assert [samples["casino_rounds_total", mode] for mode in ("private", "shared", "dealer")] == [2, 1, 0]
    assert samples["casino_settlement_seconds_bucket", "+Inf", "private"] == 2
    assert samples["casino_settlement_seconds_sum", "private"] > 0


def test_refusals_add_up_by_code_and_outlast_an_outage(cast, api, client, scrape):
    def overdraw():
        api(cast.player).post(f"tables/{cast.signature.slug}/play/", {"bets": {"banker": "2000"}})

    overdraw()
    assert scrape()["casino_refusals_total", "insufficient_funds"] == 1
    overdraw()
    client.get("/nowhere/")
    with connection.execute_wrapper(mock.Mock(side_effect=OperationalError)):
        counters.publish()

    samples = scrape()
    assert [samples["casino_refusals_total", code] for code in ("insufficient_funds", "not_found")] == [2, 1]


def test_overdue_rounds_and_queue_age_follow_the_clock(cast, clock, scrape):
    bet(cast.player, cast.main_floor, banker="5")
    assert scrape()["casino_queue_age_seconds", "report"] == 0
    actions.request(cast.finance, "sessions", days.today(), days.today(), "csv")
    clock.advance(timedelta(hours=1))

    samples = scrape()
    assert samples["casino_overdue_rounds",] == 1
    assert 3600 <= samples["casino_queue_age_seconds", "report"] < 7200
    finish(cast.main_floor)
    assert scrape()["casino_overdue_rounds",] == 0


def test_a_server_is_ready_only_with_its_migrations_and_alive_regardless(db, client):
    MigrationRecorder(connection).record_applied("baccarat", "9999_of_a_later_release")
    assert client.get("/healthz").status_code == 200
    MigrationRecorder.Migration.objects.filter(app="baccarat").delete()
    assert "casino prepare" in client.get("/healthz").text
    assert client.get("/healthz").status_code == 503
    with connection.execute_wrapper(mock.Mock(side_effect=OperationalError)):
        assert [client.get(path).status_code for path in ("/healthz", "/livez")] == [503, 200]


def test_the_runner_and_beat_show_life(settings, tmp_path):
    file = settings.CASINO_HEARTBEAT_FILE = tmp_path / "alive"
    stop = Event()
    with mock.patch.object(Runner, "tick", stop.set):
        Runner().run(stop, heartbeat.Heartbeat())
    assert file.exists()

    file.unlink()
    with mock.patch.object(heartbeat, "beat", heartbeat.Heartbeat()):
        heartbeat.BeatingScheduler(app, schedule={}, lazy=True).tick()
    assert file.exists()


def test_beat_sweeps_only_what_has_expired(db):
    for name, minutes in (("old", -1), ("new", 60)):
        Session.objects.create(session_key=name, expire_date=timezone.now() + timedelta(minutes=minutes))
        cache.set(name, 1, 60 * minutes)

    app.loader.import_default_modules()
    app.tasks[configured.CELERY_BEAT_SCHEDULE["sweep-expired"]["task"]]()

    assert [session.pk for session in Session.objects.all()] == ["new"]
    assert [entry.pk for entry in CacheEntry.objects.all()] == [cache.make_key("new")]
