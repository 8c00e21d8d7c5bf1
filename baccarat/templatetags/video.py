from django import template
from django.template import RequestContext

from baccarat.display import shared_state
from baccarat.models import Table, video

register = template.Library()


register.filter("video_address", shared_state.video_address)


@register.simple_tag(takes_context=True)
def allow_video(context: RequestContext, table: Table) -> str:
    """Let this page, and no other, connect to the table's video. The middleware adds it to the page's policy."""
    context.request.META["CSP_CONNECT_ORIGIN"] = video.origin(table.video_url)
    return ""
