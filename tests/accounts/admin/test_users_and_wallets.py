import pytest

from accounts.models import AuditEvent, CashMovement, User
from tests.support.admin import form_values, listed, office, submit
from tests.support.cast import balance

USERS = "/admin/accounts/user/"
NEW_PASSWORD = "seven tall ships"


@pytest.fixture
def deposit(cast):
    return f"/admin/accounts/wallet/{cast.player.pk}/deposit/"


@pytest.mark.parametrize("role", ["cashier", "admin"])
def test_a_deposit_sent_twice_pays_once(cast, deposit, role):
    client = office(getattr(cast, role))
    assert deposit in client.get(deposit.replace("deposit", "change")).text
    values = form_values(client.get(deposit)) | {"amount": "$1,000.50", "reason": "Cash", "reference": "R7"}
    for _ in range(2):
        assert "$1,000.50 paid into" in client.post(deposit, values, follow=True).text
    assert balance(cast.player) == "2000.50"
    assert CashMovement.objects.get(reference="R7").requested_by.role == role


def test_a_used_form_with_another_amount_asks_first(cast, deposit):
    client = office(cast.cashier)
    values = form_values(client.get(deposit)) | {"amount": "1", "reason": "Cash", "reference": "R7"}
    client.post(deposit, values)
    asked = client.post(deposit, values | {"amount": "2"})
    assert "already sent" in asked.text
    assert balance(cast.player) == "1001.00"
    client.post(deposit, form_values(asked))
    assert balance(cast.player) == "1003.00"


@pytest.mark.parametrize(
    ("field", "text"),
    [
        *(("amount", text) for text in ("", "0", "-5", "0.001", "NaN", "1e999999")),
        ("reason", "a\x07b"),
        ("reference", ""),
    ],
)
def test_a_bad_deposit_moves_nothing_and_keeps_the_typing(cast, deposit, field, text):
    typed = {"amount": "5", "reason": "Cash", "reference": "R7", field: text}
    response = submit(office(cast.cashier), deposit, **typed)
    assert list(response.context["form"].errors) == [field]
    assert form_values(response).items() >= typed.items()
    assert balance(cast.player) == "1000.00"


@pytest.mark.parametrize("role", ["manager", "finance", "auditor", "dealer"])
def test_other_staff_cannot_deposit(cast, deposit, role):
    client = office(getattr(cast, role))
    assert deposit not in client.get(deposit.replace("deposit", "change")).text
    assert client.post(deposit, {"amount": "5", "reason": "Cash", "key": "k"}).status_code == 403


def test_wallets_are_found_by_the_start_of_a_name(cast):
    cast.new_player("Zoë")
    assert listed(office(cast.cashier), "/admin/accounts/wallet/", q="PLAY") == []
    wanted = [cast.player.pk]
    assert listed(office(cast.cashier), "/admin/accounts/wallet/", q="PLAY") == wanted


def add_user(client, name, role):
    passwords = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    return submit(client, f"{USERS}add/", username=name, role=role, is_superuser="on", **passwords)


@pytest.mark.parametrize("role", ["player", "cashier"])
def test_the_administrator_adds_a_user(cast, role):
    client = office(cast.admin)
    assert add_user(client, "Straße", role).status_code == 302
    user = User.objects.get(username="Straße")
    assert (user.role, user.is_superuser, hasattr(user, "wallet")) == (role, False, role == "player")
    assert user.check_password(NEW_PASSWORD)
    assert "That name is taken" in add_user(client, "STRASSE", role).text


def test_staff_change_role_but_never_sides(cast):
    client = office(cast.admin)
    for user, role in ((cast.player, "cashier"), (cast.dealer, "player"), (cast.admin, "dealer")):
        assert submit(client, f"{USERS}{user.pk}/change/", role=role).context["form"].errors
    for role in ("admin", "finance"):
        assert submit(client, f"{USERS}{cast.dealer.pk}/change/", role=role).status_code == 302
        assert User.objects.get(pk=cast.dealer.pk).is_superuser == (role == "admin")
    assert AuditEvent.objects.filter(action="user_changed").latest("pk").after == {"role": "finance"}


def test_setting_a_password(cast):
    url = f"{USERS}{cast.player.pk}/password/"
    assert office(cast.manager).get(url).status_code == 403
    submit(office(cast.admin), url, new_password1=NEW_PASSWORD, new_password2=NEW_PASSWORD)
    assert User.objects.get(pk=cast.player.pk).check_password(NEW_PASSWORD)


def test_there_is_no_other_way_to_rights_or_passwords(cast):
    client = office(cast.admin)
    assert client.get(USERS, {"password__startswith": "m"}).status_code == 400
    assert client.get("/admin/auth/group/").status_code == 404
    assert client.get("/admin/accounts/apitoken/").status_code == 404
    assert office(cast.manager).get(USERS).status_code == 403
