"""Amounts and other numbers as people type them. The cases are model-made."""

from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError
from django.utils import translation
from iso4217 import Currency

from accounts.core import money
from accounts.core.fields import limit_field
from accounts.core.filters import DayRange
from accounts.core.refusals import Code, Refusal
from accounts.core.typed import typed_amounts
from accounts.models.protection import Scope

READINGS = {
    "USD": {
        "25.00": ["25", " $25 ", "25 usd", "25.", "US$25", "25 dollars", "$25 USD", "25,-", "+25", "＄２５"],
        "-25.00": ["–25", "−$25", "$-25", "－２５", "—25", "\u200e-25"],
        "100.00": ["１００", "١٠٠", "۱۰۰", "१००", "๑๐๐"],
        "10.50": ["10,50", "10.5", "１０．５", "10。5", "١٠٫٥"],
        "0.50": ["0,5", ".5", "$.50", "USD.50"],
        "1000.00": ["1,000", "1 000", "１，０００", "١٬٠٠٠", "1,000."],
        "1000.50": ["1,000.50", "1.000,50", "1\u202f000,50", "1’000.50"],
        "10000.00": ["$10,000"],
        "1000000.00": ["1,000,000", "1.000.000"],
        "10000000000.00": ["10000000000"],
    },
    "EUR": {"10.50": ["10,50 €"], "1000.00": ["€1,000", "1000 euros"]},
    "HKD": {"500.00": ["$500", "500元", "港幣500"], "5000.00": ["HK$5,000", "5千"]},
    "CNY": {"100.00": ["100元", "￥100", "CN¥100", "RMB 100", "100块", "一百元", "壹佰圆"]},
    "JPY": {"1000": ["¥1,000", "１０００円"], "25": ["25.0"], "30000": ["3万円"]},
    "KRW": {"50000": ["5만원", "₩50,000"]},
    "VND": {"50000": ["50.000 ₫", "50,000", "50.000đ"]},
    "BRL": {"1500.00": ["R$ 1.500", "1,500"], "1.50": ["1,50", "1.50"]},
    "INR": {"100000.00": ["₹1,00,000"], "500.00": ["Rs.500", "Rs. 500", "Rs 500/-"]},
    "KWD": {"1.000": ["1.000", "KD 1"], "0.005": ["0,005"], "1.500": ["1,5"], "1000.000": ["1,000"]},
}


@pytest.mark.parametrize(
    ("currency", "typed", "means"),
    [(code, typed, means) for code, by in READINGS.items() for means, forms in by.items() for typed in forms],
)
def test_amounts_on_an_english_page(settings, currency, typed, means):
    settings.CASINO_CURRENCY = currency
    assert money.to_text(money.from_typed(typed)) == means


@pytest.mark.parametrize("language", ["zh-hans", "zh-hant"])
@pytest.mark.parametrize(
    ("typed", "means"),
    [
        ("2万", 20_000),
        ("２萬美元", 20_000),
        ("1.5万", 15_000),
        ("3万5千", 35_000),
        ("2万5000", 25_000),
        ("两万零五十", 20_050),
        ("一千零十", 1010),
        ("十五", 15),
        ("1,000万", 10_000_000),
        ("1億2千萬", 120_000_000),
        ("1,000", 1000),
    ],
)
def test_amounts_on_a_chinese_page(monkeypatch, language, typed, means):
    monkeypatch.setattr(translation, "get_language", lambda: language)
    assert money.from_typed(typed) == means * 100


@pytest.mark.parametrize(
    ("currency", "typed", "cause"),
    [
        ("USD", "1.000", "ambiguous: write 1000 if .* write 1.00 if"),
        ("USD", "1.500", "ambiguous: write 1500 if .* write 1.50 if"),
        ("USD", "1234,000", "ambiguous"),
        ("USD", "1,0000", "ambiguous: write 10000 if"),
        ("USD", "10.005", "ambiguous: write 10005 if .* finer than 0.01"),
        ("USD", "0.001", "finer than 0.01"),
        ("USD", "1,000.505", "finer than 0.01"),
        ("USD", "1." + "0" * 35 + "1", "finer than 0.01"),
        ("USD", "10000000000.01", "too large"),
        ("USD", "9" * 5000, "too long"),
        ("USD", "  ", "Enter an amount"),
        ("USD", "€25", "€ is another currency: amounts here are in USD"),
        ("USD", "HK$25", r"HK\$ is another currency"),
        ("USD", "25 eur", "eur is another currency"),
        *(
            ("USD", typed, "not an amount")
            for typed in (
                "1,00,0",
                "1,00,000",
                "1 5",
                "--5",
                "-$-5",
                "5-",
                "10²",
                "1½",
                "1e3",
                "2万",
                "$",
                ".",
            )
        ),
        ("EUR", "1.000", "ambiguous"),
        ("EUR", "$5", "another currency"),
        ("JPY", "10.5", "finer than 1,"),
        ("JPY", "1.000", "ambiguous: write 1000 if .* write 1 if"),
        ("VND", "1500.000", "ambiguous"),
        ("TND", "1,005", "ambiguous: write 1005 if .* write 1.005 if"),
        ("KWD", "1.0005", "finer than 0.001"),
        ("CNY", "2万5", "ambiguous: write it all in digits"),
        ("CNY", "2万3万", "not an amount"),
        ("CNY", "1.5万5千", "not an amount"),
        ("CNY", "两三百", "not an amount"),
        ("CNY", "1." + "0" * 32 + "1万", "finer than"),
        ("MMK", "5k", "not an amount"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_names_the_cause(settings, currency, typed, cause):
    settings.CASINO_CURRENCY = currency
    with pytest.raises(Refusal, match=cause) as refused:
        money.from_typed(typed)
    assert refused.value.code is Code.INVALID_AMOUNT


def test_the_books_decimals_decide_and_not_the_currencys_usual_ones():
    assert typed_amounts.read("50.000", "IDR", 0) == typed_amounts.read("Rp 50.000", "IDR", 2) == 50_000
    assert typed_amounts.read("1.500", "IQD", 3) == Decimal("1.5")
    with pytest.raises(Refusal, match="ambiguous"):
        typed_amounts.read("1.500", "IQD", 0)


def test_every_currency_reads_what_its_pages_print(settings):
    for currency in Currency:
        if currency.exponent is not None:
            settings.CASINO_CURRENCY = currency.code
            for amount in (5, 1000, -123_456_789):
                assert money.from_typed(money.display(amount)) == amount, currency.code


def test_minutes():
    field = limit_field(Scope("minutes", "daily"))
    assert [field.clean(typed) for typed in ("1,200", " ９０ ", "٩٠")] == [1200, 90, 90]
    for typed in ("1.200", "1,5", "1_0", "－5"):
        with pytest.raises(ValidationError):
            field.clean(typed)


def test_a_day_in_wide_digits():
    assert str(DayRange({"from": "２０４０－０３－０１"}).read()["date_from"]) == "2040-03-01"
