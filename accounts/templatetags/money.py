from django import template
from django.conf import settings

from accounts.core import money

register = template.Library()
register.filter("money", money.display)


@register.filter
def signed_money(amount: int) -> str:
    return ("+" if amount > 0 else "−" if amount < 0 else "") + money.display(abs(amount))


@register.filter
def short_money(amount: int) -> str:
    """Without decimals where they are all zero."""
    return money.display(amount).removesuffix("." + "0" * money.places())


@register.simple_tag
def casino_name() -> str:
    return settings.CASINO_NAME
