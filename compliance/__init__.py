"""Audits of a manual against a regulation."""
