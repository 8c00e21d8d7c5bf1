from django.apps import AppConfig


class RiskConfig(AppConfig):
    name = "casino.risk"

    def ready(self) -> None:
        from accounts.audit import reading
        from casino.risk.cases import secrecy

        reading.keep_secret(reading.Secret(secrecy.AUDIT_PREFIX, secrecy.events_open_to))
