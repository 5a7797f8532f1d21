"""Brings in the sections that the best hits cite."""

import numpy as np
from django.db.models import Q

from rag.models import Reference
from rag.references.lookup import targets_of
from rag.search.fusion import Scorer
from rag.search.hits import Hit, in_order, read_hits
from rag.search.passages import chunks_of

SEEDS = 5


def with_cited(scorer: Scorer, hits: list[Hit]) -> list[Hit]:
    seeds = hits[:SEEDS]
    spans = Q(pk__in=[])
    for seed in seeds:
        spans |= Q(version_id=seed.passage.version_id, start__gte=seed.passage.start, start__lt=seed.passage.end)
    references = list(Reference.objects.filter(spans).exclude(status=Reference.Status.AMBIGUOUS))
    targets = targets_of(references)
    known = {hit.passage.chunk_id: hit for hit in hits}
    for seed in seeds:
        for reference in references:
            passage = seed.passage
            if reference.version_id != passage.version_id or not passage.start <= reference.start < passage.end:
                continue
            for chunk_ids in chunks_of(targets[reference.pk]):
                positions = scorer.snapshot.positions_of(chunk_ids)
                positions = positions[scorer.allowed[positions]]
                if not len(positions):
                    continue
                scores = scorer.scores(positions)
                for hit in read_hits(scorer, {int(positions[np.argmax(scores)]): float(scores.max())}):
                    hit = known.setdefault(hit.passage.chunk_id, hit)
                    if hit not in seeds and not hit.via:
                        hit.score += 0.7 * max(seed.score - hit.score, 0)
                        hit.via = {
                            "id": passage.chunk_id,
                            "entity": passage.entity,
                            "section": passage.section or None,
                            "reference": reference.text,
                        }
    return in_order(list(known.values()))
