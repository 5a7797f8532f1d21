"""Manuals, contracts and documents with no numbers at all."""

from rag.documents import SectionKind, contents_entries, heading_path, lead_in
from tests.rag.documents.checks import body, index_of, labels, parent_label, section, titles

CHAPTERS = ("1.1 Policy", "1.2 Staff", "2.1 Stores", "2.2 Tools")
BODY = "".join(f"{heading}\nThis is how the company deals with it.\n" for heading in CHAPTERS)
NUMBERS = [heading.split()[0] for heading in CHAPTERS]


def test_r3_a_wrapped_line_that_starts_with_a_number_is_body_text(read):
    document = read("""
        4.1 General
        These rules bind all staff. In addition, and only while they are on the premises,
        4.2 applies to contractors.
        4.2 Contractors
        Contractors sign in at the gate as described for visitors and temporary staff in section
        4.3. Their badges are red.
        4.3 Visitors
        Visitors are escorted. Badges are
        4.5 cm wide.
    """)
    assert labels(document) == ["4.1", "4.2", "4.3"]
    assert body(document, "4.1").endswith("on the premises, 4.2 applies to contractors.")
    assert section(document, "4.3").title == "Visitors"


def test_a_table_of_contents_with_page_numbers(read):
    document = read("Contents\n" + "".join(f"{name} ........ {n}\n" for n, name in enumerate(CHAPTERS, 2)) + BODY)
    assert labels(document) == NUMBERS
    assert document.sections[0].kind is SectionKind.CONTENTS
    assert contents_entries(document) == [tuple(heading.split()) for heading in CHAPTERS]


def test_a_table_of_contents_with_no_title_or_page_numbers(read):
    document = read("\n".join(CHAPTERS) + "\n" + BODY)
    assert labels(document) == NUMBERS
    assert body(document, "1.1") == "This is how the company deals with it."
    assert len(contents_entries(document)) == 4


def test_a_form_that_repeats_the_headings_adds_none(read):
    document = read(BODY + "2.3 Audit form\nTick each.\n" + "".join(f"{name}\nYes / No\n" for name in CHAPTERS))
    assert labels(document) == [*NUMBERS, "2.3"]
    assert body(document, "2.3").count("Yes / No") == 4


def test_a_number_used_twice_by_mistake_survives(read):
    assert labels(read(BODY + "2.2 Gauges\nGauges are checked.\n2.3 Waste\nIt is sorted.\n"))[-3:] == [
        "2.2",
        "2.2",
        "2.3",
    ]


def test_numbered_lists_are_items_not_chapters(read):
    document = read("""
        1 Management
        1.1 Duties
        The manager shall:
        1. Plan the work
        2. Check the work
        3. Sign for it
        2 Procedures
        2.1 Stores
        Parts are tagged.
    """)
    assert labels(document) == ["1", "1.1", "1.1(1)", "1.1(2)", "1.1(3)", "2", "2.1"]
    assert heading_path(document, index_of(document, "1.1(2)")) == ["1 Management", "1.1 Duties"]
    assert lead_in(document, index_of(document, "1.1(2)")) == "The manager shall:"
    assert lead_in(document, index_of(document, "2.1")) == ""


def test_a_lead_in_runs_through_every_level(read):
    document = read("Article 1\nDuties\n1. Scope is wide. An operator shall:\n(a) keep:\n(i) logs;\n(ii) maps.\n")
    assert lead_in(document, index_of(document, "Article 1(1)(a)(ii)")) == "An operator shall: keep:"


def test_rules_cited_under_a_manuals_headings_are_not_its_sections(read):
    text = "".join(f"{name}\n77.A.{n}0 Staff\nThis is how we comply.\n" for n, name in enumerate(CHAPTERS, 1))
    assert labels(read(text)) == NUMBERS


