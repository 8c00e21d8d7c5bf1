"""Setting tables up, their rule versions, and stopping them."""

from baccarat.tables.configuring import (
    LOW_RTP,
    SETTINGS,
    check_name,
    check_terms,
    configure,
    least_differential,
    lock_names,
    name_field,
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
    "name_field",
    "require_mode",
]
