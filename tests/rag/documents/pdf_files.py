"""PDF files drawn line by line."""

import io

import pypdfium2
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

WIDTH, HEIGHT = 595, 842


def pdf_file(pages, title=None, **options):
    """Each page is a picture, or a list of (x, y from the top, text) with an optional font and size."""
    canvas = Canvas(saved := io.BytesIO(), pagesize=(WIDTH, HEIGHT), **options)
    if title:
        canvas.setTitle(title)
    for page in pages:
        if isinstance(page, list):
            for x, y, text, *font in page:
                canvas.setFont(*(font or ("Helvetica", 11)))
                canvas.drawString(x, HEIGHT - y, text)
        else:
            canvas.drawImage(ImageReader(page), 0, 0, WIDTH, HEIGHT)
        canvas.showPage()
    canvas.save()
    return saved.getvalue()


def column(text, x=70, y=130):
    return [(x, y + 14 * row, line) for row, line in enumerate(text.split("\n")) if line]


def scanned(page):
    return pypdfium2.PdfDocument(pdf_file([page]))[0].render(scale=2.5, grayscale=True).to_pil()
