import json
from datetime import date, timedelta

from accounts import cashier
from accounts.core import currency, money
from accounts.models import AuditEvent, PlayerRecord, User, Wallet
from casino.risk import job, tasks
from casino.risk.detectors import movements
from casino.risk.models import Alert, Evidence, Look, Thresholds
from tests.support.cast import play
from tests.support.detecting import close, figures, kinds_of


def pay_in(cast, player, *amounts, tender="cash"):
    return [
        cashier.deposit(cast.cashier, player.pk, money.from_text(amount), "Buy-in", f"R{amount}", tender)
        for amount in amounts
    ]


def test_four_deposits_just_under_with_little_play_raise_three_cases_once(cast):
    player = cast.new_player("smurf", "0")
    job.run()
    pay_in(cast, player, "9500", "9700", "9800", "9900")
    play(player, cast.signature, banker="300")
    play(player, cast.signature, banker="4000", player="4000")
    cashier.pay_out(cast.cashier, player.pk, 8000_00, "Cash-out", "W1", "cash")
    tasks.raise_alerts()
    assert kinds_of(player) == ["cash_total", "minimal_play", "structuring"]
    assert figures("cash_total").items() >= {"Cash in": 38_900_00, "Pending, in": 29_400_00}.items()
    assert figures("structuring").items() >= {"Sums just under the threshold": 4, "Smallest": 9500_00}.items()
    assert figures("minimal_play").items() >= {"Drawn out": 8000_00, "Staked in between": 300_00}.items()
    assert job.run()
    assert Evidence.objects.count() == AuditEvent.objects.filter(action="alert_raised").count() == 3

    pay_in(cast, player, "9600")
    job.run()
    assert Alert.objects.count() == 3
    assert figures("structuring")["Sums just under the threshold"] == 5

    close(cast)
    pay_in(cast, player, "20", tender="card")
    job.run()
    assert not Alert.objects.filter(status="open")
    pay_in(cast, player, "30")
    job.run()
    assert [alert.kind for alert in Alert.objects.filter(status="open")] == ["cash_total"]


def test_structuring_across_days_and_what_falls_short_of_it(cast, clock):
    daily, halves, slow, banked, tester, declined = (
        cast.new_player(name, "0") for name in ("daily", "halves", "slow", "banked", "tester", "declined")
    )
    Wallet.objects.filter(pk=tester.pk).update(is_test=True)
    pay_in(cast, slow, "9000")
    clock.advance(timedelta(days=5))
    for day, amount in enumerate(("9500", "10000", "9900")):
        clock.advance(timedelta(days=bool(day)))
        pay_in(cast, daily, amount)
        pay_in(cast, halves, f"450{day}", f"460{day}")
        pay_in(cast, banked, amount, f"2000{day}", tender="bank")
        pay_in(cast, tester, amount, f"2000{day}")
        pay_in(cast, slow, amount if day else "7999.99")
    cashier.decline(cast.cashier, pay_in(cast, declined, "20000")[0].pk, "Miscounted")
    job.run()
    assert [(alert.kind, alert.players.get()) for alert in Alert.objects.order_by("pk")] == [
        ("structuring", daily),
        ("structuring", halves),
    ]

    limits = Thresholds.current()
    limits.structuring_days = 8
    limits.save()
    job.run()
    assert kinds_of(slow) == ["structuring"]


def test_real_play_or_older_money_is_not_minimal_play(cast, clock):
    played, saved = cast.new_player("played", "0"), cast.new_player("saved", "0")
    pay_in(cast, saved, "7000", tender="bank")
    clock.advance(timedelta(days=30))
    pay_in(cast, saved, "100", tender="bank")
    pay_in(cast, played, "7000", tender="bank")
    play(played, cast.signature, banker="1250")
    for player in (played, saved):
        cashier.request_withdrawal(player, 5000_00)
    assert job.run()
    assert not Alert.objects.exists()


def test_defaults_are_in_whole_units_of_any_currency(db, monkeypatch):
    monkeypatch.setattr(currency, "places", lambda: 0)
    assert Thresholds.current().cash_total == 10_000


def test_one_record_that_fails_does_not_hide_the_others(cast, monkeypatch):
    first, second, read = cast.player, cast.rival, movements.of_player
    pay_in(cast, first, "11000")
    pay_in(cast, second, "12000")
    with monkeypatch.context() as patch:
        patch.setattr(movements, "of_player", lambda pk, since: 1 / 0 if pk == first.pk else read(pk, since))
        assert not job.run()
    assert (kinds_of(first), kinds_of(second)) == ([], ["cash_total"])
    assert job.run()
    assert kinds_of(first) == ["cash_total"]
    assert not Look.objects.exists()


def test_accounts_of_one_person_are_one_case_that_holds_no_personal_value(cast):
    def enrol(username, name, born, document=""):
        user = User.objects.create(username=username, date_of_birth=born)
        PlayerRecord.objects.create(user=user, legal_name=name, document_number=document)
        return user

    born = date(1980, 1, 31)
    first, second = enrol("one", "José García", born, "X123-456"), enrol("two", "Other", None, "x123456")
    enrol("namesake", "José García", date(1981, 1, 31))
    enrol("undated", "Other", None)
    job.run()
    assert set(Alert.objects.get(is_urgent=False).players.all()) == {first, second}

    third = enrol("three", "GARCIA, Jose", born)
    job.run()
    assert set(Alert.objects.get().players.all()) == {first, second, third}
    close(cast)
    job.run()
    assert Alert.objects.count() == 1

    Wallet.objects.filter(pk=first.pk).update(break_kind="exclusion", break_until="2999-01-01T00:00Z")
    job.run()
    assert Alert.objects.get(status="open").is_urgent
    assert figures("same_person")["Excluded or on a break"] == "one"
    stored = json.dumps(list(Evidence.objects.values("summary", "figures", "chart", "basis"))).lower()
    assert not any(value in stored for value in ("garc", "x123", "1980-"))
