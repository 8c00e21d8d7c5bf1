"""The audit log."""

from accounts.audit.writing import MAX_REASON_LENGTH, Values, event, record, record_sparingly, require_reason

__all__ = ["MAX_REASON_LENGTH", "Values", "event", "record", "record_sparingly", "require_reason"]
