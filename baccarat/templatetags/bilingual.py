from django import template
from django.template.base import Parser, Token
from django.utils.safestring import SafeString

from baccarat.display import bilingual

register = template.Library()


class BothNode(template.Node):
    def __init__(self, nodelist: template.NodeList) -> None:
        self.nodelist = nodelist

    def render(self, context: template.Context) -> SafeString:
        return bilingual.both(lambda: self.nodelist.render(context))


@register.tag
def both(parser: Parser, token: Token) -> BothNode:
    """`{% both %}…{% endboth %}` renders its text once for each language that the page shows."""
    nodelist = parser.parse(("endboth",))
    parser.delete_first_token()
    return BothNode(nodelist)
