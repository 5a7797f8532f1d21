"""What a query does when its request does not say."""

from fablecraft import environment

RAG_DEFAULT_TOP_K = environment.integer("RAG_DEFAULT_TOP_K", 5)
RAG_MAX_TOP_K = environment.integer("RAG_MAX_TOP_K", 50)
RAG_USE_HYBRID_SEARCH = environment.flag("RAG_USE_HYBRID_SEARCH", True)
RAG_USE_RERANKING = environment.flag("RAG_USE_RERANKING", False)
RAG_USE_AGENTIC = environment.flag("RAG_USE_AGENTIC", False)
RAG_FOLLOW_REFERENCES = environment.flag("RAG_FOLLOW_REFERENCES", False)
RAG_USE_GRAPH = environment.flag("RAG_USE_GRAPH", False)
RAG_CACHE_ENABLED = environment.flag("RAG_CACHE_ENABLED", True)
RAG_CACHE_TTL = environment.integer("RAG_CACHE_TTL", 3600)
