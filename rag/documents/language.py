"""Which language a text is in."""

import re
from collections import Counter

DEFAULT_LANGUAGE = "en"
SAMPLES, SAMPLE_CHARACTERS = 5, 1500
WORD = re.compile(r"[^\W\d_]+")
ENGLISH_ONLY_WORDS = frozenset(
    ("the", "and", "shall", "must", "that", "with", "this", "which", "are", "should", "from", "what", "how", "any")
)


def detect_language(text: str) -> str:
    """An ISO 639-1 code, by a vote of samples from all over the text. English when there is too little to tell."""
    step = max(len(text) // SAMPLES, SAMPLE_CHARACTERS)
    votes: Counter[str] = Counter()
    for start in range(0, len(text), step):
        words = WORD.findall(text[start : start + SAMPLE_CHARACTERS].lower())
        votes[_language_of(words)] += len(words)
    return votes.most_common(1)[0][0] if votes else DEFAULT_LANGUAGE


def _language_of(words: list[str]) -> str:
    sample = " ".join(words)
    # Plain English is settled without the classifier, which is slow to load and unsure of a few words.
    if sum(word in ENGLISH_ONLY_WORDS for word in words) * 16 >= len(words) or (sample.isascii() and len(words) < 4):
        return DEFAULT_LANGUAGE
    import py3langid

    language = str(py3langid.classify(sample)[0])
    return language if len(language) == 2 else DEFAULT_LANGUAGE
