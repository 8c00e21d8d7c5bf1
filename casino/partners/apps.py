from django.apps import AppConfig


class PartnersConfig(AppConfig):
    name = "casino.partners"
