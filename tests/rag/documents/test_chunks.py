import pytest

from rag.documents import Weight, sentence_spans, split_document
from tests.rag.documents.checks import count_words


def chunk_texts(document, limit=60, count=count_words, choose=None):
    texts = [document.text[chunk.start : chunk.end] for chunk in split_document(document, count, limit, choose)]
    assert "".join(texts) == document.text
    assert max(map(count, texts)) <= limit
    return texts


def test_a_section_keeps_its_short_items_and_a_bare_heading_joins_the_text_under_it(read):
    document = read("1 Deck\n1.1 Duties\nThe mate shall:\n(a) steer;\n(b) moor.\n1.2 Dress\nWear boots.\n")
    assert chunk_texts(document) == [
        "1 Deck\n1.1 Duties\nThe mate shall:\n(a) steer;\n(b) moor.\n",
        "1.2 Dress\nWear boots.\n",
    ]
    assert [document.sections[chunk.section].label for chunk in split_document(document, count_words, 60)] == [
        "1.1",
        "1.2",
    ]


def test_a_chunk_never_mixes_weights(read):
    document = read("2.1 A firm must report.\nGuidance\nA letter will do.\n2.2 A firm must pay.\n")
    weights = [document.sections[chunk.section].weight for chunk in split_document(document, count_words, 60)]
    assert weights == [Weight.RULE, Weight.GUIDANCE, Weight.RULE]


@pytest.mark.parametrize("marker", ["1.{n} ", "({n}) ", ""])
def test_editing_one_clause_of_fifty_changes_only_its_own_chunk(read, marker):
    def clauses(edited):
        words = "The crew shall check item {n} before each crossing and write down what they find in the log"
        lines = (f"{marker}{words}{edited if n == 20 else ''} of the ferry.".format(n=n) for n in range(1, 51))
        return set(chunk_texts(read("Rules for the crew\n\n" + "\n\n".join(lines))))

    (changed,) = clauses(", in ink and with the date and time,") - clauses("")
    assert "item 20 " in changed


@pytest.mark.parametrize("piece", ["The mate steers the ferry. ", "word ", "x", "渡"])
def test_r5_one_line_of_300_kilobytes(read, piece):
    line = piece * (300_000 // len(piece))
    document = read(line)
    assert document.text.strip() == line.strip()
    assert len(chunk_texts(document, 200, lambda text: len(text) // 4)) < 800


def test_tokens_are_counted_about_once(read):
    document = read("".join(f"1.{n} The crew shall check item {n} before each crossing.\n" for n in range(1, 200)))
    counted = []
    split_document(document, lambda text: counted.append(text) or count_words(text), 60)
    assert sum(map(len, counted)) <= len(document.text) * 1.1


def test_chosen_boundaries_are_kept_but_never_let_a_chunk_overflow(read):
    document = read(" ".join(f"Sentence number {n} is here." for n in range(30)))
    texts = chunk_texts(document, choose=lambda text, sentences: [2, 999, -1])
    assert texts[0] == "Sentence number 0 is here. Sentence number 1 is here. "
    assert chunk_texts(document, choose=lambda text, sentences: None) == chunk_texts(document)


@pytest.mark.parametrize(
    "sentences",
    [
        ["See Sect. 4.2 and No. 5, e.g. Form 1.", "Then sign."],
        ["1. Keep records i.a.w. Part 2.", "Ask J. Smith.", "Read Annex A.", "Is it signed?", "Yes!"],
        ["He said “stop.”", "We stopped at 4.2.", "Tools, rags etc. are counted."],
        ["Kts. kohta 2.3, esim. Liite 1.", "Öljy vaihdetaan 1.8.2031."],
    ],
)
def test_sentences(sentences):
    for separator in (" ", "\n\n"):
        text = separator.join(sentences)
        assert [text[start:end] for start, end in sentence_spans(text)] == sentences


def test_a_run_of_headings_with_no_text_is_one_chunk(read):
    document = read("1 Training\nIt covers these topics.\n" + "".join(f"1.{n} Topic\n" for n in range(1, 9)))
    assert len(chunk_texts(document)) == 2
