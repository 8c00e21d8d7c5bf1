import re
from unittest import mock

from django.core.management import call_command
from django.db import connection
from django.db.migrations.state import ModelState

from accounts.core.sql import migrating


def migrate(empty_installation):
    """The statements that it runs, but for the bookkeeping, and how many models it builds."""
    statements, built, render = [], [], ModelState.render

    def note(execute, statement, *rest):
        if not statement.lstrip().startswith(("SELECT", "INSERT", "SAVEPOINT", "RELEASE")):
            statements.append(re.sub("'[^']+'::timestamptz", "now", statement))
        return execute(statement, *rest)

    with (
        empty_installation(),
        connection.execute_wrapper(note),
        mock.patch.object(ModelState, "render", lambda *given: built.append(1) or render(*given)),
    ):
        call_command("migrate", verbosity=0)
    return statements, len(built)


def test_hastened_migrations_run_the_same_statements_as_djangos_own(empty_installation, monkeypatch):
    statements, built = migrate(empty_installation)
    monkeypatch.setattr(migrating, "SELF_CONTAINED", ())
    usual_statements, usually_built = migrate(empty_installation)

    assert len(statements) > 500
    assert statements == usual_statements
    assert built < usually_built / 2
