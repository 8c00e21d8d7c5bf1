"""Files of players, and imports at each step."""

from accounts import imports
from accounts.controls import approvals
from accounts.models import PlayerImport

PLAYERS = """username,email,name,date_of_birth,member_number,balance,excluded_until
ann,Ann@example.com,José Muñoz,1980-01-31,00123,1200.50,
bob,bob@example.com,,1975-12-25,,30,2099-06-30
cy,,,,,,2001-01-01
""".encode()


def asked(cast, data=PLAYERS, **options):
    draft = imports.upload(cast.admin, "players.csv", data)
    return imports.ask(cast.admin, draft.pk, "From the old system", **options)


def approved(cast, data=PLAYERS, **options):
    approval = approvals.approve(cast.finance, asked(cast, data, **options).pk)
    return PlayerImport.objects.get(pk=approval.subject_id)
