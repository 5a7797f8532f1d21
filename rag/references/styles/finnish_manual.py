"""Finnish manuals: "OSA 5", "Kohdassa 3.4", "kohdissa 2.1 ja 2.2", "luvussa 3", "liitteen II"."""

import re
from collections.abc import Iterator

from rag.references.citation import Citation
from rag.references.grammar import NUMBER, ROMAN, ListGrammar, cue_pattern

_ENDING = "(?:n|ssa|sta|lla|ssä|stä)"
_CUES = [
    (cue_pattern(rf"(?:ala)?(?:koh(?:ta|taa|taan|tien|tiin|tia)|kohd[ai]{_ENDING}|kohdat)"), "section", ""),
    (cue_pattern(rf"kappale(?:|tta|eseen|iden|[ei]{_ENDING})"), "section", ""),
    (cue_pattern(rf"luku(?:|a|un|jen)|luvui?{_ENDING}|luvut"), "chapter", "Luku "),
    (cue_pattern(rf"osa(?:|a|an|t|{_ENDING})|osi(?:en|ssa)"), "part", "OSA "),
    (cue_pattern(rf"liite|liitettä|liitte(?:eseen|iden|[ei]{_ENDING})"), "annex", "Liite "),
]
_LIST = ListGrammar(re.compile(f"{NUMBER}|{ROMAN}"))
_FORM_NUMBER = re.compile(r"\d{1,3}\.\d{1,3}-\d")  # "Liite 5.1-1"


def find(text: str) -> Iterator[Citation]:
    for pattern, noun, prefix in _CUES:
        for cue in pattern.finditer(text):
            if noun != "annex" or not _FORM_NUMBER.match(text, cue.end()):
                yield from _LIST.after(cue, noun, prefix)
