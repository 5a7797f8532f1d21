"""The admin's theme."""

UNFOLD = {"SITE_TITLE": "FableCraft", "SITE_HEADER": "FableCraft"}
