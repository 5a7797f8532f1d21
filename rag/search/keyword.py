"""BM25 over the packed postings, in Lucene's form. Any one word may match."""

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
    SELECT (SELECT data FROM {PostingBlock._meta.db_table} WHERE segment_id = wanted.id AND number = wanted.number)
    FROM unnest(%s::uuid[], %s::int4[]) WITH ORDINALITY AS wanted (id, number, place) ORDER BY place
"""


def bm25_scores(snapshot: Snapshot, text: str, pair_weight: float = PAIR_WEIGHT) -> np.ndarray:
    """For every position. The text is stemmed once for each language, and meets each chunk in that chunk's own."""
    weights: dict[int, float] = {}
    meant: set[tuple[int, str]] = set()
    for language in snapshot.languages:
        words = word_terms(text, language)
        for terms, weight in ((words.tolist(), 1.0), (pair_terms(words).tolist(), pair_weight)):
            weights |= dict.fromkeys(terms, weight)
            meant |= {(term, language) for term in terms}
    if not weights:
        return np.zeros(len(snapshot), np.float32)

    sizes, positions, counts = _postings(snapshot, list(weights))
    if snapshot.live_count < len(snapshot):
        counts = counts * snapshot.live[positions]
    holders = np.array([np.count_nonzero(of_term) for of_term in np.split(counts >= OWN, sizes.cumsum()[:-1])])
    rarities = np.log(1 + (snapshot.live_count - holders + 0.5) / (holders + 0.5))
    if len(meant) < len(weights) * len(snapshot.languages):
        applies = np.array([[(term, language) in meant for language in snapshot.languages] for term in weights])
        counts = counts * applies[np.repeat(np.arange(len(weights)), sizes), snapshot.language_at[positions]]
    saturations = counts / (counts + OWN * K1 * (1 - B) + OWN * K1 * B * snapshot.relative_lengths[positions])
    gains = np.repeat(rarities * list(weights.values()), sizes) * saturations
    return np.bincount(positions, gains, len(snapshot)).astype(np.float32)


def _postings(snapshot: Snapshot, terms: list[int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How many postings each term has, and then the positions and counts of them all, one term after another."""
    segments, hashes = snapshot.segments, np.array(terms, np.uint64)
    numbers = np.array([postings.block_numbers(hashes, segment.block_count) for segment in segments]).T.ravel()
    ids = [segment.id.hex for segment in segments] * len(terms)
    blocks = [block for (block,) in sql.fetch(_BLOCKS, [sql.array(ids), sql.array(numbers.tolist())])]
    if None in blocks:
        raise Outdated
    found = list(map(postings.find, blocks, hashes.repeat(len(segments)).tolist()))
    sizes = np.array([len(counts) for _, counts in found])
    starts = np.repeat([segment.start for segment in segments] * len(terms), sizes)
    positions = starts + np.frombuffer(b"".join([places for places, _ in found]), "<u2")
    counts = np.frombuffer(b"".join([counts for _, counts in found]), np.uint8).astype(np.float32)
    return sizes.reshape(len(terms), -1).sum(axis=1), positions, counts
