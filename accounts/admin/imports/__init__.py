"""Importing players in the back office."""

from accounts.admin.imports import pages

__all__ = ["pages"]
