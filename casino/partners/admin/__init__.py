"""Partners in the back office."""

from casino.partners.admin import partners, transfers

__all__ = ["partners", "transfers"]
