"""Books keep the decimals that they were made with. Babel 2.17 gave the rupiah two, and 2.19 none."""

import io
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import transaction

from accounts.calendar import house
from accounts.core import currency, money
from accounts.models import House, User
from casino.books.reconciliation import reconcile
from casino.ops.backups import archive, sql
from casino.ops.backups.backup import back_up
from tests.support.cast import balance
from tests.support.installations import load
from tests.support.sql import run

RELEASE = Path(__file__).parent / "v1"


@pytest.fixture(autouse=True)
def forget_decimals():
    yield
    currency.forget()


@pytest.mark.parametrize(("babel", "shown"), [("2.17", "5000.00"), ("2.19", "5000")])
def test_released_books_keep_their_reading_through_backups(
    empty_installation, settings, tmp_path, babel, shown
):
    settings.CASINO_CURRENCY = "IDR"
    with empty_installation():
        load(RELEASE / f"rupiah-babel-{babel}.zip")
        assert balance(User.objects.get(username="player1")) == shown
        assert reconcile() == []
        assert back_up(tmp_path / "again.zip", pytest.fail).decimals == money.places()
    with empty_installation():
        load(tmp_path / "again.zip")
        currency.forget()  # As a new process, which has only the database to go by.
        settings.DATABASE_URL = "postgresql://the/casino"
        assert balance(User.objects.get(username="player1")) == shown
        assert money.display(money.from_text("1000")) == f"IDR1,000{shown[4:]}"


@pytest.mark.parametrize(
    ("code", "written", "decimals"),
    [
        ("IDR", "{}", 0),
        ("KWD", "{}", 3),
        ("YEN", "{}", 2),
        ("IDR", '{"daily_loss": "IDR1,000.00", "daily_loss_imposed": "no limit"}', 2),
        ("HUF", '{"tie_limits": "1.00 to 500.00", "commission": "2.125%"}', 2),
        ("USD", '{"reference": "1.234", "name": "Table 1.5"}', 2),
    ],
)
def test_books_with_no_cash_go_by_other_amounts_or_the_pinned_babel(
    empty_installation, settings, code, written, decimals
):
    settings.CASINO_CURRENCY = code
    with empty_installation():
        with archive.reading(RELEASE / "rupiah-babel-2.17.zip") as (contents, _), transaction.atomic():
            sql.load(io.BufferedReader(contents.open(archive.DATABASE)))
        run(f"""
            SET session_replication_role = replica;
            UPDATE accounts_house SET currency = '{code}';
            UPDATE accounts_auditevent SET before = '{{}}', after = '{written}';
            RESET session_replication_role
        """)
        # The test above carries the number through the later migrations.
        call_command("migrate", "accounts", "0003_store_decimals", verbosity=0)

        settings.DATABASE_URL = "postgresql://the/casino"
        assert (run("SELECT decimals FROM accounts_house"), money.places()) == ([(decimals,)], decimals)


@pytest.mark.parametrize(("code", "decimals"), [("IDR", 2), ("JPY", 0), ("IQD", 3)])
def test_new_books_follow_iso_4217(db, settings, code, decimals):
    settings.CASINO_CURRENCY = code
    house.adopt_settings()
    assert House.objects.values_list("decimals", "approval_threshold").get() == (
        decimals,
        10 ** (4 + decimals),
    )


@pytest.mark.parametrize("code", ["YEN", "XAU", "RMB", ""])
def test_new_books_refuse_a_code_that_is_no_money(db, settings, code):
    settings.CASINO_CURRENCY = code
    with pytest.raises(ImproperlyConfigured, match="ISO 4217 does not list"):
        house.adopt_settings()
    assert House.objects.get().currency == "USD"
