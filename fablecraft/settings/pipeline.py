"""The processor chain."""

from fablecraft import environment

RAG_HANDLERS = environment.items(
    "RAG_HANDLERS",
    [
        "rag.pipeline.RawProcessor",
        "rag.pipeline.ChunkerProcessor",
        "rag.pipeline.ContextProcessor",
        "rag.pipeline.IndexProcessor",
        "rag.graph.processor.KnowledgeGraphProcessor",
    ],
)
RAG_EMBEDDING_CHOICES = environment.items("RAG_EMBEDDING_CHOICES")
RAG_LLM_CHUNKING = environment.flag("RAG_LLM_CHUNKING", False)
RAG_CONTEXTUAL_RETRIEVAL = environment.flag("RAG_CONTEXTUAL_RETRIEVAL", False)
RAG_GRAPH_MODE = environment.choice("RAG_GRAPH_MODE", "structure", ("structure", "extract", "off"))
