"""Production's settings, and what it refuses to start with."""

import secrets
import subprocess
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command

from accounts.models import User
from casino.ops.errors import LaunchError
from casino.ops.production import require_safe_settings
from tests.support.stack import CHECKOUT, clean_environment

SECRET = secrets.token_hex(32)


@pytest.fixture
def casino(tmp_path):
    def run(*command, **settings):
        env = {
            "CASINO_HOME": str(tmp_path),
            "CASINO_SECRET_KEY": SECRET,
            "CASINO_ALLOWED_HOSTS": "casino.test",
        }
        return subprocess.run(
            [sys.executable, CHECKOUT / "manage.py", *command],
            env=clean_environment() | env | settings,
            capture_output=True,
            text=True,
            timeout=120,
        )

    return run


def test_the_deployment_check_is_clean(casino):
    result = casino("check", "--deploy")
    assert result.stdout == "System check identified no issues (0 silenced).\n", result.stderr


@pytest.mark.parametrize(("name", "value"), [("CASINO_SECRET_KEY", "change me"), ("CASINO_MODE", "Local")])
def test_a_server_refuses_in_one_line(casino, name, value):
    result = casino("web", DATABASE_URL="postgresql:////nonexistent/casino", **{name: value})
    (line,) = result.stderr.splitlines()
    assert (result.returncode, name in line) == (1, True)


@pytest.mark.parametrize(
    ("key", "hosts", "fault"),
    [
        ("", ["a"], "SECRET_KEY"),
        ("x" * 64, ["a"], "SECRET_KEY"),
        (SECRET, [], "HOSTS"),
        (SECRET, ["*"], "HOSTS"),
    ],
    ids=["no key", "weak key", "no hosts", "any host"],
)
def test_production_needs_a_real_key_and_hosts(settings, key, hosts, fault):
    settings.CASINO_LOCAL, settings.SECRET_KEY, settings.ALLOWED_HOSTS = False, key, hosts
    with pytest.raises(ImproperlyConfigured, match=fault):
        require_safe_settings()


def test_only_the_probe_is_answered_over_plain_http(db, client, settings):
    settings.SECURE_SSL_REDIRECT = True
    assert client.get("/healthz", headers={"Host": "pod.test:8000"}).status_code == 200
    assert client.get("/", headers={"X-Forwarded-Proto": "https"})["Location"] == "https://testserver/"


def test_no_demo_beside_real_accounts_or_in_production(db, settings):
    settings.CASINO_LOCAL = False
    with pytest.raises(LaunchError, match="local mode only"):
        call_command("demo")
    settings.CASINO_LOCAL = True
    User.objects.create(username="ann")
    with pytest.raises(LaunchError, match="has real accounts"):
        call_command("demo")
    assert User.objects.count() == 1
