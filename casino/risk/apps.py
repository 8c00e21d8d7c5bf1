from django.apps import AppConfig


class RiskConfig(AppConfig):
    name = "casino.risk"

    def ready(self) -> None:
        from accounts.audit import reading
        from accounts.identity import erasure
        from casino.risk.cases import actions, secrecy

        erasure.register(actions.erase_notes)
        reading.keep_secret(reading.Secret(secrecy.AUDIT_PREFIX, secrecy.events_open_to))
