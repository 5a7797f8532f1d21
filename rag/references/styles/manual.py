"""Manuals and contracts: "Section 4.2", "Sect. 4.2", "clauses 7 and 8", "Chapter 3", "Annex II"."""

import re
from collections.abc import Iterator

from rag.references.citation import Citation
from rag.references.grammar import GAP, NUMBER, ROMAN, ListGrammar, cue_pattern

_SECTION = cue_pattern(r"(?:sub-?)?(?:sections?|clauses?)|sects?\.?|secs?\.|cl\.")
_CONTAINER = cue_pattern(
    r"(?:sub-?)?chapters?|chap\.?|ch\.|(?-i:Ch)|parts?|subparts?|titles?|annex(?:es)?|appendix|appendices|schedules?|exhibits?"
    r"|attachments?|app(?= ?\d)",
    gap=rf"(?:{GAP}|(?<=app))",
)
_NOUNS = {"ch": "chapter", "subc": "chapter", "sub-": "chapter", "pa": "part", "subp": "subpart", "ti": "title"}
_NOUNS |= {"an": "annex", "ap": "appendix", "sc": "schedule", "ex": "exhibit", "at": "attachment"}
_LETTER = r"[A-Z](?![\w'’/-]|\.\w)"
_LIST = ListGrammar(re.compile(f"{NUMBER}|{ROMAN}|{_LETTER}"))


def find(text: str) -> Iterator[Citation]:
    for cue in _SECTION.finditer(text):
        for citation in _LIST.after(cue, "section"):
            if cue["word"].lower().startswith("sub") and all(label.isdecimal() for label in citation.labels):
                citation.noun, citation.relative = "paragraph", True  # "section 24, subsection 3"
            yield citation
    for cue in _CONTAINER.finditer(text):
        word = cue["word"].lower()
        if word == "parts" and "\n" in cue[0]:
            continue  # spare parts, at the end of a heading
        noun = _NOUNS.get(word[:2]) or _NOUNS[word[:4]]
        yield from _LIST.after(cue, noun, prefix=f"{noun.title()} ")
