"""Search: the indexes, and the query service that reads them."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from rag.search.query import Filters, Query

if TYPE_CHECKING:
    from rag.search.service import QueryService

__all__ = ["Filters", "Query", "QueryService"]


def __getattr__(name: str) -> Any:
    """The service reads the graph, which is built from this package's vectors, so it is imported on first use."""
    if name == "QueryService":
        return resolve_name("rag.search.service:QueryService")
    raise AttributeError(name)
