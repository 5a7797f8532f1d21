"""A requirement as the short claims that an entailment model can weigh."""

import re
from collections.abc import Sequence
from dataclasses import replace

from compliance.checks.force import Force, find_clauses
from compliance.checks.quantities import Quantity
from compliance.verdicts import Requirement
from rag.documents import sentence_spans

_LABEL = r"(?:[\w-]+\.)*\d[\w.]*(?:\(\w{1,4}\))*|(?:\(\w{1,4}\))+"
_CITATION = re.compile(
    r",? (?:as |that is |which is )?(?:referred to in|(?:set out|specified|defined|described|laid down) in|required by"
    r"|in accordance with|pursuant to|under) (?:points?|paragraphs?|articles?|sections?|rules?) "
    rf"(?:{_LABEL})(?:(?:,|,? and|,? or| to) (?:point )?(?:{_LABEL}))*(?: of Annex \w+(?: \([\w -]+\))?)?(?<!\.)",
    re.IGNORECASE,
)
_NAME = re.compile(r"(?:\b([Tt]he|[Aa]ll|[Aa]ny|[Ss]ome|[Ee]ach|[Aa]n?) )?\b((?:[A-Z][a-z]+ )+([A-Z][a-z]+))\b")
_BOUND = r"(?:(?:at least|at most|a (?:minimum|maximum) (?:period )?of|not? (?:less|more|later) than) )?"


def elements_of(requirement: Requirement, language: str) -> list[Requirement]:
    """Each sentence that asks for something. Those that only permit or explain need no answer."""
    sentences = [requirement.text[start:end] for start, end in sentence_spans(requirement.text)]
    elements = [replace(requirement, text=sentences[0])] if sentences else [requirement]
    for sentence in sentences[1:]:
        clauses = find_clauses(sentence, language)
        if not clauses or any(clause.force is not Force.ALLOWS or clause.restricted for clause in clauses):
            elements.append(replace(requirement, text=sentence, lead_in=""))
    return elements


def hypothesis(element: Requirement, premise: str, amounts: Sequence[tuple[Quantity, Quantity]] = ()) -> str:
    """The claim in the premise's own terms. The exact checks have settled `amounts`, so the model need not."""
    text = _CITATION.sub("", element.full_text).replace(": ", " ").rstrip(";,. ").removesuffix("; and") + "."
    for required, stated in amounts:
        if required.text[0].isdigit() == stated.text[0].isdigit() or not (required.recurring or stated.recurring):
            every = r"(every )?" if required.recurring else "()"
            pattern = re.compile(_BOUND + every + re.escape(required.text))
            text = pattern.sub(r"\g<1>" + stated.text.replace("\\", ""), text, count=1)
    return _NAME.sub(lambda name: _generalised(name, premise), text)


def _generalised(name: re.Match[str], premise: str) -> str:
    """Each document has its own names for the same things, and the model takes another name for another thing."""
    if name[2].lower() in premise.lower():
        return name[0]
    return f"{name[1] or ('The' if name.start() == 0 else 'the')} {name[3].lower()}"
