from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate


class ReportsConfig(AppConfig):
    name = "casino.reports"

    def ready(self) -> None:
        from casino.reports.analysis import schema

        pre_migrate.connect(schema.stand_aside, sender=self)
        post_migrate.connect(schema.install, sender=self)
