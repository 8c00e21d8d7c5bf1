from django.apps import AppConfig


class PartnersConfig(AppConfig):
    name = "casino.partners"

    def ready(self) -> None:
        from accounts.identity import erasure
        from casino.partners.launches import addresses

        erasure.register(addresses.erase)
