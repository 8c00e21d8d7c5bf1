from django import template

from accounts.core import money

register = template.Library()
register.filter("money", money.display)
register.filter("short_money", money.short)


@register.filter
def signed_money(amount: int) -> str:
    return ("+" if amount > 0 else "−" if amount < 0 else "") + money.display(abs(amount))


@register.filter
def money_change(amount: int) -> str:
    """For the back office, where it stands beside balances that `money` writes with a hyphen."""
    return ("+" if amount > 0 else "") + money.display(amount)
