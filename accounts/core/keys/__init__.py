"""Idempotency keys, and the answers that are stored with them."""
