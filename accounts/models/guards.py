"""Triggers with which the database itself refuses to change the past."""

from typing import Any

import pgtrigger
from pgtrigger import compiler


class TriggerSql(compiler.UpsertTriggerSql):
    """pgtrigger's own template lets any session skip a trigger by setting `pgtrigger.ignore`. This one does not.

    It also fixes the function's search path, or a temporary table could stand in for one that it reads.
    Migrations name this class, so it must not move and its template must not change.
    """

    def get_template(self) -> str:
        return """
            CREATE OR REPLACE FUNCTION {pgid}() RETURNS TRIGGER AS $$ BEGIN {func} END; $$ LANGUAGE plpgsql;
            DO $$ BEGIN
                EXECUTE 'ALTER FUNCTION {pgid}() SET search_path = ' || quote_ident(current_schema) || ', pg_temp';
            END $$;
            DROP TRIGGER IF EXISTS {pgid} ON {table};
            CREATE TRIGGER {pgid} {when} {operation} ON {table} {referencing}
                FOR EACH {level} {condition} EXECUTE FUNCTION {execute};
            COMMENT ON TRIGGER {pgid} ON {table} IS '{hash}';
        """


class IndexedTriggerSql(TriggerSql):
    """A session plans a trigger's queries once, for the rows that it first meets, and keeps those plans.

    Made for a tiny table or for 10,000 new rows, they would read whole tables ever after. These keep to indexes.
    Migrations name this class too.
    """

    def get_template(self) -> str:
        return f"""{super().get_template()}
            ALTER FUNCTION {{pgid}}()
                SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan;
        """


class Trigger(pgtrigger.Trigger):
    """Every trigger of the casino is one of these."""

    template: type[TriggerSql] = TriggerSql

    def compile(self, model: Any) -> compiler.Trigger:
        return compiler.Trigger(name=self.name, sql=self.template(**super().compile(model).sql.kwargs))


class StatementTrigger(Trigger):
    """Runs once after a statement, on all the rows that it wrote."""

    template = IndexedTriggerSql
    when = pgtrigger.After
    level = pgtrigger.Statement


def refuse(name: str, operation: pgtrigger.Operation, condition: str = "", *, unless: str = "") -> Trigger:
    """`unless` may read other tables, which a condition cannot."""
    refusal = f"RAISE check_violation USING MESSAGE = TG_TABLE_NAME || ' refuses this: {name}';"
    return Trigger(
        name=name,
        when=pgtrigger.Before,
        operation=operation,
        level=pgtrigger.Statement if operation == pgtrigger.Truncate else pgtrigger.Row,
        condition=pgtrigger.Condition(f"({condition})") if condition else None,
        func=f"IF {unless} THEN RETURN NEW; END IF; {refusal}" if unless else refusal,
    )


def copy(name: str, operations: Any, func: str) -> Trigger:
    """Keeps a copy of some columns on another row, whoever writes them."""
    trigger = Trigger(name=name, when=pgtrigger.After, operation=operations, func=func)
    trigger.template = IndexedTriggerSql
    return trigger


def refuse_update(name: str, condition: str) -> Trigger:
    return refuse(name, pgtrigger.Update, condition)


def undeletable() -> list[Trigger]:
    return [refuse("no_delete", pgtrigger.Delete), refuse("no_truncate", pgtrigger.Truncate)]


def append_only() -> list[Trigger]:
    return [refuse("no_update", pgtrigger.Update), *undeletable()]


def any_changed(columns: str) -> str:
    return " OR ".join(f'OLD."{column}" IS DISTINCT FROM NEW."{column}"' for column in columns.split())


def frozen(name: str, columns: str, once: str = "true") -> Trigger:
    """Refuse changes to the space-separated columns, in rows for which `once` holds."""
    return refuse_update(name, f"({once}) AND ({any_changed(columns)})")