def test_finnish_parts_and_lettered_chapters(read):
    document = read("OSA 1: JOHTO\n1.0 Lupa\nLupa on voimassa.\nOSA L2: LINJA\nL2.1 Osat\nOsat merkitään.\n")
    assert labels(document) == ["OSA 1", "1.0", "OSA L2", "L2.1"]
    assert parent_label(document, "L2.1") == "OSA L2"


def test_an_amendment_log_is_history_but_the_procedure_is_not(read):
    document = read("Record of amendments\nIssue 2 removed 3.9.\n1.1 Amendments\nWe amend yearly.\n1.2 Staff\nTen.\n")
    assert [found.kind for found in document.sections] == [SectionKind.HISTORY, *[SectionKind.HEADING] * 2]


def test_a_contract_with_run_in_titles_and_a_schedule(read):
    document = read("""
        Attachment 9
        1. Secrecy. The recipient shall keep the information secret, except for:
        (a) what is public; and
        (b) what a court demands.
        2. Term. This agreement lasts two years.
        2.1 It may be renewed.
        3 The law of the seller's state governs it.
        4. Notices. They shall be written.
        Schedule 1
        1. The drawings are covered.
        2. The prices are covered.
    """)
    assert labels(document)[1:] == [
        *("1", "1(a)", "1(b)", "2", "2.1", "3", "4", "Schedule 1", "Schedule 1, point 1", "Schedule 1, point 2"),
    ]
    assert section(document, "2").title == "Term"
    assert body(document, "2") == "Term. This agreement lasts two years."


def test_articles_that_hold_decimal_sections(read):
    document = read(
        "ARTICLE I - TERMS\nSection 1.01 Scope. It is wide.\nARTICLE II - FEES\nSection 2.01 Amount. Ten.\n"
    )
    assert labels(document) == ["Article I", "1.01", "Article II", "2.01"]


def test_a_short_rule_is_not_mistaken_for_an_empty_heading(read):
    assert (
        body(read("1.1 Fees\nPay them.\n1.2 No smoking on deck\n1.3 Dogs\nLeash them.\n"), "1.2")
        == "No smoking on deck"
    )


def test_a_document_with_no_numbers_gets_headings(read):
    prose = "The river is crossed many times a day, and each crossing is written in the log by the mate.\n"
    document = read(f"THE FERRY\n{prose}\nWinter crossings\n\n{prose}\nNight crossings\n\n{prose}")
    assert titles(document) == ["THE FERRY", "Winter crossings", "Night crossings"]
    assert document.title == "THE FERRY"


def test_a_part_that_is_only_named_inside_a_chapter_starts_nothing(read):
    document = read("PART 1 CREW\n" + BODY.replace("2.2 Tools", "Annex II Occurrences\nThey are reported.\n2.2 Tools"))
    assert labels(document) == ["Part 1", *NUMBERS]


def test_a_mistyped_number_stays_in_its_chapter(read):
    numbers = ("2.20", "2.20.1", "2.10.2", "2.20.3", "2.20.4")
    document = read("".join(f"**{number} Topic**\n\nText.\n\n" for number in numbers), "manual.md")
    assert [parent_label(document, number) for number in numbers[1:]] == ["2.20"] * 4


def test_wrapped_citations_do_not_make_real_headings_look_like_a_form(read):
    headings = ("1.1 Stores", "1.1.1 Shelves", "1.1.2 Bins", "1.1.3 Tags")
    cited = "".join(f"The keeper goes by\n{heading.split()[0]} of this manual.\n" for heading in headings)
    assert labels(read("\n".join(headings) + "\n" + cited)) == [heading.split()[0] for heading in headings]


def test_a_long_list_in_the_last_chapter_does_not_outbid_the_last_heading(read):
    topics = "".join(f"{number}. Topic\n" for number in range(1, 8))
    document = read(BODY + f"2.3 Training\nIt covers:\n{topics}2.4 Waste\nIt is sorted.\n")
    assert labels(document)[-3:] == ["2.3(6)", "2.3(7)", "2.4"]
