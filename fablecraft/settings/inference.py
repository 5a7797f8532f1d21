"""Local and hosted models, and answers."""

from fablecraft import environment
from rag.inference.names import DEFAULT_EMBEDDING_MODEL, DEFAULT_RERANKING_MODEL

LLM_API_KEY = environment.text("LLM_API_KEY")
LLM_PROVIDER = environment.choice(
    "LLM_PROVIDER",
    "openai" if LLM_API_KEY else "none",
    ("none", "openai", "anthropic", "ollama", "openrouter", "custom"),
)
LLM_BASE_URL = environment.url("LLM_BASE_URL", ("http", "https"))
LLM_MODEL = environment.text("LLM_MODEL", "gpt-4o-mini" if LLM_PROVIDER == "openai" else "")

RAG_EMBEDDING_MODEL = environment.text("RAG_EMBEDDING_MODEL", DEFAULT_EMBEDDING_MODEL)
RAG_RERANKING_MODEL = environment.text("RAG_RERANKING_MODEL", DEFAULT_RERANKING_MODEL)

RAG_AGENTIC_MODEL = environment.text("RAG_AGENTIC_MODEL", LLM_MODEL)
RAG_AGENTIC_MAX_TOKENS = environment.integer("RAG_AGENTIC_MAX_TOKENS", 1000)
RAG_AGENTIC_TEMPERATURE = environment.number("RAG_AGENTIC_TEMPERATURE", 0.3, maximum=2)
RAG_AGENTIC_SYSTEM_PROMPT = environment.text("RAG_AGENTIC_SYSTEM_PROMPT")
