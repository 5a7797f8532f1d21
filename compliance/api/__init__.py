"""The routes of audits, findings and exclusions."""
