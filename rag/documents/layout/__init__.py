"""Undoing what pagination did to a text: running headers, columns and wrapped lines."""
