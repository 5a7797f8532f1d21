"""Search: the indexes, and the query service that reads them."""

from rag.search.query import Filters, Query
from rag.search.service import QueryService

__all__ = ["Filters", "Query", "QueryService"]
