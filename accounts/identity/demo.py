"""Demo mode: sign-ups get play money, and staff need no second factor."""

from django.conf import settings

from accounts.models import User


def is_on() -> bool:
    """It takes local mode and demo users, so a wrong setting or a restored demo alone relaxes nothing."""
    return bool(settings.CASINO_LOCAL) and User.objects.filter(is_demo=True).exists()
