from django import template
from django.template import RequestContext

from baccarat.models import Table

register = template.Library()


@register.simple_tag(takes_context=True)
def allow_video(context: RequestContext, table: Table) -> str:
    """Let this page, and no other, connect to the table's video. The middleware adds it to the page's policy."""
    context.request.META["CSP_CONNECT_ORIGIN"] = table.video_origin
    return ""
