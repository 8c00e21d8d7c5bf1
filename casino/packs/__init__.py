"""Signing a period off, making the auditor's pack of it, and checking such a pack with no database."""
