from django import template
from django.conf import settings
from django.utils.html import format_html

from accounts.core import languages
from accounts.views.language import catalogue_url

register = template.Library()
register.simple_tag(languages.current, name="language_code")
register.simple_tag(languages.names, name="language_names")


@register.simple_tag
def shown_languages() -> str:
    return ",".join(languages.shown())


@register.simple_tag
def script_catalogue() -> str:
    """Deferred scripts and modules run in order, so it must come before the page's modules. English needs none."""
    code = languages.current()
    if code == settings.LANGUAGE_CODE:
        return ""
    return format_html('<script defer src="{}"></script>', catalogue_url(code))  # not translated
