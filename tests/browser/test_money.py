"""The scripts write and read amounts as the server does."""

import pytest
from django.utils import translation

from accounts.core import money
from accounts.templatetags.money import signed_money

AMOUNTS = [0, 5, 150, 100000, 123456789, money.MAX_AMOUNT - 1]


def call(page, name, values):
    script = "async ([name, values]) => values.map((value) => window.money[name](value))"
    return page.evaluate(script, [name, values])


def with_money(visit, language):
    page = visit(None, "/accounts/login/", locale=language)
    page.evaluate("async () => { window.money = await import('/static/js/money.js') }")
    return page


@pytest.mark.parametrize(
    ("language", "currency"), [("en", "USD"), ("zh-hans", "USD"), ("zh-hant", "JPY"), ("en", "KWD")]
)
def test_amounts_are_written_as_the_server_writes_them_and_read_back(visit, settings, language, currency):
    settings.CASINO_CURRENCY = currency
    page = with_money(visit, language)
    writers = {"display": money.display, "short": money.short, "plain": money.to_text}
    with translation.override(language):
        for name, write in writers.items():
            written = [write(amount) for amount in AMOUNTS]
            assert call(page, name, AMOUNTS) == written
            assert call(page, "parse", written) == AMOUNTS
        assert call(page, "signed", [150, 0, -150]) == [signed_money(amount) for amount in (150, 0, -150)]


@pytest.mark.parametrize(
    ("language", "chips"),
    [
        ("en", ["0.25", "500", "2.5K", "10K", "125K", "199K"]),
        ("zh-hans", ["0.25", "500", "2500", "1万", "12.5万", "19.9万"]),
        ("zh-hant", ["0.25", "500", "2500", "1萬", "12.5萬", "19.9萬"]),
    ],
)
def test_large_chips_count_as_the_language_does_and_can_be_typed(visit, language, chips):
    page, amounts = with_money(visit, language), [25, 500_00, 2500_00, 10_000_00, 125_000_00, 199_999_00]
    assert call(page, "onChip", amounts) == chips
    assert call(page, "parse", chips[:-1]) == amounts[:-1]
    assert call(page, "parse", [" $25 ", "１，０００。５", "３万", ".5"]) == [25_00, 1000_50, 30_000_00, 50]
    unclear = ["", ".", "万", "2万5", "1,00", "1.000", "0.001", "-5", "10²", "1e3", "€5", "9" * 20]
    assert call(page, "parse", unclear) == [None] * len(unclear)
