"""Partners in the back office."""

from casino.partners.admin import partners, transfers, webhooks

__all__ = ["partners", "transfers", "webhooks"]
