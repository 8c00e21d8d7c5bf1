"""Which spellings of an email address reach the same mailbox."""

from django.db.models import Func, TextField, Value
from django.db.models.expressions import Combinable
from django.db.models.functions import Lower

# PostgreSQL's regular expressions, applied in order. An index holds them, so a change needs a migration.
_ALIASES = (
    (r'["\\]', ""),
    (r"(?<=.)\+.*@", "@"),
    (r"@googlemail\.com$", "@gmail.com"),
    (r"\.(?=.*@gmail\.com$)", ""),
    (r"@(me|mac)\.com$", "@icloud.com"),
    (r"@(protonmail\.(com|ch)|pm\.me)$", "@proton.me"),
    (r"[._-](?=.*@proton\.me$)", ""),
)


def mailbox_of(address: Combinable) -> Func:
    """The same for ann.lee@gmail.com and AnnLee+2@googlemail.com."""
    mailbox: Func = Lower(address)
    for pattern, replacement in _ALIASES:
        arguments = (mailbox, Value(pattern), Value(replacement), Value("g"))
        mailbox = Func(*arguments, function="regexp_replace", output_field=TextField())
    return mailbox
