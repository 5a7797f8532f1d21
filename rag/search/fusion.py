"""One score for a chunk, from its meaning, its words and its neighbours.

Scores are added, not ranks: the gap between the best keyword match and the rest says much, and ranks lose it.
"""

import numpy as np

from rag.search.nearest import Cosines
from rag.search.snapshot import Snapshot

DEPTH = 100  # candidates from each arm
VECTOR_WEIGHT = 0.6


class Scorer:
    """Either arm may be missing: the keywords when they are not wanted, the vectors when their model fails."""

    def __init__(
        self, snapshot: Snapshot, allowed: np.ndarray, bm25: np.ndarray | None, cosines: Cosines | None
    ) -> None:
        self.snapshot, self.allowed, self.bm25, self.cosines = snapshot, allowed, bm25, cosines
        self._matches = np.zeros(len(snapshot), np.float32) if bm25 is None else bm25 * allowed
        self._best_match = float(self._matches.max(initial=0)) or 1.0

    def best(self, count: int) -> dict[int, float]:
        """The best positions and their scores, best first."""
        depth = max(DEPTH, count)
        candidates = _largest(self._matches, depth)
        if self.cosines:
            candidates = np.union1d(candidates, self.cosines.nearest(self.allowed, depth))
        scores = self.scores(candidates)
        order = np.lexsort((self.snapshot.chunk_ids[candidates], -scores))[:count]
        return dict(zip(candidates[order].tolist(), scores[order].tolist(), strict=True))

    def scores(self, positions: np.ndarray) -> np.ndarray:
        words = self._matches[positions] / self._best_match
        if self.cosines is None:
            return words
        meaning = self.cosines.at(positions)
        return meaning if self.bm25 is None else VECTOR_WEIGHT * meaning + (1 - VECTOR_WEIGHT) * words


def _largest(values: np.ndarray, count: int) -> np.ndarray:
    """Where the largest values above zero are, in no order."""
    positions = np.flatnonzero(values > 0)
    return positions if len(positions) <= count else positions[np.argpartition(-values[positions], count)[:count]]
