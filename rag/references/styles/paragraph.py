"""Paragraphs and points, mostly of the provision that cites them: "point (1)", "paragraph (c)", "para 2.3"."""

import re
from collections.abc import Iterator

from rag.references.citation import Citation, Cue
from rag.references.grammar import GAP, ITEM, NUMBER, ListGrammar, cue_pattern

_CUE = cue_pattern(r"(?:sub-?)?(?:paragraphs?|paras?\.?)|points?|items?", gap=rf"(?:{GAP}|(?=\())")
_CUE_OF_ITEMS_ONLY = cue_pattern(r"(?:sub-?)?(?:sections?|clauses?|rules?)", gap=rf"{GAP}?(?=\()")
# "Subject to (2)". A bracket at the start of a line is a list's marker, so no line break may lead to this one.
_PREPOSITION = cue_pattern("in|under|to|of|with|by", gap=r" (?=\()")
_ONLY_A_MARKER = re.compile(
    r"\t| (?!(?:above|below|and|or|to|of|is|are|ha[sv]e?|must|shall|may|do|does|appl\w{1,3})\b)\w"
)
_LIST = ListGrammar(re.compile(f"{ITEM}|{NUMBER}"))


def find(text: str) -> Iterator[Citation]:
    for pattern in (_CUE, _CUE_OF_ITEMS_ONLY):
        for cue in pattern.finditer(text):
            for citation in _LIST.after(cue, "paragraph"):
                if cue["word"].lower().startswith("item"):
                    citation.cue = Cue.NONE  # as often a row of a form
                # "paragraph 1" may be the item (1) here or a paragraph of the document: the outline decides.
                citation.relative = not any("." in label for label in citation.labels)
                yield citation
    for preposition in _PREPOSITION.finditer(text):
        places, end = _LIST.read(text, preposition.end())
        if places and not _ONLY_A_MARKER.match(text, end):
            yield Citation(preposition.end(), end, places, "paragraph", Cue.NONE, relative=True)
