"""Sending events to partners' receivers."""
