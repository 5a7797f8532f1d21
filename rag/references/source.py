"""What the citing document alone tells about its citations: which are none, and which mean the document itself."""

import re
from collections import Counter
from dataclasses import replace

from rag.documents.structure import SectionKind
from rag.references.address import CONTAINERS
from rag.references.citation import Citation, Cue
from rag.references.library import name_words
from rag.references.outline import Outline

_THIS = re.compile(r"\b(?:[Tt]his|[Tt]hese|[Tt]äm[äa]n?|[Tt]ässä)\s{1,2}([A-Z][\w-]{1,30}(?: [A-Z][\w-]{1,30}){0,3})")
_SELF_NOUNS = re.compile(r"\b[Tt]his\s(manual|exposition|agreement|contract|document|policy|handbook|standard)\b")
# An exposition is known by the acronym of its sort, whether or not it ever says so.
_EXPOSITIONS = frozenset({"moe", "came", "mtoe", "poe", "cae"})
_WORD_OR_NUMBER = re.compile(r"[^\W_]")
_DIGITS = re.compile(r"\d+")
_RUNNING_HEADER_REPEATS = 5
_LINE_LIMIT = 200


def citations_in_body(text: str, outline: Outline, citations: list[Citation]) -> list[Citation]:
    """Leave out headings, contents, amendment logs and running headers, and strike the document's own name."""
    lines = Counter(_line_pattern(text, citation.start) for citation in citations)
    own_names = _own_names(text, citations)
    kept = []
    for citation in citations:
        could_be_header = citation.noun in CONTAINERS or citation.cue != Cue.WORD or citation.text.isupper()
        line = _line_pattern(text, citation.start)
        if could_be_header and line and lines[line] >= _RUNNING_HEADER_REPEATS and _is_header_like(line):
            continue
        if not _is_apparatus(text, outline, citation):
            kept.append(_without_own_name(citation, own_names))
    return kept


def _is_apparatus(text: str, outline: Outline, citation: Citation) -> bool:
    index = outline.section_at(citation.start)
    if any(outline.sections[n].kind in (SectionKind.CONTENTS, SectionKind.HISTORY) for n in outline.lineage(index)):
        return True
    section = outline.sections[index]
    in_heading = section.label is not None and citation.start < section.body_start
    return in_heading and not _WORD_OR_NUMBER.search(text, section.start, citation.start)


def _line_pattern(text: str, offset: int) -> str:
    """The line at `offset` without its page numbers; empty if it is too long for a header."""
    start = text.rfind("\n", max(0, offset - _LINE_LIMIT), offset)
    end = text.find("\n", offset, offset + _LINE_LIMIT)
    if start < 0 or end < 0:
        return ""
    line = text[start:end].strip()
    return _DIGITS.sub("0", line) if re.search(r"(?i)\b(page|sivu)\b", line) else line


def _is_header_like(line: str) -> bool:
    return not line.endswith((".", ";", ",", ":"))


def _own_names(text: str, citations: list[Citation]) -> set[tuple[str, ...]]:
    names = {name_words(name) for pattern in (_THIS, _SELF_NOUNS) for name in pattern.findall(text)}
    acronyms = Counter(name.text.rpartition(" ")[2].lower() for c in citations for name in c.names if name.before)
    expositions = [acronym for acronym, _ in acronyms.most_common() if acronym in _EXPOSITIONS]
    if expositions and not any(name in names for name in ((acronym,) for acronym in _EXPOSITIONS)):
        names.add((expositions[0],))
    return names - {()}


def _without_own_name(citation: Citation, own_names: set[tuple[str, ...]]) -> Citation:
    """ "MOE 2.18" and "section 4 of the Agreement" stay at home in a document that says "this MOE", "this Agreement"."""
    for name in citation.names:
        words = name_words(name.text)
        if name.before:
            mine = words[-1:] in own_names and (len(words) == 1 or name.text.rpartition(" ")[2].isupper())
        else:
            mine = words in own_names or (words[:1] in own_names and words[1:2] in (("of",), ("for",), ("in",)))
        if mine and name.certain and not citation.series:
            return replace(citation, names=(), own="document", last_named=None)
    return citation
