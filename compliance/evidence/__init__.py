"""Finding where a manual speaks of a requirement."""
