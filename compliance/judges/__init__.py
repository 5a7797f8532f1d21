"""Reaching a verdict on the evidence: with local models, or with a language model whose every quote is checked."""
