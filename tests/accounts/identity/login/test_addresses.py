"""An unconfirmed address gives no power, and one mailbox is one account."""

import re
from unittest import mock

import pytest
from allauth.account.forms import default_token_generator
from allauth.account.models import EmailAddress
from allauth.account.utils import user_pk_to_url_str
from django.db import connection
from django.test import Client

from accounts.core.refusals import Code
from accounts.identity import addresses
from accounts.models import CacheEntry, User
from accounts.protection import breaks
from tests.accounts.identity.login.support import (
    NEW_PASSWORD,
    change_email,
    confirm_password,
    is_signed_in,
    join,
    link_in,
    reset_password,
    sign_in,
    sign_up,
)
from tests.support.admin import office, submit
from tests.support.cast import PASSWORD
from tests.support.races import race, someone_waits
from tests.support.stack import wait_until

pytestmark = pytest.mark.django_db

ANN, ALIAS, TYPO = "ann.lee@gmail.com", "annlee+2@gmail.com", "zoe@exmaple.com"


def is_sent_a_reset_link(email, mailoutbox):
    Client().post("/accounts/password/reset/", {"email": email})
    return "/reset/key/" in mailoutbox[-1].body


def address_of(user):
    return User.objects.get(pk=user.pk).email


def test_the_owner_of_a_mistyped_new_address_gets_nothing(cast, mailoutbox):
    player, browser = join()
    change_email(browser, TYPO)
    link = link_in(mailoutbox[-1])
    assert not is_sent_a_reset_link(TYPO, mailoutbox)
    for stranger in (Client(), office(cast.rival)):
        assert stranger.post(link).url.startswith("/accounts/login/")
    assert address_of(player) == "zoe@example.com"
    assert is_sent_a_reset_link("zoe@example.com", mailoutbox)


def test_the_owner_of_a_mistyped_sign_up_address_gets_nothing(client, mailoutbox):
    sign_up(client, email=TYPO)
    Client().post(link_in(mailoutbox[0]))
    assert not EmailAddress.objects.get().verified
    assert not is_sent_a_reset_link(TYPO, mailoutbox)


def test_typing_someones_address_does_not_let_a_reset_renew_the_guesses_at_their_password(client, mailoutbox):
    join("ann", ANN)
    change_email(join()[1], ANN)
    for _ in range(5):
        sign_in(client, "ann", "a guess")
    assert reset_password(Client(), "zoe@example.com", mailoutbox).status_code == 302
    assert "Too many failed attempts" in sign_in(client, "ann").text


def test_a_reset_link_that_an_earlier_release_sent_is_dead(client):
    player, browser = join()
    change_email(browser, TYPO)
    key = f"{user_pk_to_url_str(player)}-{default_token_generator.make_token(player)}"
    assert client.get(f"/accounts/password/reset/key/{key}/").context["token_fail"]


def test_a_new_address_is_confirmed_on_another_device_and_ends_the_old_ones_links(client, mailoutbox):
    player, browser = join()
    change_email(browser, "new@example.com")
    link, phone = link_in(mailoutbox[-1]), Client()
    assert sign_in(phone, "Zoë", page=phone.get(link).url).url == link
    client.post("/accounts/password/reset/", {"email": "zoe@example.com"})
    reset_link = link_in(mailoutbox[-1])

    phone.post(link)
    assert (
        [each.email for each in player.emailaddress_set.all()] == [address_of(player)] == ["new@example.com"]
    )
    assert mailoutbox[-1].to == ["zoe@example.com"]
    assert client.get(reset_link).context["token_fail"]
    assert "used already" in phone.post(link).text


def test_a_sign_up_is_confirmed_on_another_device_with_its_password(client, mailoutbox):
    sign_up(client)
    link, phone = link_in(mailoutbox[0]), Client()
    assert sign_in(phone, "Zoë", page=phone.get(link).url).url == link
    assert not is_signed_in(phone)
    assert phone.post(link).url == "/"
    assert is_signed_in(phone)
    assert len(mailoutbox) == 1


def test_an_address_is_neither_dropped_nor_made_primary_without_a_link(cast):
    player, browser = join()
    confirm_password(browser)
    browser.post("/accounts/email/", {"action_remove": "", "email": player.email})
    assert address_of(player) == "zoe@example.com"

    browser = office(cast.manager)
    change_email(browser, TYPO)
    browser.post("/accounts/email/", {"action_primary": "", "email": TYPO})
    assert address_of(cast.manager) == ""


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        (ANN, ALIAS, True),
        (ANN, "A.n.n.Lee@googlemail.com", True),
        (ANN, '"ann.lee"@\uff47mail.com', True),
        ("ann@example.com", "ann+a+b@example.com", True),
        ("ann@icloud.com", "ann@me.com", True),
        ("ann_lee@proton.me", "ann-lee@protonmail.com", True),
        ("ann.lee@example.com", "annlee@example.com", False),
        (ANN, "ann.lee@gmail.com.example", False),
        ("+1555@example.com", "+1666@example.com", False),
    ],
)
def test_which_addresses_are_one_mailbox(first, second, same):
    User.objects.create(username="staff", role="dealer", email=first)
    assert addresses.owners(second).exists() == same


