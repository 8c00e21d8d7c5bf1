"""Operations that migrations of several apps share. Like a migration, this never changes once released."""

from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.operations.base import Operation
from django.db.migrations.state import ProjectState
from pgtrigger import compiler

from accounts.models.guards import TriggerSql


class HardenTriggers(Operation):
    """Install each of an app's triggers again, from the template that no session can switch off."""

    def state_forwards(self, app_label: str, state: ProjectState) -> None:
        for (app, name), model in state.models.items():
            if app == app_label and model.options.get("triggers"):
                model.options["triggers"] = [
                    compiler.Trigger(name=trigger.name, sql=TriggerSql(**trigger.sql.kwargs))
                    for trigger in model.options["triggers"]
                ]
                state.reload_model(app, name, delay=True)

    def database_forwards(
        self,
        app_label: str,
        schema_editor: BaseDatabaseSchemaEditor,
        from_state: ProjectState,
        to_state: ProjectState,
    ) -> None:
        for (app, _), model in to_state.models.items():
            if app == app_label:
                for trigger in model.options.get("triggers", []):
                    schema_editor.execute(trigger.install_sql, params=None)

    database_backwards = database_forwards

    def describe(self) -> str:
        return "Install every trigger so that it cannot be ignored"
