"""Raw SQL against the database's own guards."""

from django.db import IntegrityError, connection, transaction

_NOT_NAMED = ("apply_to_wallet", "count_in_player_days", "end_logins")
"""The first one's three refusals are sentences, and the others refuse nothing."""


def run(sql):
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchall() if cursor.description else None


def refusal_of(sql):
    """The database's complaint, or an empty string. Either way nothing stays changed."""
    try:
        with transaction.atomic():
            run("SET CONSTRAINTS ALL IMMEDIATE")
            run(sql)
            transaction.set_rollback(True)
    except IntegrityError as error:
        return str(error).splitlines()[0]
    return ""


def copy(table, where="true", /, **changes):
    """SQL that inserts the table's latest matching row again, with these columns set to SQL expressions."""
    with connection.cursor() as cursor:
        columns = [column.name for column in connection.introspection.get_table_description(cursor, table)]
    values = {name: f'"{name}"' for name in columns if name != "id"} | changes
    names = ", ".join(f'"{name}"' for name in values)
    return (
        f"INSERT INTO {table} ({names}) SELECT {', '.join(map(str, values.values()))} "
        f'FROM {table} old WHERE {where} ORDER BY old."{columns[0]}" DESC LIMIT 1'
    )


def check_guards(subtests, app, cases):
    """Each (guard, SQL) must be refused by that guard, and every guard of the app must have a case."""
    proven = set()
    for guard, sql in cases:
        with subtests.test(sql=sql):
            assert guard in refusal_of(sql)
        proven.add(guard)
    for model in app.get_models():
        table = model._meta.db_table
        assert {constraint.name for constraint in model._meta.constraints} <= proven
        for trigger in getattr(model._meta, "triggers", []):
            if trigger.name not in _NOT_NAMED and not trigger.name.startswith("copy_"):
                assert by(table, trigger.name) in proven


def by(table, trigger):
    return f"{table} refuses this: {trigger}"


def undeletable(*tables):
    for table in tables:
        yield by(table, "no_delete"), f"DELETE FROM {table}"
        yield by(table, "no_truncate"), f"TRUNCATE {table} CASCADE"


def frozen(table, trigger, where="true", /, **changes):
    for column, value in changes.items():
        yield by(table, trigger), f'UPDATE {table} SET "{column}" = {value} WHERE {where}'
