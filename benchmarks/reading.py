"""How reading and outlining a PDF compares with PDFium's bare text extraction, and how it grows with the pages.

    python -m benchmarks.reading FOLDER [--pages N] [--repeats N]

Every PDF under FOLDER is timed both ways. Then a generated manual is read at N pages and at ten times as many, each
in a process of its own so that its peak memory can be told. Times are CPU seconds, the best of the repeats.
"""

import argparse
import json
import multiprocessing
import random
import resource
import sys
import tempfile
import textwrap
import time
from collections.abc import Callable, Iterator
from itertools import count, islice
from pathlib import Path

import pypdfium2
from reportlab.pdfgen.canvas import Canvas

from rag.documents import read_document

LINES_A_PAGE = 48
WORDS = (
    *("the", "operator", "shall", "inspect", "record", "each", "cable", "before", "crossing", "and", "keep", "of"),
    *("report", "defect", "to", "manager", "within", "days", "in", "accordance", "with", "approved", "procedure"),
)


def extract_text(path: Path) -> None:
    pdf = pypdfium2.PdfDocument(path)
    for page in pdf:
        text_page = page.get_textpage()
        text_page.get_text_range()
        text_page.close()
        page.close()
    pdf.close()


def best_time(work: Callable[[Path], object], path: Path, repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work(path)
        times.append(time.process_time() - start)
    return min(times)


def compare(path: Path, repeats: int) -> dict[str, float]:
    pages = len(read_document(path).page_starts)  # also loads the libraries, which is not what is timed
    bare, read = best_time(extract_text, path, repeats), best_time(read_document, path, repeats)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return {
        "pages": pages,
        "bare_seconds": round(bare, 3),
        "read_seconds": round(read, 3),
        "times_bare": round(read / bare, 2),
        "peak_megabytes": round(peak),
    }


def manual_lines() -> Iterator[tuple[str, str]]:
    """An endless manual of headings, paragraphs and lists, as (font, text)."""
    generator = random.Random(0)
    for number in count():
        yield "Helvetica-Bold", f"{number // 40 + 1}.{number % 40 + 1} {generator.choice(WORDS).capitalize()} checks"
        for marker in ("The ", "(a) ", "(b) ", "(c) "):
            sentence = " ".join(generator.choices(WORDS, k=generator.randint(15, 70)))
            yield from (("Helvetica", line) for line in textwrap.wrap(f"{marker}{sentence}.", 95))


def write_manual(path: Path, pages: int) -> None:
    canvas, lines = Canvas(str(path)), manual_lines()
    for page in range(1, pages + 1):
        canvas.drawString(60, 810, "Operations manual")
        canvas.drawString(270, 30, f"Page {page} of {pages}")
        for row, (font, text) in enumerate(islice(lines, LINES_A_PAGE)):
            canvas.setFont(font, 10)
            canvas.drawString(60, 760 - 14 * row, text)
        canvas.showPage()
    canvas.save()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=200, help="pages of the shorter generated manual")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        short, long = Path(scratch, "generated-short.pdf"), Path(scratch, "generated-long.pdf")
        write_manual(short, options.pages)
        write_manual(long, 10 * options.pages)
        paths = [*sorted(options.folder.rglob("*.pdf")), short, long]
        with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
            files = {path.name: pool.apply(compare, (path, options.repeats)) for path in paths}
    growth = files[long.name]["read_seconds"] / files[short.name]["read_seconds"]
    print(json.dumps({"files": files, "ten_times_the_pages": round(growth, 2)}, indent=2))


if __name__ == "__main__":
    main()
