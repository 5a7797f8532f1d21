"""Exact checks of what models read badly: numbers, units, periods, negation, and "shall" against "may"."""
