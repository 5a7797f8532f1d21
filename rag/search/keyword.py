"""BM25 over the packed postings, in Lucene's form. Any one word may match."""

import math
from collections.abc import Iterator

import numpy as np

from rag.models import PostingBlock
from rag.search import postings, sql
from rag.search.analysis import OWN
from rag.search.snapshot import Outdated, Snapshot
from rag.search.terms import pair_terms, word_terms

K1 = 0.35  # low: in a short passage, a word's presence says more than its repeats
B = 0.9
PAIR_WEIGHT = 0.55

_BLOCKS = f"""
    SELECT wanted.segment, wanted.number,
        (SELECT data FROM {PostingBlock._meta.db_table}
         WHERE segment_id = (%b::uuid[])[wanted.segment + 1] AND number = wanted.number)
    FROM unnest(%b::int4[], %b::int4[]) AS wanted (segment, number)
"""


def bm25_scores(snapshot: Snapshot, text: str, pair_weight: float = PAIR_WEIGHT) -> np.ndarray:
    """For every position. The text is stemmed once for each language, and meets each chunk in that chunk's own."""
    weights: dict[int, float] = {}
    languages: dict[int, set[str]] = {}
    for language in snapshot.in_language:
        words = word_terms(text, language)
        for terms, weight in ((words, 1.0), (pair_terms(words), pair_weight)):
            for term in terms.tolist():
                weights[term] = weight
                languages.setdefault(term, set()).add(language)

    scores = np.zeros(len(snapshot), np.float32)
    for term, positions, counts in _postings(snapshot, list(weights)):
        holders = np.count_nonzero(counts >= OWN)
        rarity = math.log(1 + (snapshot.live_count - holders + 0.5) / (holders + 0.5))
        if len(languages[term]) < len(snapshot.in_language):
            meant = np.any([snapshot.in_language[language][positions] for language in languages[term]], axis=0)
            positions, counts = positions[meant], counts[meant]
        saturation = counts / (counts + OWN * K1 * (1 - B) + OWN * K1 * B * snapshot.relative_lengths[positions])
        scores[positions] += weights[term] * rarity * saturation
    return scores


def _postings(snapshot: Snapshot, terms: list[int]) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """Each term that occurs, with the positions of the live chunks that hold it and its counts in them."""
    if not terms:
        return
    hashes = np.array(terms, np.uint64)
    numbers = [postings.block_numbers(hashes, segment.block_count).tolist() for segment in snapshot.segments]
    wanted = sorted({(index, number) for index, of_segment in enumerate(numbers) for number in of_segment})
    rows = sql.fetch(_BLOCKS, [[segment.id for segment in snapshot.segments], *map(list, zip(*wanted, strict=True))])
    blocks = {(index, number): block for index, number, block in rows}
    if None in blocks.values():
        raise Outdated
    for order, term in enumerate(terms):
        places, tallies = [], []
        for index, segment in enumerate(snapshot.segments):
            if found := postings.find(blocks[index, numbers[index][order]], term):
                places.append(np.add(found[0], segment.start, dtype=np.intp))
                tallies.append(found[1])
        if places:
            positions, counts = np.concatenate(places), np.concatenate(tallies, dtype=np.float32)
            if snapshot.live_count < len(snapshot):
                live = snapshot.live[positions]
                positions, counts = positions[live], counts[live]
            yield term, positions, counts
