"""Finds English that a player or a dealer could see, and that is not marked for translation.

Give an element `translate="no"`, or a line of code the comment "not translated", where that is right.
"""

from pathlib import Path

from casino.ops.translations.sources import APPS
from tests.languages.unmarked.modules import in_model, in_python
from tests.languages.unmarked.scripts import in_script, in_style
from tests.languages.unmarked.templates import in_template

ROOT = Path(__file__).parents[3]
# Everything else is searched, so a new module is covered from the start.
ONLY_IN_ENGLISH = """
    accounts/admin accounts/audit accounts/management accounts/migrations
    accounts/core/api/schema.py accounts/core/counters.py accounts/core/rates/buckets.py accounts/core/sql
    accounts/core/typed/number_customs.py accounts/core/typed/numerals.py
    accounts/core/sheets accounts/identity/failed_logins.py accounts/imports
    baccarat/admin baccarat/management baccarat/migrations baccarat/recordings baccarat/staffing
    baccarat/terminal
    casino/books casino/cli.py casino/dashboard casino/management casino/monitoring casino/ops casino/reports
    casino/partners/events/schema.py casino/partners/models/webhooks.py casino/partners/webhooks
    casino/journal casino/packs casino/revenue casino/risk casino/seals casino/settings templates/admin
    casino/delivery casino/partners/admin casino/partners/migrations
""".split()  # noqa: SIM905
COLLECTED_BY_SHAPE = "baccarat/engine"


def everywhere():
    searches = [
        ("templates", "*.*", in_template),
        ("casino/static/js", "*.js", in_script),
        ("casino/static/css", "*.css", in_style),
        *((app, "*.py", in_python) for app in APPS),
    ]
    for folder, pattern, find in searches:
        for file in sorted((ROOT / folder).rglob(pattern)):
            path = file.relative_to(ROOT)
            if not any(map(path.is_relative_to, [*ONLY_IN_ENGLISH, COLLECTED_BY_SHAPE])):
                for line, text in (in_model if "models" in path.parts else find)(file.read_text("utf-8")):
                    yield f"{path}:{line}: {text}"
