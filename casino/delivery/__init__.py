"""Mailing reports and seals to staff on a schedule."""
