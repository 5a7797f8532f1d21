"""The judge that needs no language model. It decides only where its signals agree, and otherwise asks a person."""

from collections.abc import Sequence
from dataclasses import dataclass

from compliance.checks.quantities import Quantity
from compliance.context import Context
from compliance.evidence.finder import EvidenceFinder, Match
from compliance.judges.claims import elements_of, hypothesis
from compliance.judges.delegation import delegated_to
from compliance.judges.exact import Check, check_statement, describe, required_amounts
from compliance.sources import Span, tidy
from compliance.verdicts import Requirement, Result, Verdict
from rag.inference.entailment import CONTRADICTION, ENTAILMENT, EntailmentModel
from rag.inference.reranking import Reranker

PASSAGES_READ = 3
RELATED = 0.25  # the coverage below which a passage is not worth reading
SAME_SUBJECT = 0.6  # the coverage above which a passage is about the very thing
ENTAILED = 0.9
CONTRADICTS = 0.9
ABSENT = 0.35


@dataclass(frozen=True, slots=True)
class Reading:
    """One passage, weighed against one element of the requirement."""

    match: Match
    check: Check
    entailment: float = 0
    contradiction: float = 0

    @property
    def supports(self) -> bool:
        return self.entailment >= ENTAILED and not self.check.fault

    @property
    def conflict(self) -> str:
        """Why it conflicts with the element, if it does."""
        coverage = self.match.coverage
        if self.check.wrong_amount and (coverage >= SAME_SUBJECT or self.entailment >= ENTAILED):
            return self.check.wrong_amount
        if self.check.clash and coverage >= SAME_SUBJECT:
            return self.check.clash
        return ""


class LocalJudge:
    """With no entailment model it makes a quick draft, which is never green."""

    def __init__(self, entailment: EntailmentModel | None, reranker: Reranker | None, supplied: Sequence[str] = ()):
        self._entailment, self._reranker, self._supplied = entailment, reranker, supplied

    def judge(
        self, requirement: Requirement, rule: Span, finder: EvidenceFinder, matches: list[Match], context: Context
    ) -> Verdict:
        elements = elements_of(requirement, rule.source.language)
        readings = [
            self._read(element, rule, matches if len(elements) == 1 else finder.find(element), context)
            for element in elements
        ]
        result, rationale, missing, decisive = self._decide(elements, readings, matches, rule)
        evidence = finder.quotes([*(reading.match for reading in decisive), *matches])
        for reading in decisive[:1]:
            evidence[1:1] = [span.evidence() for span in reading.check.chain[-1:]]
        return Verdict(result, rationale, evidence, missing)

    def _read(self, element: Requirement, rule: Span, matches: list[Match], context: Context) -> list[Reading]:
        required = required_amounts(element.full_text, rule, context)
        related = [match for match in matches[:PASSAGES_READ] if match.coverage >= RELATED]
        checks = [self._check(element, rule, required, match, context) for match in related]
        readings = [Reading(match, check) for match, check in zip(related, checks, strict=True)]
        if self._entailment is None or not all(self._knows(match, rule) for match in related):
            return readings
        rows = self._entailment.predict([_pair(element, reading) for reading in readings])
        return [
            Reading(reading.match, reading.check, float(row[ENTAILMENT]), float(row[CONTRADICTION]))
            for reading, row in zip(readings, rows, strict=True)
        ]

    def _check(
        self, element: Requirement, rule: Span, required: list[Quantity], match: Match, context: Context
    ) -> Check:
        passage = match.passage
        return check_statement(
            element.full_text, rule.source.language, required, passage.statement, passage.span, context
        )

    def _knows(self, match: Match, rule: Span) -> bool:
        known = self._entailment.languages if self._entailment else {"en"}
        return rule.source.language in known and match.passage.source.language in known

    def _decide(
        self, elements: list[Requirement], readings: list[list[Reading]], matches: list[Match], rule: Span
    ) -> tuple[Result, str, list[str], list[Reading]]:
        every = [reading for of_element in readings for reading in of_element]
        if not all(self._knows(match, rule) for match in matches[:PASSAGES_READ]):
            notes = [reading.check.fault for reading in every if reading.check.fault]
            return Result.NEEDS_REVIEW, " ".join(["The local judge cannot read this language.", *notes[:1]]), [], []
        if conflicts := [reading for reading in every if reading.conflict]:
            return Result.CONTRADICTED, conflicts[0].conflict, [], conflicts[:1]
        support = [next((reading for reading in found if reading.supports), None) for found in readings]
        if found := [reading for reading in support if reading]:
            missing = [element.text for element, reading in zip(elements, support, strict=True) if not reading]
            missing += [describe(amount) for reading in found for amount in reading.check.amounts.unstated]
            if missing:
                return Result.PARTIAL, "The quoted text covers part of the requirement.", missing, found
            return Result.ADDRESSED, "The quoted text covers the requirement.", [], found
        if every and (other := delegated_to(every[0].match.passage.text, self._supplied)):
            return Result.BY_REFERENCE, f'The manual leaves this to "{other}", which was not supplied.', [], every[:1]
        if max(match.coverage for match in matches) < ABSENT:
            return Result.NOT_FOUND, "No passage of the manual speaks of this. The closest are shown.", [], []
        return Result.NEEDS_REVIEW, "These passages are on the subject, but do not plainly cover it.", [], []


def _pair(element: Requirement, reading: Reading) -> tuple[str, str]:
    premise = " ".join([reading.match.passage.statement, *(tidy(span.text) for span in reading.check.chain[-1:])])
    amounts = reading.check.amounts
    return premise, hypothesis(element, premise, amounts.met + amounts.broken)
