"""Small documents to search, and short ways to ask."""

import json

from rag.search import Query, QueryService

RULES = """# Maintenance rules

## 1.1 Tools

Torque wrenches shall be calibrated every twelve months, subject to section 4.2.

## 1.2 Records

The organisation shall keep maintenance records for three years.

## 2.1 Personnel

The organisation shall:

(a) appoint an accountable manager;

(b) train its mechanics in human factors.

## 3.1 Hangars

The hangar shall protect aircraft from rain, wind and dust.

## 4.2 Small operators

A club with fewer than five members may ask the authority for relief.
"""
MANUAL = """# Our manual

## 1.1 Canteen

Lunch is served at noon, and coffee is free.

## 1.2 Archive

We store our maintenance records in a fireproof cabinet.
"""
FINNISH = """# Käsikirja

## 5.1 Työkalut

Momenttiavaimet kalibroidaan kerran vuodessa, ja tulokset säilytetään korjaamon arkistossa.

## 5.2 Koulutus

Mekaanikot koulutetaan ennen kuin he aloittavat työnsä lentokoneiden parissa.
"""


def table(*texts):
    """A clause table whose rows are labelled R1, R2 and so on."""
    return "\n".join(json.dumps({"id": f"R{number}", "text": text}) for number, text in enumerate(texts, 1))


def ask(project, text, **options):
    return QueryService(project).query(Query(text, **options))


def places(response):
    return [(result["metadata"]["entity"], result["metadata"]["section"]) for result in response["results"]]
