import io
import random
import shutil
import subprocess
import sys

import pytest
from reportlab.lib.enums import TA_JUSTIFY
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph

from rag.errors import TooLarge, UnreadableDocument
from tests.rag.documents.checks import body, labels, page_of, titles
from tests.rag.documents.pdf_files import column, pdf_file, scanned

STORES = column("1.1 Stores\nEvery part is tagged when it arrives.\n\n1.2 Tools\nTools are counted at night.")


def framed(page, number):
    return [(70, 800, "Ferry Company"), (500, 800, str(number + 40)), *page, (70, 40, "Operations manual")]


def test_headers_and_page_numbers_go_and_words_are_mended_across_pages(read):
    pages = [
        column("1.1 Stores\nThe inspection of every part that comes into the stores is recorded, and a second inspec-"),
        column("tion follows after a year.\n\n1.2 Tools\nTools are counted."),
        [],
        column("1.3 Waste\nWaste is sorted."),
    ]
    document = read(pdf_file([framed(page, number) for number, page in enumerate(pages)]), "manual.pdf")
    assert body(document, "1.1").endswith("a second inspection follows after a year.")
    assert body(document, "1.2") == "Tools are counted."
    assert [page_of(document, words) for words in ("Stores", "follows", "Waste")] == [1, 2, 4]
    assert document.unreadable_pages == []


def test_columns_are_read_one_after_the_other_even_if_drawn_across(read):
    left = (
        "1.1 The mate shall walk the whole length\nof the cable before the first crossing and\n"
        "shall write down every broken strand that\nis found, and the master shall read all of"
    )
    right = (
        "those notes before the ferry is untied from\nthe landing stage on either of the banks.\n"
        "1.2 The master shall stop the ferry when\nthe wind is stronger than a fresh breeze."
    )
    rows = sorted(column(left, x=60) + column(right, x=310), key=lambda line: line[1])
    document = read(pdf_file([[(200, 90, "Rules for the crew of the ferry", "Helvetica-Bold", 16), *rows]]), "a.pdf")
    assert document.text.split() == f"Rules for the crew of the ferry {left} {right}".split()
    assert labels(document) == ["1.1", "1.2"]


def test_a_table_keeps_its_rows_and_its_numbers_are_not_headings(read):
    rows = [("Ref", "Item", "Interval"), ("1.3", "Cable", "Daily"), ("1.4", "Hull", "Yearly")]
    cells = [(70 + 150 * x, 230 + 18 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    document = read(pdf_file([STORES + cells]), "manual.pdf")
    assert labels(document) == ["1.1", "1.2"]
    assert body(document, "1.2").endswith("Ref | Item | Interval\n1.3 | Cable | Daily\n1.4 | Hull | Yearly")


def test_hanging_numbers_belong_to_their_text(read):
    page = [(70, 130, "1.1"), (120, 130, "The mate shall:"), (120, 146, "(a)"), (160, 146, "steer.")]
    assert read(pdf_file([page]), "a.pdf").text == "1.1 The mate shall:\n(a) steer.\n"


def test_larger_type_makes_headings_where_there_are_no_numbers(read):
    prose = "The river is crossed many times a day, and each crossing is written in the log."
    page = [
        (70, 130, "Crossings", "Helvetica", 20),
        (70, 160, prose),
        (70, 200, "In winter", "Helvetica", 14),
        (70, 220, prose),
    ]
    document = read(pdf_file([page]), "a.pdf")
    assert titles(document) == ["Crossings", "In winter"]
    assert document.sections[1].parent == 0


def test_r1_an_empty_password_opens_and_a_real_one_is_named(read):
    assert labels(read(pdf_file([STORES], encrypt=StandardEncryption("", "owner")), "a.pdf")) == ["1.1", "1.2"]
    with pytest.raises(UnreadableDocument, match="password"):
        read(pdf_file([STORES], encrypt="secret"), "b.pdf")


def test_r1_without_tesseract_a_scan_is_refused_and_scanned_pages_are_listed(read, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UnreadableDocument, match=r"no text layer.*Install Tesseract"):
        read(pdf_file([scanned(STORES)]), "scan.pdf")
    document = read(pdf_file([STORES, scanned(STORES)]), "mixed.pdf")
    assert document.unreadable_pages == [2]
    assert "page 2" in document.warnings[0]


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_r1_a_scan_is_recognised(read):
    document = read(pdf_file([scanned(STORES)]), "scan.pdf")
    assert body(document, "1.2") == "Tools are counted at night."
    assert "recognition" in document.warnings[0]


def test_r2_nul_in_the_metadata(read):
    assert read(pdf_file([STORES], title="Ferry\x00 manual ü"), "a.pdf").title == "Ferry manual ü"


def test_too_many_pages_are_refused(read):
    with pytest.raises(TooLarge, match="5,001 pages"):
        read(pdf_file([[]] * 5001), "a.pdf")


def test_r5_a_thousand_pages_lose_nothing_and_take_little_memory(tmp_path):
    pages = [framed(column(f"1.{n} Topic\nRule {n} shall be obeyed by the crew."), n) for n in range(1, 1001)]
    (path := tmp_path / "long.pdf").write_bytes(pdf_file(pages))
    script = (
        "import sys, pathlib, psutil; from rag.documents import read_document;"
        "document = read_document(pathlib.Path(sys.argv[1]));"
        "print(len(document.sections), document.text.count('obeyed'), psutil.Process().memory_info().rss >> 20)"
    )
    sections, rules, megabytes = map(int, subprocess.check_output([sys.executable, "-c", script, path]).split())
    assert (sections, rules) == (1000, 1000)
    assert megabytes < 200


def test_rules_set_in_narrow_justified_columns(read):
    generator = random.Random(0)
    words = (
        "the",
        "operator",
        "must",
        "implement",
        "requirements",
        "of",
        "§ 900.4(a)",
        "paragraph (b) of this section",
    )
    prose = ParagraphStyle(
        "prose", fontName="Times-Roman", fontSize=8, leading=9, firstLineIndent=8, alignment=TA_JUSTIFY
    )
    heading = ParagraphStyle("heading", fontName="Times-Bold", fontSize=8, leading=9, spaceBefore=8)
    story, expected = [], []
    for number in range(2, 42, 2):
        story.append(Paragraph(f"§ 900.{number} Safeguards for the crew and the passengers of a cable ferry.", heading))
        expected += [
            f"900.{number}{item}" for item in ("", "(a)", "(a)(1)", "(a)(1)(i)", "(a)(1)(ii)", "(a)(2)", "(b)")
        ]
        for start in ("(a) <i>Standard: Documented inspection requirements.</i> (1)", "(i)", "(ii)", "(2)", "(b)"):
            story.append(Paragraph(f"{start} Then {' '.join(generator.choices(words, k=25))} now.", prose))

    def header(canvas, template):
        canvas.drawString(132, 660, f"§ 900.{template.page * 6}")
        canvas.drawString(380, 660, "Title 99, Subtitle A")

    frames = [Frame(126, 130, 180, 520), Frame(306, 130, 180, 520)]
    BaseDocTemplate(saved := io.BytesIO(), pageTemplates=[PageTemplate(frames=frames, onPage=header)]).build(story)
    document = read(saved.getvalue(), "rules.pdf")
    assert labels(document) == expected
    assert "|" not in document.text
    assert "Subtitle" not in document.text
