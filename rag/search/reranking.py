"""A second look at the best hits, by a model that reads each together with the query."""

from django.conf import settings

from rag.inference import ModelError
from rag.inference.reranking import get_reranker
from rag.models import Project
from rag.search.hits import Hit, in_order

DEPTH = 20
WEIGHT = 0.1


def reranked(project: Project, text: str, hits: list[Hit]) -> list[Hit]:
    """The model's score is added to the first one. Alone, it loses what the keywords knew."""
    score_unread(project, text, hits)
    for hit in hits:
        hit.score += WEIGHT * (hit.rerank or 0)
    return in_order(hits)


def score_unread(project: Project, text: str, hits: list[Hit]) -> None:
    """Give the model's score to the hits that lack it."""
    unread = [hit for hit in hits if hit.rerank is None]
    if not unread:
        return
    model = get_reranker(settings.RAG_RERANKING_MODEL, project)
    if foreign := sorted({hit.passage.language for hit in unread if hit.passage.language not in model.languages}):
        raise ModelError(f"{model.name} does not read the language of some of them ({', '.join(foreign)}).")
    for hit, score in zip(unread, model.score(text, [hit.passage.content for hit in unread]), strict=True):
        hit.rerank = score
