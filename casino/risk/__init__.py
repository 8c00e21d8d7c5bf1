"""Alerts: detectors read the books, a job turns what they find into cases, and staff decide them."""
