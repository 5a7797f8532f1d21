"""Every model that FableCraft uses: the local ones, which need no Django, and the one language-model client."""

import os

# Both libraries read these once, when they are first imported, and report usage to their makers otherwise.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

from rag.inference.errors import ModelError
from rag.inference.local.store import cache_folder
from rag.inference.prefetch import fetch_models
from rag.inference.tokens import estimate_tokens

__all__ = ["ModelError", "cache_folder", "estimate_tokens", "fetch_models"]
