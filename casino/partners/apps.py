from django.apps import AppConfig


class PartnersConfig(AppConfig):
    name = "casino.partners"

    def ready(self) -> None:
        from accounts.identity import erasure, export
        from casino.partners import personal
        from casino.partners.launches import addresses

        erasure.register(addresses.erase)
        erasure.register(personal.erase)
        export.register("partner", personal.export)
