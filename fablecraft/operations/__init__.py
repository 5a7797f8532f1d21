"""Looking after an installation: logs, metrics, backups and diagnosis."""
