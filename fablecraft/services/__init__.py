"""The embedded PostgreSQL, Valkey and FalkorDB. Each runs for as long as any command uses it."""
