"""Which field a column's heading names."""

import re
import unicodedata

from accounts.core import money
from accounts.core.refusals import Refusal

FIELDS = {
    "username": "Username",
    "email": "Email address",
    "name": "Legal name",
    "first_name": "First name",
    "last_name": "Last name",
    "date_of_birth": "Date of birth",
    "member_number": "Member number",
    "balance": "Opening balance",
    "excluded_until": "Excluded until",
}
"""A first and a last name are joined into the legal name."""
DATES = ("date_of_birth", "excluded_until")

_PATTERNS = {
    "username": "user(name)?|login(name)?|用[户戶]名|[账帳][号號]",
    "email": "e?mail(address)?|([电電]子)?[邮郵][箱件]|[电電][邮郵]",
    "name": "(full|legal|real|player)?name|姓名",
    "first_name": "(first|given|fore)names?",
    "last_name": "(last|family|sur)name",
    "date_of_birth": "dateofbirth|dob|birth(date|day)|born|出生日期|生日",
    "member_number": "member(ship)?(number|no|nr|num|id)?|[会會][员員]([编編卡])?[号號]",
    "balance": "(opening|account|current|cash)?balance|[余餘][额額]",
    "excluded_until": "(self)?exclu(ded|sion)(until|till|to|ends?|enddate)|自我(排除|隔[离離])至",
}
_REMARK = re.compile(r"\(.*?\)|\[.*?]")
_LONGEST = 100


def key(heading: str) -> str:
    """The same for any case, spacing or punctuation."""
    folded = unicodedata.normalize("NFKC", heading).casefold()
    return re.sub(r"[\W_]", "", folded) or folded


def field_of(heading: str) -> str:
    """Empty for an unknown heading.

    >>> [field_of(heading) for heading in ("E-Mail", " Date Of  Birth", "Balance (USD)", "Bonus balance")]
    ['email', 'date_of_birth', 'balance', '']
    """
    plain = unicodedata.normalize("NFKC", heading[:_LONGEST])
    text = key(_REMARK.sub("", plain))
    found = next((field for field, pattern in _PATTERNS.items() if re.fullmatch(pattern, text)), "")
    # Balance (EUR) or Balance (cents) must not be paid in as it stands.
    if found == "balance" and not all(_is_our_currency(remark[1:-1]) for remark in _REMARK.findall(plain)):
        return ""
    return found


def _is_our_currency(unit: str) -> bool:
    try:
        return money.from_typed(f"{unit} 1") == money.from_text("1")
    except Refusal:
        return False


def hints_at_exclusion(heading: str) -> bool:
    return bool(
        re.search(r"exclu|\bban(ned)?\b|barred|block|suspen|排除|禁", heading.lower().replace("_", " "))
    )


def hints_at_money(heading: str) -> bool:
    return bool(re.search("balance|amount|credit|funds|wallet|saldo|solde|guthaben|[额額]", heading.lower()))
