"""What every page shows of the house."""

from django import template
from django.conf import settings

from accounts.branding import brand, colours, images
from accounts.controls import admission
from accounts.core import money

register = template.Library()
register.simple_tag(money.symbol, name="currency_symbol")
register.simple_tag(lambda: settings.CASINO_CURRENCY, name="currency_code")
register.simple_tag(money.places, name="currency_places")
register.simple_tag(admission.is_sign_up_open)
register.filter("image", images.url)


@register.simple_tag(takes_context=True)
def branding(context: template.Context) -> brand.Branding:
    """An error page is rendered without its request, and must not use the database."""
    request = context.get("request")
    return brand.of(request) if request else brand.last_read()


@register.filter
def theme_colour(branding: brand.Branding) -> str:
    return branding.accent or colours.PAGE
