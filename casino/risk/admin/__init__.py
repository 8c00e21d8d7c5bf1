"""Alerts in the back office."""

from casino.risk.admin import alerts, audit

__all__ = ["alerts", "audit"]
