"""A second look at the best hits, by a model that reads each together with the query."""

from django.conf import settings

from rag.inference.reranking import get_reranker
from rag.models import Project
from rag.search.hits import Hit, in_order

DEPTH = 20
WEIGHT = 0.1


def reranked(project: Project, text: str, hits: list[Hit], warnings: list[str]) -> list[Hit]:
    """The model's score is added to the first one. Alone, it loses what the keywords knew."""
    model = get_reranker(settings.RAG_RERANKING_MODEL, project)
    if unread := sorted({hit.passage.language for hit in hits if hit.passage.language not in model.languages}):
        warnings.append(f"Re-ranking was skipped: {model.name} does not read these languages: {', '.join(unread)}.")
        return hits
    for hit, score in zip(hits, model.score(text, [hit.passage.content for hit in hits]), strict=True):
        hit.rerank = score
        hit.score += WEIGHT * score
    return in_order(hits)
