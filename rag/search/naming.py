"""Puts first the sections that a query names by their labels."""

from dataclasses import replace

import numpy as np

from rag.models import Project, Section
from rag.references.lookup import sections_named
from rag.search.fusion import Scorer
from rag.search.hits import Hit, read_hits
from rag.search.passages import Passage, chunks_of


def with_named_first(project: Project, text: str, scorer: Scorer, hits: list[Hit]) -> list[Hit]:
    sections = sections_named(project, text)
    openings: dict[str, list[tuple[Section, int]]] = {}
    for section, chunk_ids in zip(sections, chunks_of(sections), strict=True):
        positions = scorer.snapshot.positions_of(chunk_ids)
        if len(positions := positions[scorer.allowed[positions]]):
            openings.setdefault(section.key, []).append((section, int(positions[0])))

    scores: dict[int, float] = {}
    named: dict[int, list[Section]] = {}
    for namesakes in openings.values():  # several documents may have the label: the rest of the query chooses
        own_scores = scorer.scores(np.array([position for _, position in namesakes]))
        section, position = namesakes[int(own_scores.argmax())]
        scores[position] = float(own_scores.max())
        named.setdefault(int(scorer.snapshot.chunk_ids[position]), []).append(section)

    first = read_hits(scorer, scores)
    for hit in first:
        hit.named = True
        if len(named[hit.passage.chunk_id]) == 1:
            hit.passage = _narrowed(hit.passage, named[hit.passage.chunk_id][0])
    return first + [hit for hit in hits if hit.passage.chunk_id not in named]


def _narrowed(passage: Passage, section: Section) -> Passage:
    """A chunk may hold the section among others, or go by the label of the section's first item."""
    start, end = max(passage.start, section.start), min(passage.end, section.subtree_end)
    return replace(
        passage,
        section=section.nearest_label,
        page=section.page if start == section.start else passage.page,
        start=start,
        end=end,
        text=passage.text[start - passage.start : end - passage.start],
    )
