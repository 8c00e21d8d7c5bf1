from django.apps import AppConfig


class DeliveryConfig(AppConfig):
    name = "casino.delivery"

    def ready(self) -> None:
        from accounts.mail import outbox
        from casino.books import alarm
        from casino.delivery import deliveries, letter

        outbox.register(alarm.KIND, alarm.write, is_vital=True)
        outbox.register(deliveries.MAIL_KIND, letter.write, is_vital=True)
