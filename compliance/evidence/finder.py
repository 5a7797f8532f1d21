"""Ranks a manual's passages for a requirement."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from compliance.checks.words import content_words, stem, stems
from compliance.evidence.index import Embed, ManualIndex, centre_of, unit, with_pairs
from compliance.evidence.passages import Passage, surroundings
from compliance.sources import Span
from compliance.verdicts import Evidence, Place, Requirement
from rag.references.labels import is_within

CANDIDATES = 12
QUOTES = 3
BACKGROUND = 400  # requirements that are enough to tell a regulation's common words from its telling ones

WEIGHTS = {
    "meaning": 0.6,
    "coverage": 0.7,
    "phrases": 0.1,
    "own_words": 0.1,
    "fullness": 0.2,
    "titles": 0.4,
    "subject": 0.3,
    "chapter": 0.5,
    "cited": 0.15,
}


@dataclass(frozen=True, slots=True)
class Match:
    passage: Passage
    position: int
    score: float
    similarity: float  # of the two texts' vectors
    coverage: float  # the share of the requirement's telling words that the passage has
    absent: tuple[str, ...]  # those that it has not, the most telling first


class EvidenceFinder:
    def __init__(
        self,
        index: ManualIndex,
        requirements: Sequence[Requirement],
        language: str,
        embed: Embed,
        citations: Mapping[Place, Sequence[int]] | None = None,
    ) -> None:
        """`requirements` are all those of one regulation. `citations` gives the passages that cite its provisions."""
        self.index, self._language, self._embed = index, language, embed
        self._citations = citations or {}
        background = requirements[:: math.ceil(len(requirements) / BACKGROUND) or 1]
        vectors = embed([requirement.full_text for requirement in background] or ["-"])
        self._centre = centre_of(vectors)
        self._background = len(background)
        self._uses = Counter(term for one in background for term in set(stems(one.full_text, language)))
        self._families: dict[str, list[np.ndarray]] = defaultdict(list)
        for requirement, vector in zip(background, vectors, strict=False):
            self._families[requirement.title].append(vector)
        self._words: dict[str, np.ndarray] = {}

    def find(self, requirement: Requirement) -> list[Match]:
        """The best passages, best first."""
        words, weights, presence = self._presence(requirement.full_text)
        coverage = weights @ presence
        vector = self._embed([requirement.full_text])[0]
        signals = self.signals(requirement, vector) | {"coverage": coverage}
        scores = sum(WEIGHTS[name] * signal for name, signal in signals.items()) + np.zeros(len(coverage))
        matches: dict[str, Match] = {}
        for position in np.argsort(-scores, kind="stable")[: 3 * CANDIDATES].tolist():
            passage = self.index.passages[position]
            absent = tuple(words[row] for row in np.argsort(-weights, kind="stable") if presence[row, position] < 0.3)
            similarity = float(self.index.vectors[position] @ vector)
            match = Match(passage, position, float(scores[position]), similarity, float(coverage[position]), absent)
            matches.setdefault(passage.statement, match)  # a sentence that the manual repeats counts once
        return list(matches.values())[:CANDIDATES]

    def signals(self, requirement: Requirement, vector: np.ndarray) -> dict[str, np.ndarray]:
        index = self.index
        signals = {
            "meaning": index.centred @ unit(vector - self._centre),
            "phrases": index.statements.scores(with_pairs(stems(requirement.full_text, self._language))),
            "own_words": index.own_words.scores(stems(requirement.text, self._language)),
            "fullness": index.fullness,
            "cited": self._cited(requirement),
        }
        if requirement.title:
            # The requirements under one heading are usually met in one chapter, whose title is like theirs.
            title = self._embed([requirement.title])[0]
            titles = index.titles @ title
            signals["titles"] = np.where(index.titled, titles, titles.mean())
            signals["subject"] = index.sections @ title
            signals["chapter"] = index.chapters @ unit(sum(self._families[requirement.title], vector))
        return signals

    def quotes(self, matches: Sequence[Match]) -> list[Evidence]:
        """Quotes of the first few matches, without showing a passage twice."""
        found: list[Evidence] = []
        for match in matches:
            passage = match.passage
            shown = [evidence for evidence in found if evidence.version_id == passage.source.version_id]
            if len(found) < QUOTES and not any(one.start <= passage.start < one.end for one in shown):
                wide = self.surroundings(match).evidence()
                overlapping = any(one.start < wide.end and wide.start < one.end for one in shown)
                found.append(passage.evidence() if overlapping else wide)
        return found

    def surroundings(self, match: Match) -> Span:
        return surroundings(self.index.passages, match.position)

    def coverage(self, requirement: Requirement, spans: Sequence[Span]) -> float:
        """The share of the requirement's telling words that the spans have between them."""
        _, weights, presence = self._presence(requirement.full_text)
        positions = [position for span in spans for position in self.index.positions_in(span)]
        return float(weights @ presence[:, positions].max(axis=1, initial=0))

    def _presence(self, text: str) -> tuple[list[str], np.ndarray, np.ndarray]:
        """A word tells much when few of the regulation's requirements use it, and few of the manual's passages."""
        words = sorted({word for word in content_words(text, self._language) if word.isalpha()})
        if new := [word for word in words if word not in self._words]:
            self._words.update(zip(new, self._embed(new), strict=True))
        presence = self.index.vocabulary.presence(np.array([self._words[word] for word in words]))
        uses = np.array([self._uses[stem(word, self._language)] for word in words])
        weights = np.maximum(np.log((self._background + 2) / (uses + 0.5)), 0.1)
        weights *= np.log(1 + len(self.index.passages) / (1 + presence.sum(axis=1)))
        return words, weights / (weights.sum() or 1), presence

    def _cited(self, requirement: Requirement) -> np.ndarray:
        cited = np.zeros(len(self.index.passages))
        for place, positions in self._citations.items():
            if place.entity_id == requirement.entity_id and is_within(requirement.label, place.label):
                cited[list(positions)] = 1
        return cited
