import pytest
from django.test import override_settings
from hypothesis import given
from hypothesis import strategies as st

from accounts.core import money
from accounts.core.refusals import Code, Refusal


def in_currency(code):
    return override_settings(CASINO_CURRENCY=code)


@pytest.mark.parametrize(
    ("currency", "amount", "text", "shown"),
    [
        ("USD", 0, "0.00", "$0.00"),
        ("USD", 5, "0.05", "$0.05"),
        ("USD", -7563, "-75.63", "-$75.63"),
        ("USD", 2**63 - 1, "92233720368547758.07", "$92,233,720,368,547,758.07"),
        ("JPY", 1000, "1000", "¥1,000"),
        ("KWD", 1005, "1.005", "KWD1.005"),
    ],
)
def test_writing(currency, amount, text, shown):
    with in_currency(currency):
        assert (money.to_text(amount), money.display(amount)) == (text, shown)


@pytest.mark.parametrize(
    ("text", "amount"),
    [("19.50", 1950), ("19.5", 1950), ("19.500", 1950), ("25", 2500), (".5", 50), ("-75.63", -7563)],
)
def test_plain_amounts(text, amount):
    assert money.from_text(text) == amount


@pytest.mark.parametrize(
    "text",
    [10, 10.5, True, None, ["1"], "", ".", "-", "NaN", "Infinity", "1e3", "1_000", "1,000", "$5", "5\n", "٣"],
)
def test_plain_amounts_are_strict(text):
    with pytest.raises(Refusal) as refused:
        money.from_text(text)
    assert refused.value.code is Code.INVALID_AMOUNT


@given(
    st.sampled_from(["USD", "EUR", "JPY", "KWD"]),
    st.integers(-money.MAX_AMOUNT, money.MAX_AMOUNT) | st.integers(0, 10**6),
)
def test_what_is_written_reads_back(currency, amount):
    with in_currency(currency):
        text = money.to_text(amount)
        assert money.from_text(text) == money.from_typed(text) == amount
        assert money.from_typed(money.display(amount)) == amount


@given(st.sampled_from(["USD", "JPY", "KWD"]), st.text() | st.text("0019.,' -+$万十", max_size=12))
def test_the_readers_return_an_amount_or_refuse(currency, text):
    for read in (money.from_text, money.from_typed):
        try:
            with in_currency(currency):
                amount = read(text)
        except Refusal:
            continue
        assert type(amount) is int
        assert abs(amount) <= money.MAX_AMOUNT
