"""Amounts, dates and times as each language writes them, and as its readers type them."""

from datetime import UTC, datetime
from importlib import import_module

import pytest
from django.conf import settings
from django.utils import formats, translation

from accounts.core import money, times
from accounts.core.refusals import Refusal
from tests.languages.chinese import BOTH, english_in

INSTANT = datetime(2026, 3, 5, 6, 7, 8, tzinfo=UTC)


def formats_of(language):
    module = import_module(f"casino.formats.{translation.to_locale(language)}.formats")
    return {name: value for name, value in vars(module).items() if name.isupper()}


@pytest.mark.parametrize("language", dict(settings.LANGUAGES))
def test_every_language_has_every_format_and_names_the_zone_of_a_time(language):
    assert formats_of(language).keys() == formats_of("en").keys()
    with translation.override(language):
        for name in formats_of(language):
            assert ("UTC" in formats.date_format(INSTANT, name)) == ("TIME" in name)


@pytest.mark.parametrize("language", BOTH)
def test_a_chinese_date_has_no_english(language):
    with translation.override(language):
        assert english_in(" ".join(formats.date_format(INSTANT, name) for name in formats_of("en"))) == []


@pytest.mark.parametrize(
    ("language", "time", "amount", "short"),
    [
        ("en", "14:07 HKT on 5 March 2026", "-$1,234,567.80", "$10,000"),
        ("zh-hans", "2026年3月5日 14:07 HKT", "-US$1,234,567.80", "US$10,000"),
        ("zh-hant", "2026年3月5日 14:07 HKT", "-US$1,234,567.80", "US$10,000"),
    ],
)
def test_times_and_amounts_follow_the_language(db, settings, language, time, amount, short):
    settings.TIME_ZONE = "Asia/Hong_Kong"
    with translation.override(language):
        assert (times.in_words(INSTANT), money.display(-123456780), money.short(1000000)) == (
            time,
            amount,
            short,
        )
        assert money.to_text(123456780) == "1234567.80"
        assert formats.localize(1234567) == "1234567"


@pytest.mark.parametrize("language", dict(settings.LANGUAGES))
@pytest.mark.parametrize("currency", ["USD", "CNY", "HKD", "MOP", "TWD", "JPY", "KWD", "EUR"])
def test_what_a_page_displays_can_be_typed_back(db, settings, language, currency):
    settings.CASINO_CURRENCY = currency
    with translation.override(language):
        for amount in (5, 100000, 123456780, -100000):
            assert money.from_typed(money.display(amount)) == amount


@pytest.mark.parametrize("language", BOTH)
def test_a_chinese_page_reads_myriads_and_full_width_digits(db, language):
    typed = ["1万", "1.5萬", "３万５千", "１，０００．５０", "US$2万"]
    with translation.override(language):
        assert [money.to_text(money.from_typed(each)) for each in typed] == [
            *("10000.00", "15000.00", "35000.00", "1000.50", "20000.00")
        ]
        with pytest.raises(Refusal, match=r"2万5 含[义義]不明"):
            money.from_typed("2万5")
