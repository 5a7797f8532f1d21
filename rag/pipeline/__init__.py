"""The processor chain, which takes a stored file to searchable chunks."""

from rag.pipeline.chunker import ChunkerProcessor
from rag.pipeline.context import ContextProcessor
from rag.pipeline.handler import Handler
from rag.pipeline.index import IndexProcessor
from rag.pipeline.processor import RagProcessor
from rag.pipeline.raw import RawProcessor

__all__ = ["ChunkerProcessor", "ContextProcessor", "Handler", "IndexProcessor", "RagProcessor", "RawProcessor"]
