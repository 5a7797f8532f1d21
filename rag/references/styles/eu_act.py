"""Acts of the European Union: "Article 6(1)(a)", "Articles 15 to 22 and 34", "recital 10"."""

import re
from collections.abc import Iterator

from rag.references.citation import Citation
from rag.references.grammar import NUMBER, ROMAN, ListGrammar, cue_pattern

_ARTICLE = cue_pattern(r"articles?|arts?\.|(?-i:Arts?)")
_RECITAL = cue_pattern("recitals?")
_ARTICLES = ListGrammar(re.compile(f"{NUMBER}|{ROMAN}"))
_RECITALS = ListGrammar(re.compile(r"\d{1,3}\b"))


def find(text: str) -> Iterator[Citation]:
    for cue in _ARTICLE.finditer(text):
        yield from _ARTICLES.after(cue, "article", prefix="Article ")
    for cue in _RECITAL.finditer(text):
        yield from _RECITALS.after(cue, "recital", prefix="Recital ")
