"""Makes Graphiti's nodes and edges, and writes them. No other package imports Graphiti."""

import logging
import os

os.environ["GRAPHITI_TELEMETRY_ENABLED"] = "false"

# Importing Graphiti loads whatever .env it finds above its own folder, which would change this process's settings.
_before = set(os.environ)
import graphiti_core  # noqa: E402, F401

for _name in set(os.environ) - _before:
    del os.environ[_name]

logging.getLogger("graphiti_core.driver").setLevel(logging.CRITICAL)  # it logs a failed query with documents' text
