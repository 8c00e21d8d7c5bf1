"""Faster migrations.

After every operation Django builds the changed model again, with most of the models that are related to it. That takes
nine tenths of a migration's time, and the migration holds its locks meanwhile. An operation that only adds something
cannot change another table, so here it builds its own model alone. Django's own "delayed" reloads leave models out in
the same way, and it builds them all afresh before a `RunPython`.
"""

from copy import copy
from typing import Any

from django.db.migrations import AddField, AlterModelOptions, CreateModel, Migration
from django.db.migrations.operations.base import Operation
from django.db.migrations.operations.models import IndexOperation
from django.db.models.utils import make_model_tuple

# Operations on constraints and triggers are `IndexOperation`s too.
SELF_CONTAINED = (CreateModel, AddField, AlterModelOptions, IndexOperation)


def hasten(plan: list[tuple[Migration, bool]], **_: object) -> None:
    """Before migrating."""
    for migration, backwards in plan:
        if not backwards:
            vars(migration)["operations"] = [
                _hastened(each) if isinstance(each, SELF_CONTAINED) else each for each in migration.operations
            ]


def _hastened(operation: Operation) -> Operation:
    def state_forwards(app_label: str, state: Any) -> None:
        usual = state._find_reload_model

        def only_itself(app: str, name: str, delay: bool) -> Any:
            built = state.apps.all_models[app].get(name)
            if built and built.__subclasses__():  # A proxy or a child must follow its parent.
                return usual(app, name, delay)
            state.is_delayed = True
            joins = [field.remote_field.through for field in built._meta.local_many_to_many] if built else []
            return {(app, name), *map(make_model_tuple, joins)}

        state._find_reload_model = only_itself
        try:
            operation.state_forwards(app_label, state)
        finally:
            del state._find_reload_model

    hastened = copy(operation)  # The original belongs to the migration's class.
    vars(hastened)["state_forwards"] = state_forwards
    return hastened
