"""Setting tables up, their rule versions, and stopping them."""

from baccarat.tables.configuring import (
    LOW_RTP,
    SETTINGS,
    check_name,
    check_terms,
    configure,
    least_differential,
    lock_names,
    require_mode,
)

__all__ = [
    "LOW_RTP",
    "SETTINGS",
    "check_name",
    "check_terms",
    "configure",
    "least_differential",
    "lock_names",
    "require_mode",
]
