"""Demo mode: sign-ups get play money, and staff need no second factor."""

from django.conf import settings

from accounts.models import User


def is_on() -> bool:
    """Both are needed, so that neither one setting nor a restored demo database relaxes a real casino."""
    return bool(settings.CASINO_LOCAL) and User.objects.filter(is_demo=True).exists()
