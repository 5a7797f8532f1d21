"""Cross-references and defined terms."""