def test_a_mailbox_is_found_through_its_index():
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL enable_seqscan = off")
    assert "user_mailbox" in addresses.owners(ANN).explain()


def test_an_excluded_player_gets_no_second_account_and_the_pages_do_not_say_why(mailoutbox):
    ann, _ = join("ann", ANN)
    breaks.take(ann, 184)

    def pages(name, email):
        client = Client()
        seen = [client.get(sign_up(client, name, email).url), client.get(sign_in(client, name).url)]
        seen.append(client.get(sign_up(client, name, email, password=NEW_PASSWORD).url))
        assert not is_signed_in(client)
        return [re.sub(r'value="\w{64}"', "", page.text.replace(email, "")) for page in seen]

    assert pages("free", "free@gmail.com") == pages("again", ALIAS)
    to_alias = [each.body for each in mailoutbox if each.to == [ALIAS]]
    assert to_alias
    assert all("already has an account" in body and "confirm-email" not in body for body in to_alias)


def test_a_change_to_a_taken_mailbox_looks_like_any_other(mailoutbox):
    join("ann", ANN)
    _, browser = join()
    assert f"We have sent an email to {ALIAS}." in change_email(browser, ALIAS).text
    assert "already has an account" in mailoutbox[-1].body


def test_an_administrator_cannot_give_a_mailbox_a_second_account(cast):
    join("ann", ANN)
    refused = submit(office(cast.admin), f"/admin/accounts/user/{cast.player.pk}/change/", email=ALIAS)
    assert "Another account has that address." in refused.text


def test_a_link_is_refused_once_its_mailbox_is_taken(client, mailoutbox):
    sign_up(client, "again", ALIAS)
    join("ann", ANN)
    assert "Another account has that address." in client.post(link_in(mailoutbox[0]), follow=True).text
    assert not is_signed_in(client)


@pytest.mark.django_db(transaction=True)
def test_two_aliases_confirmed_at_once_give_one_account():
    sign_up(Client(), "ann", ANN)
    sign_up(Client(), "again", ALIAS)
    check, checked = addresses.is_taken, []

    def check_then_let_the_other_in(email, user):
        checked.append(taken := check(email, user))
        wait_until(lambda: len(checked) == 2 or someone_waits())
        return taken

    with mock.patch.object(addresses, "is_taken", check_then_let_the_other_in):
        results = race(*(lambda each=each: addresses.confirm(each) for each in EmailAddress.objects.all()))
    assert set(results) == {None, Code.INVALID}
    assert addresses.owners(ANN).count() == 1


def test_accounts_that_already_share_a_mailbox_still_open(cast, client, mailoutbox):
    for player, email in ((cast.player, ANN), (cast.rival, ALIAS)):
        User.objects.filter(pk=player.pk).update(email=email)
        EmailAddress.objects.create(user=player, email=email, verified=True, primary=True)
    page = f"/admin/accounts/user/{cast.rival.pk}/change/"
    assert submit(office(cast.admin), page, reason="No change").status_code == 302
    reset_password(client, ALIAS, mailoutbox)
    for name, password in (("player1", PASSWORD), ("player2", NEW_PASSWORD)):
        sign_in(client, name, password)
        assert is_signed_in(client)


def test_a_reset_asked_for_by_an_alias_goes_to_the_confirmed_address(mailoutbox):
    join("ann", ANN)
    assert is_sent_a_reset_link(ALIAS, mailoutbox)
    assert mailoutbox[-1].to == [ANN]


def test_a_mail_that_is_held_back_is_not_called_sent(client, mailoutbox):
    assert "We have sent an email" in client.get(sign_up(client).url).text
    page = client.get(sign_in(client, "Zoë").url).text
    assert "less than three minutes ago" in page
    assert "We have sent" not in page
    assert len(mailoutbox) == 1
    CacheEntry.objects.all().delete()
    assert "We have sent an email" in client.get(sign_in(client, "Zoë").url).text

    client.post(link_in(mailoutbox[-1]))
    change_email(client, TYPO)
    again = client.post("/accounts/email/", {"action_send": "", "email": TYPO}, follow=True)
    for page in (again, change_email(client, TYPO)):
        assert "less than three minutes ago" in page.text
    assert [each.to for each in mailoutbox].count([TYPO]) == 1


def test_new_sign_ups_cannot_flood_an_address(client, mailoutbox):
    for number in range(6):
        page = client.get(sign_up(client, f"name{number}").url)
    assert "Ask again in 15 minutes" in page.text
    assert len(mailoutbox) == 5
