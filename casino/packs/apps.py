from django.apps import AppConfig


class PacksConfig(AppConfig):
    name = "casino.packs"

    def ready(self) -> None:
        from accounts.controls import approvals
        from casino.packs import signing_off
        from casino.packs.making import files
        from casino.reports.kinds import pack

        approvals.register(signing_off.APPROVAL_KIND, signing_off.decide)
        pack.register(pack.Maker(files.prepare, files.write))
