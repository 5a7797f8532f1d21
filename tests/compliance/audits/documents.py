"""A small rulebook, and a bakery's manual with one wrong number, one omission and one dead reference."""

RULES = """# Bakery rules

## 1 Hygiene

### 1.1 Hands

Staff shall wash their hands before they handle food.

### 1.2 Ovens

The bakery shall clean each oven every 7 days.

## 2 Records

### 2.1 Retention

The bakery shall keep delivery records for at least 3 years.

### 2.2 Vehicles

Drivers shall inspect the tyres and brakes of each van before a journey.
"""

MANUAL = """# Bakery manual

## 3 Washing

Staff shall wash their hands before they handle food. Soap is at every sink.

## 4 Cleaning

The bakery cleans each oven every 7 days. Floors are mopped as Section 9 describes.

## 5 Paperwork

The bakery keeps delivery records for 2 years.

## 6 Uniforms

Aprons are blue, and are laundered by a contractor.
"""

VEHICLES = """
## 7 Vans

Drivers shall inspect the tyres and brakes of each van before a journey.
"""
