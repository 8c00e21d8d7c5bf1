"""Programs written against a release keep working."""

import copy
import subprocess
import sys

import pytest

from tests.release import breaks, reading, surface
from tests.support.stack import clean_environment

PLAY = "/api/v1/tables/{slug}/play/"


def test_nothing_that_a_release_offered_has_gone(release):
    assert list(breaks.in_surface(release.surface, surface.describe(release.surface["python"]))) == []


def test_modules_that_need_no_models_import_before_django_is_set_up():
    program = "import accounts.batch, accounts.money, accounts.refusals, baccarat.terms"
    subprocess.run([sys.executable, "-c", program], cwd=surface.CHECKOUT, env=clean_environment(), check=True)


def test_the_api_keeps_its_routes_and_fields(release):
    assert list(breaks.in_openapi(release.openapi, surface.openapi())) == []


def test_the_offline_commands_print_the_same_json(release, tmp_path):
    printed = {line: reading.command_output(line, tmp_path) for line in release.stored["commands"]}
    for line, released in release.stored["commands"].items():
        if line.startswith("simulate"):  # A new bet joins its list, and so shifts each check's threshold.
            printed[line] |= {"bets": printed[line]["bets"][: len(released["bets"])]}
            del released["threshold"]
    assert list(breaks.in_values(release.stored["commands"], printed, "casino")) == []


def _deposit(now):
    return now["python"]["accounts.cashier:deposit"]["()"]


def _schema(now, name):
    return now["components"]["schemas"][name]


SURFACE_BREAKS = {
    "commands.token has gone": lambda now: now["commands"].pop("token"),
    "commands.up.--demo has gone": lambda now: now["commands"]["up"].pop("--demo"),
    "--port.default was 8000": lambda now: now["commands"]["up"]["--port"].update(default=80),
    "casino up now needs --x": lambda now: now["commands"]["up"].update({"--x": {"required": True}}),
    "CASINO_API_RATE has gone": lambda now: now["settings"].pop("CASINO_API_RATE"),
    "CASINO_DAY_START was": lambda now: now["settings"].update(CASINO_DAY_START="00:00"),
    "refusals.busy was 409": lambda now: now["refusals"].update(busy=503),
    "0001_initial.py was": lambda now: now["migrations"].update({"accounts/migrations/0001_initial.py": ""}),
    "routes: wallet/ has gone": lambda now: now["routes"].remove("wallet/"),
    "tasks: accounts.tasks.sweep_expired": lambda now: now["tasks"].remove("accounts.tasks.sweep_expired"),
    "the sessions report": lambda now: now["reports"]["sessions"].insert(1, ["new", "TEXT"]),
    "accounts.ledger:lock has lost": lambda now: now["python"].pop("accounts.ledger:lock"),
    "Batch has lost number": lambda now: now["python"]["accounts.batch:Batch"].pop("number"),
    "accounts.cashier:deposit ()": lambda now: _deposit(now).reverse(),
    "deposit () no longer": lambda now: _deposit(now).append(
        {"name": "x", "keyword_only": True, "required": True}
    ),
}
API_BREAKS = {
    f"POST {PLAY} has gone": lambda now: now["paths"].pop(PLAY),
    "200.balance has gone": lambda now: _schema(now, "Wallet")["properties"].pop("balance"),
    "balance was of type string": lambda now: _schema(now, "Wallet")["properties"]["balance"].update(
        type="number"
    ),
    "balance has changed whether it may be null": lambda now: _schema(now, "Wallet")["properties"][
        "balance"
    ].update(nullable=True),
    "body.commitment has changed whether it is required": lambda now: _schema(now, "SlipRequest")[
        "required"
    ].append("commitment"),
    "has lost 'settled'": lambda now: _schema(now, "Round")["properties"]["status"]["enum"].remove("settled"),
    "parameters.from has gone": lambda now: now["paths"]["/api/v1/statement/"]["get"].pop("parameters"),
}


@pytest.mark.parametrize("expected", SURFACE_BREAKS)
def test_each_kind_of_break_is_noticed(release, expected):
    now = copy.deepcopy(release.surface)
    SURFACE_BREAKS[expected](now)
    assert expected in "\n".join(breaks.in_surface(release.surface, now))


@pytest.mark.parametrize("expected", API_BREAKS)
def test_each_kind_of_break_in_the_api_is_noticed(release, expected):
    now = copy.deepcopy(release.openapi)
    API_BREAKS[expected](now)
    assert expected in "\n".join(breaks.in_openapi(release.openapi, now))


def test_a_changed_payout_is_noticed(release, tmp_path, monkeypatch):
    line = next(line for line in release.stored["commands"] if line.startswith("replay"))
    monkeypatch.setattr(reading, "CARDS", reading.CARDS.replace("5h", "2h", 1))
    assert list(
        breaks.in_values(release.stored["commands"][line], reading.command_output(line, tmp_path), "")
    )
