"""Telling Chinese text from English."""

import re

BOTH = ["zh-hans", "zh-hant"]
SIGNS = r"[\u3400-\u9fff]|US\$"
"""A Chinese character, or the dollar as only Chinese writes it. PostgreSQL reads this pattern too."""


def has_chinese(text):
    return bool(re.search(SIGNS, text))


def english_in(text, *names):
    """The words in Latin letters, apart from these names, the time zone and the dollar's sign."""
    return [word for word in re.findall(r"[A-Za-z_]{2,}", text) if word not in {"UTC", "US", *names}]
