RULES = """# Harbour Rules

## 1 Definitions

"Pilot" means a person licensed to guide ships through the harbour.

## 2 Mooring

A vessel shall moor only at the berth that the harbour master assigns, subject to section 3.

## 3 Storms

When a gale is forecast, the Pilot shall double every line and post a night watch.
"""

MANUAL = """# Ferry Manual

## 1 Arrival

The captain takes the assigned berth as required by section 2 of the Harbour Rules.

## 2 Catering

Coffee and buns are served on the upper deck.
"""

INSIDE = "Harbour Rules, 2 Mooring refers to Harbour Rules, 3 Storms"
ACROSS = "Ferry Manual, 1 Arrival refers to Harbour Rules, 2 Mooring"
