"""Schedules and deliveries in the back office."""

from casino.delivery.admin import deliveries, schedules

__all__ = ["deliveries", "schedules"]
