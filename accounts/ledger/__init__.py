"""Posting entries, and reading them back as statements and totals."""

from accounts.ledger.posting import lock, lock_all, lock_crowd, post, post_cash, require_funds, reverse

__all__ = ["lock", "lock_all", "lock_crowd", "post", "post_cash", "require_funds", "reverse"]
