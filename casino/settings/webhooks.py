"""Where partners' webhooks may go."""

from ipaddress import ip_network

from django.core.exceptions import ImproperlyConfigured

from casino.settings.environment import env

try:
    CASINO_WEBHOOK_NETWORKS = [
        ip_network(each) for each in env.str("CASINO_WEBHOOK_NETWORKS", "").replace(",", " ").split()
    ]
except ValueError as error:
    raise ImproperlyConfigured(
        f"CASINO_WEBHOOK_NETWORKS must list networks, such as 10.1.0.0/16,127.0.0.1,::1, but {error}."
    ) from None
