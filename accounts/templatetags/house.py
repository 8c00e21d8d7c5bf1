"""What every page shows of the house."""

from django import template

from accounts.core import money

register = template.Library()
register.simple_tag(money.symbol, name="currency_symbol")
register.simple_tag(money.places, name="currency_places")
