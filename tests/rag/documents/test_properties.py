"""Seeded random documents: whatever they hold, no text is lost and nothing crashes."""

import contextlib
import html
import random
import re

import pytest

from rag.documents import contents_entries, heading_path, lead_in, sentence_spans, split_document
from rag.errors import FableCraftError
from tests.rag.documents.checks import count_words, labels
from tests.rag.documents.pdf_files import column, pdf_file
from tests.rag.documents.word_files import paragraph, word_file

STARTS = (
    *("", "", "", "1. ", "2. ", "3 ", "1.1 ", "1.2 ", "2.1.1 ", "L2.1 ", "(a) ", "(b) ", "(i) ", "(ii) ", "(1) "),
    *(
        "(2) ",
        "a) ",
        "(a)(1) ",
        "• ",
        "Article 1 ",
        "Article 2",
        "§ 9.1 ",
        "2 § ",
        "CHAPTER I ",
        "Annex II ",
        "OSA 2: ",
    ),
    *("77.A.10 ", "AMC1 77.A.10(a) ", "1.1.(1)\t", "1.1.Guidance\t", "Section 1 ", "‘1. ", "1.3 (1) ", "Appendix I "),
)
ENDS = (
    *("", "", "Scope", "GENERAL RULES", "the crew shall:", "The mate steers.", "stop; and", "Contents", "Guidance"),
    *("Tools ..... 4", "Regulation (EU) 2031/12", "Record of amendments", "done.’", "[99 FR 12]", "Whereas:", "main-"),
    *("Title. (1) Then more", "Every part that comes into the stores is inspected and tagged in line with point"),
)
WRITERS = {
    "a.txt": lambda lines: "\n".join(lines).encode(),
    "a.html": lambda lines: "".join(
        f"<{(tag := 'h2' if len(line) % 5 == 0 else 'p')}>{html.escape(line)}</{tag}>" for line in lines
    ).encode(),
    "a.docx": lambda lines: word_file("".join(paragraph(html.escape(line)) for line in lines)),
    "a.pdf": lambda lines: pdf_file([column("\n".join(lines).replace("\t", " "))]),
}


def letters(text):
    return re.sub(r"[\W_]", "", text)


def random_lines(generator):
    return ["Start", *(generator.choice(STARTS) + generator.choice(ENDS) for _ in range(generator.randint(1, 45)))]


@pytest.mark.parametrize(("name", "rounds"), [("a.txt", 500), ("a.html", 150), ("a.docx", 50), ("a.pdf", 50)])
def test_sections_and_chunks_are_slices_that_cover_all_the_text(read, name, rounds):
    for seed in range(rounds):
        generator = random.Random(seed)
        lines = random_lines(generator)
        document = read(WRITERS[name](lines), name)
        assert letters(document.text) == letters("".join(lines)), seed

        limit = generator.choice((1, 8, 40))
        chunks = split_document(document, count_words, limit)
        assert "".join(document.text[chunk.start : chunk.end] for chunk in chunks) == document.text, seed
        for chunk in chunks:
            assert 0 < count_words(document.text[chunk.start : chunk.end]) <= limit, seed
            held = [found for found in document.sections if found.start < chunk.end and found.end > chunk.start]
            assert {found.weight for found in held} == {document.sections[chunk.section].weight}, seed
            assert all(heading_path(document, chunk.section))
            assert len(lead_in(document, chunk.section)) < len(document.text)
        assert all(label or title for label, title in contents_entries(document))
        sentences = (document.text[start:end] for start, end in sentence_spans(document.text))
        assert " ".join(sentences).split() == document.text.split(), seed


def test_a_generated_outline_is_recovered(read):
    for seed in range(60):
        generator = random.Random(seed)
        lines, expected = [], []
        for chapter in range(1, generator.randint(2, 5)):
            for number in range(1, generator.randint(3, 13)):
                expected.append(heading := f"{chapter}.{number}")
                lines += [f"{heading} Topic", "The crew shall, unless something else follows from section"]
                lines += [f"{generator.randint(1, 4)}.{generator.randint(1, 9)} of this manual, see to it that:"]
                for letter in "abcdefghijk"[: generator.randint(0, 11)]:
                    numerals = ("i", "ii", "iii", "iv", "v")[: generator.choice((0, 0, 2, 5))]
                    expected += [f"{heading}({letter})", *(f"{heading}({letter})({numeral})" for numeral in numerals)]
                    lines += [f"({letter}) it is done{':' if numerals else ';'}"]
                    lines += [f"({numeral}) with care;" for numeral in numerals]
        assert labels(read("\n".join(lines))) == expected, seed


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.html", "a.md", "a.csv", "a.json"])
def test_damaged_files_are_read_or_refused_but_never_crash(read, name):
    lines = random_lines(random.Random(1))
    samples = {"a.csv": b'id,text\n1,"Steer, then moor."\n2,Pay.\n', "a.json": b'[{"id": 1, "text": "Steer."}]'}
    sample = samples.get(name) or WRITERS.get(name, WRITERS["a.txt"])(lines)
    for seed in range(100):
        generator = random.Random(seed)
        damaged = bytearray(sample)
        for _ in range(generator.randint(1, 4)):
            damaged[generator.randrange(len(damaged))] = generator.randrange(256)
        with contextlib.suppress(FableCraftError):
            assert read(bytes(damaged), name).text.strip()
