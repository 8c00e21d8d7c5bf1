from django.apps import AppConfig
from django.db.models.signals import post_migrate, post_save, pre_migrate


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        from accounts.calendar.house import adopt_settings
        from accounts.cashier import movements, steps
        from accounts.controls import approvals
        from accounts.core.rates import buckets
        from accounts.core.sql import migrating
        from accounts.identity import invitations, players, tokens, users
        from accounts.identity.login import receivers
        from accounts.imports import drafts
        from accounts.mail import outbox
        from accounts.models.people import superuser_created

        approvals.register(steps.APPROVAL_KIND, movements.decide)
        approvals.register(players.APPROVAL_KIND, players.decide)
        approvals.register(drafts.APPROVAL_KIND, drafts.decide)
        outbox.register(invitations.KIND, invitations.write)
        pre_migrate.connect(migrating.hasten, sender=self)
        post_migrate.connect(adopt_settings, sender=self)
        post_migrate.connect(buckets.stop_logging, sender=self)
        post_save.connect(tokens.revoke_on_new_password, sender="accounts.User")
        superuser_created.connect(users.record_superuser)
        receivers.connect()
