"""The one way in for every caller: the API, the command line, the admin and MCP."""

import uuid
from typing import Any

from rag.models import Project
from rag.search.cache import CachedResponse
from rag.search.hits import Hit
from rag.search.query import Query
from rag.search.retrieval import Retrieval
from rag.search.snapshot import Outdated, Snapshot, take_snapshot

Response = dict[str, Any]
_ATTEMPTS = 3


class QueryService:
    """Searches one project. The caller has checked that its user may."""

    def __init__(self, project: Project) -> None:
        self.project = project

    def query(self, query: Query) -> Response:
        """The response of `POST /rag/query`."""
        query = query.checked()
        snapshot = take_snapshot(self.project.pk)
        cached = CachedResponse(self.project, snapshot, query)
        if response := cached.get():
            return _stamped(response, cached=True)
        retrieval, hits = self._retrieve(snapshot, query)
        response = {
            "results": [hit.as_result() for hit in hits],
            "total_results": len(hits),
            "synthesized_answer": None,
            "answer_status": None,
            "citations": [],
            "facts": [],
            "warnings": retrieval.warnings,
        }
        cached.put(response)
        return _stamped(response, cached=False)

    def _retrieve(self, snapshot: Snapshot, query: Query) -> tuple[Retrieval, list[Hit]]:
        for _ in range(_ATTEMPTS):
            retrieval = Retrieval(self.project, snapshot, query)
            try:
                return retrieval, retrieval.run()
            except Outdated:
                snapshot = take_snapshot(self.project.pk, anew=True)
        raise Outdated


def _stamped(response: Response, *, cached: bool) -> Response:
    return {"query_id": str(uuid.uuid4()), "cached": cached, **response}
