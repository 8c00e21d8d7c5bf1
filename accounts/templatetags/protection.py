from django import template

from accounts.core import times
from accounts.protection import breaks, limits
from accounts.protection.usage import LimitUsage

register = template.Library()
register.filter("in_words", times.in_words)
register.filter("in_minutes", limits.in_minutes)


@register.filter
def in_units_of(value: int | None, usage: LimitUsage) -> str:
    return limits.show(usage.limit.scope, value)


@register.inclusion_tag("profile/_break_notice.html")
def break_notice(user: object) -> dict[str, str]:
    return {"current": breaks.of_visitor(user)}
