"""Models behind an OpenAI-compatible address. Everything that is sent goes through here."""
