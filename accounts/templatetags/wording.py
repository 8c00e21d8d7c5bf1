from django import template

from accounts.core import wording

register = template.Library()
register.filter("say", wording.say)
