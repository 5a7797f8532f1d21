from rag.documents import SectionKind, split_document
from tests.rag.documents.checks import body, count_words, labels, parent_label, titles
from tests.rag.documents.word_files import list_place, paragraph, run, style, table, word_file

LEVELS = (("decimal", "%1"), ("decimal", "%1.%2"), ("lowerLetter", "(%3)"), ("lowerRoman", "(%4)"))
NUMBERING = (
    '<w:abstractNum w:abstractNumId="0">'
    + "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for depth, (form, text) in enumerate(LEVELS)
    )
    + '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    + '<w:num w:numId="2"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="3"><w:abstractNumId w:val="0"/>'
    + '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>'
)
STYLES = (
    style("H1", "heading 1", f"<w:pPr>{list_place(1, 0)}</w:pPr>")
    + style("H2", "heading 2", f"<w:pPr>{list_place(1, 1)}</w:pPr>")
    + style("Own", "Company heading", '<w:basedOn w:val="H2"/>')
    + style("Heading", "Heading")
    + style("Loop", "Loop", '<w:basedOn w:val="Loop"/>')
    + style("T1", "toc 1")
)


def manual(*blocks, **parts):
    return word_file("".join(blocks), styles=STYLES, numbering=NUMBERING, **parts)


def test_automatic_numbers_are_counted_as_word_counts_them(read):
    content = manual(
        paragraph("Management", "H1"),
        paragraph("Duties", "H2"),
        paragraph("plan;", numbered=(1, 2)),
        paragraph("daily", numbered=(1, 3)),
        paragraph("check.", numbered=(1, 2)),
        paragraph("Staff", "Own"),
        paragraph("hire.", numbered=(2, 2)),
        paragraph("Unnumbered", "H2", numbered=(0, 0)),
        paragraph("Forms", "H1", numbered=(3, 0)),
        paragraph("Tags", "H2"),
    )
    document = read(content, "manual.docx")
    assert labels(document) == ["1", "1.1", "1.1(a)", "1.1(a)(i)", "1.1(b)", "1.2", "1.2(a)", "7", "7.1"]
    assert parent_label(document, "7.1") == "7"


def test_r4_a_heading_stays_with_its_table(read):
    content = manual(paragraph("Fees", "H1"), table(("Fee", "Sum"), ("1.1", "Ten")), paragraph("Tools", "H1"))
    document = read(content, "manual.docx")
    first = split_document(document, count_words, 50)[0]
    assert document.text[first.start : first.end] == "1 Fees\nFee | Sum\n1.1 | Ten\n"


def test_r4_a_heading_style_with_no_level_and_a_style_based_on_itself(read):
    document = read(manual(paragraph("Scope", "Heading"), paragraph("It is wide.", "Loop")), "manual.docx")
    assert titles(document) == ["Scope"]


def test_r4_a_citation_split_over_runs_is_whole(read):
    split = (
        run("See Sec")
        + '<w:proofErr w:type="spellStart"/>'
        + f"<w:hyperlink>{run('tion 4.')}</w:hyperlink>"
        + run("2.")
    )
    assert read(manual(paragraph(split)), "manual.docx").text == "See Section 4.2.\n"


def test_r4_tracked_changes_read_as_accepted(read):
    deleted = "<w:del><w:r><w:delText>{}</w:delText></w:r></w:del>"
    content = manual(
        paragraph(deleted.format("Old chapter"), "H1", properties="<w:rPr><w:del/></w:rPr>"),
        paragraph("Records", "H1"),
        paragraph(run("Keep for ") + deleted.format("two") + f"<w:ins>{run('three')}</w:ins>" + run(" years.")),
        paragraph(f"<w:moveFrom>{run('Moved.')}</w:moveFrom><w:r><w:rPr><w:vanish/></w:rPr><w:t>Hidden</w:t></w:r>"),
    )
    document = read(content, "manual.docx")
    assert document.text == "1 Records\nKeep for three years.\n"
    assert "tracked changes" in document.warnings[0]


def test_a_text_box_is_read_once_and_a_footnote_stays_in_its_section(read):
    box = f"<w:txbxContent>{paragraph('Mind the gap')}</w:txbxContent>"
    copies = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    twice = f"<w:r><mc:AlternateContent>{copies}</mc:AlternateContent></w:r>"
    content = manual(
        paragraph("Deck", "H1"),
        paragraph(run("Walk.") + '<w:r><w:footnoteReference w:id="5"/></w:r>' + twice),
        paragraph("Engine", "H1"),
        footnotes=f'<w:footnote w:id="5">{paragraph("Never run.")}</w:footnote>',
    )
    assert body(read(content, "manual.docx"), "1") == "Walk.[1]\n[1] Never run.\nMind the gap"


def test_words_own_table_of_contents(read):
    content = manual(
        f"<w:sdt><w:sdtContent>{paragraph('1 Deck 2', 'T1')}</w:sdtContent></w:sdt>", paragraph("Deck", "H1")
    )
    assert [found.kind for found in read(content, "manual.docx").sections] == [
        SectionKind.CONTENTS,
        SectionKind.HEADING,
    ]
