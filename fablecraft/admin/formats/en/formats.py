"""Dates that are short enough for a table, and that no country reads the wrong way round."""

DATE_FORMAT = "j M Y"
DATETIME_FORMAT = "j M Y, H:i"
