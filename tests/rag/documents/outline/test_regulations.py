"""The numbering of law, in invented texts."""

from rag.documents import SectionKind, Weight, contents_entries
from tests.rag.documents.checks import body, labels, parent_label, section

RULES = """
    SECTION A — OPERATOR REQUIREMENTS
    77.A.10 Scope
    Regulation (EU) 2031/12
    This Section applies to every operator of a cable ferry that carries passengers for payment under
    77.A.20 and to the staff that it employs.
    77.A.20 Staff who inspect the cable and the landing stages before the first
    crossing of the day
    Regulation (EU) 2031/12
    (a) The operator shall name an inspector, who shall be independent of the crew in accordance with point
    (b) of point 77.A.10. The inspector shall:
    1. walk the cable;
    2. record what is found, including:
    (i) broken strands;
    (ii) rust.
    All such records shall be signed.
    Regulation (EU) 2033/7
    (b) The operator shall train the inspector.
    (ba) The training shall be repeated.
    (c) Records shall be kept.
    AMC1 77.A.20 Staff
    ED Decision 2031/004/R
    (a) The manual should have these parts:
    PART 1 GENERAL
    PART 2 PROCEDURES
    This part is reserved for operators with more than one ferry.
    GM1 77.A.20(b);(c) Staff
    ED Decision 2031/004/R
    Training may be given on board.
    77.A.20A Night crossings
    Regulation (EU) 2033/7
    The operator shall light the cable.
"""


def test_coded_rules_nest_down_to_their_items(read):
    assert labels(read(RULES)) == [
        *("Section A", "77.A.10", "77.A.20", "77.A.20(a)", "77.A.20(a)(1)", "77.A.20(a)(2)", "77.A.20(a)(2)(i)"),
        *("77.A.20(a)(2)(ii)", "77.A.20(b)", "77.A.20(ba)", "77.A.20(c)", "AMC1 77.A.20", "AMC1 77.A.20, point (a)"),
        *("GM1 77.A.20(b);(c)", "77.A.20A"),
    ]


def test_a_wrapped_title_is_whole_and_the_amending_act_is_not_part_of_any_rule(read):
    document = read(RULES)
    assert section(document, "77.A.20").title.endswith("before the first crossing of the day")
    assert body(document, "77.A.20") == ""
    assert body(document, "77.A.20(b)") == "The operator shall train the inspector."
    assert "with point (b) of point 77.A.10." in body(document, "77.A.20(a)")


def test_text_after_a_list_is_an_unlabelled_child(read):
    document = read(RULES)
    (after,) = (found for found in document.sections if found.kind is SectionKind.TEXT)
    assert document.text[after.start : after.end] == "All such records shall be signed.\n"
    assert body(document, "77.A.20(a)(2)(ii)") == "rust."


def test_guidance_has_its_weight_and_its_rules(read):
    document = read(RULES)
    assert section(document, "77.A.20A").weight is Weight.RULE
    assert section(document, "AMC1 77.A.20, point (a)").weight is Weight.ACCEPTABLE_MEANS
    assert section(document, "GM1 77.A.20(b);(c)").weight is Weight.GUIDANCE
    assert section(document, "GM1 77.A.20(b);(c)").attached_to == ("77.A.20(b)", "77.A.20(c)")


def test_i_is_a_letter_after_h_and_otherwise_a_numeral(read):
    letters = "".join(f"({letter}) Rule {letter} applies.\n" for letter in "abcdefg")
    document = read(f"Article 1\nDuties\n{letters}(h) Keep:\n(i) logs;\n(ii) maps.\n(i) Report.\n(j) Pay.\n")
    assert labels(document)[-5:] == [f"Article 1{end}" for end in ("(h)", "(h)(i)", "(h)(ii)", "(i)", "(j)")]


def test_an_eu_act(read):
    document = read("""
        Whereas:
        (1) Ferries matter.
        (2) They should be safe, as is said in
        Article 91 TFEU.
        CHAPTER I
        General provisions
        Section 1
        Scope
        Article 1
        Subject matter
        1. This Regulation applies to:
        (a) ferries;
        (b) landings.
        1a. It also applies to rafts.
        2. Member States shall inspect them.
        CHAPTER II
        Final provisions
        Section 1
        Amendments
        Article 2
        Amendment of another act
        Article 9 is replaced by the following:
        ‘Article 9
        Fees
        1. Fees shall be fair.
        2. They shall be published.’
        Article 3
        This Regulation shall enter into force on the day after its publication.
        ANNEX I
        Checks
        1. The cable shall be checked.
        1.1. Each strand shall be counted.
        2. The hull shall be checked.
    """)
    assert labels(document) == [
        *("Recital 1", "Recital 2", "Chapter I", "Chapter I, Section 1", "Article 1", "Article 1(1)"),
        *("Article 1(1)(a)", "Article 1(1)(b)", "Article 1(1a)", "Article 1(2)", "Chapter II", "Chapter II, Section 1"),
        *("Article 2", "Article 3", "Annex I", "Annex I, point 1", "Annex I, point 1.1", "Annex I, point 2"),
    ]
    assert section(document, "Recital 1").weight is Weight.GUIDANCE
    assert section(document, "Article 1").title == "Subject matter"
    assert section(document, "Article 3").title == ""
    assert parent_label(document, "Annex I") is None


def test_the_us_code_of_federal_regulations(read):
    document = read("""
        PART 900—CABLE FERRIES
        Subpart A—General
        Sec.
        900.1 Purpose.
        900.3 Safeguards.
        900.10 [Reserved]
        Authority: 99 U.S.C. 1.
        Subpart A—General
        § 900.1 Purpose.
        This part governs ferries.
        § 900.3 Safeguards.
        (a) An operator must, in accordance with § 900.1:
        (1)(i) Standard: Inspection process. Inspect the cable.
        (ii) Implementation specifications:
        (A) Risk analysis (Required). Assess:
        (1) Wind; and
        (2) Ice.
        (B) Sanctions (Required). Apply them.
        (2) Standard: Responsibility. Name an official.
        (b) Contracts—(1) General. Put them in writing.
        (2) Exception. Oral orders count in a storm.
        (c) Records. (1) Keep them.
        (2) Show them.
        [99 FR 1234, Feb. 20, 2031]
        § 900.10 [Reserved]
    """)
    items = ("(a)", "(a)(1)", "(a)(1)(i)", "(a)(1)(ii)", "(a)(1)(ii)(A)", "(a)(1)(ii)(A)(1)", "(a)(1)(ii)(A)(2)")
    items += ("(a)(1)(ii)(B)", "(a)(2)", "(b)", "(b)(1)", "(b)(2)", "(c)", "(c)(1)", "(c)(2)")
    assert labels(document) == ["Part 900", "Subpart A", "900.1", "900.3", *(f"900.3{i}" for i in items), "900.10"]
    assert body(document, "900.3(c)(2)") == "Show them."
    assert ("900.3", "Safeguards.") in contents_entries(document)


def test_a_finnish_statute_whose_chapters_each_count_from_one(read):
    document = read("""
        1 luku
        Yleiset säännökset
        1 §
        Soveltamisala
        Tätä lakia sovelletaan losseihin, joilla kuljetetaan:
        1) matkustajia;
        2) tavaraa.
        1 a § (3.4.2031/12)
        Määritelmät
        Lossilla tarkoitetaan köyden varassa kulkevaa alusta, josta säädetään jäljempänä
        2 §:ssä tarkemmin.
        2 luku
        Valvonta
        1 §
        Tarkastus
        Lossi on tarkastettava vuosittain.
        2 §
        Voimaantulo
        Tämä laki tulee voimaan heti.
    """)
    assert labels(document) == [
        *("1 luku", "1 luku 1 §", "1 luku 1 §(1)", "1 luku 1 §(2)", "1 luku 1 a §"),
        *("2 luku", "2 luku 1 §", "2 luku 2 §"),
    ]
    assert section(document, "1 luku 1 a §").title == "Määritelmät"
    assert document.language == "fi"


def test_sections_of_a_statute_are_provisions(read):
    document = read(
        "Chapter 1\nGeneral\nSection 1\nScope\nIt covers:\n1) ferries;\n2) rafts.\nSection 2\nFees\nPay up.\n"
    )
    assert labels(document) == ["Chapter 1", "Section 1", "Section 1(1)", "Section 1(2)", "Section 2"]
    assert section(document, "Section 2").kind is SectionKind.HEADING


def test_a_rulebook_that_writes_out_whole_paths(read):
    document = read(
        "1.\tFERRIES\n1.1\tDuties\n1.1.1.(1)\tAn operator must:\n(a)\tinspect; and\n(b)\treport.\n"
        "1.1.1.(2)\tIt must keep records.\n1.1.1.Guidance\n1.1.1.Guidance.1.\tPaper will do.\n1.1.2\tIt must pay.\n"
    )
    assert labels(document) == [
        *("1", "1.1", "1.1.1", "1.1.1(1)", "1.1.1(1)(a)", "1.1.1(1)(b)", "1.1.1(2)"),
        *("1.1.1.Guidance", "1.1.1.Guidance.1", "1.1.2"),
    ]
    assert section(document, "1.1.1.Guidance.1").attached_to == ("1.1.1",)
    assert section(document, "1.1.2").weight is Weight.RULE


def test_a_heading_called_guidance_ends_at_the_next_rule(read):
    document = read(
        "1.1 A firm must report.\nGuidance\n1. A letter will do.\n2. So will a call.\n1.2 A firm must pay.\n"
    )
    assert labels(document) == ["1.1", "1.1 Guidance, point (1)", "1.1 Guidance, point (2)", "1.2"]
    assert [found.weight for found in document.sections] == [Weight.RULE, *[Weight.GUIDANCE] * 3, Weight.RULE]


def test_a_judgment_keeps_its_paragraph_numbers_apart_from_the_law_it_quotes(read):
    document = read("""
        1 This request concerns the interpretation of Article 5 of the Ferry Regulation, as amended last year.

        Legal context

        2 Article 5 of that regulation provides:

        ‘1. Operators shall inspect.

        2. They shall report.

        3. They shall pay.’

        3 The applicant runs a ferry and refused to report on it to the authority of its Member State.
    """)
    assert labels(document) == ["1", "2", "3"]
    assert body(document, "2").endswith("They shall pay.’")
    assert document.sections[section(document, "3").parent].title == "Legal context"


def test_the_paragraphs_of_a_finnish_section_are_numbered_by_their_order(read):
    document = read("1 §\nMaksut\nMaksu peritään:\n1) autosta;\n2) pyörästä.\nLapsilta ei peritä maksua.\n")
    assert labels(document) == ["1 §", "1 §(1)", "1 §(1)(1)", "1 §(1)(2)", "1 §(2)"]
    assert body(document, "1 §(2)") == "Lapsilta ei peritä maksua."


def test_the_signs_of_a_consolidated_act_belong_to_no_rule(read):
    document = read("Article 1\nScope\n▼M1\n1. Ferries count.\n▼B\n2. So do rafts.\nArticle 2\nFees\nPay them.\n")
    assert labels(document) == ["Article 1", "Article 1(1)", "Article 1(2)", "Article 2"]
    assert body(document, "Article 1(1)") == "Ferries count."


def test_a_wrapped_citation_of_two_levels_is_no_item(read):
    document = read("""
        Article 1
        Parts
        (a) The repair of any part of the ferry other than the parts that are named in points (b)(2) to
        (b)(6) of Article 7 shall be done by a yard.
        (b) The crew may repair ropes.
    """)
    assert body(document, "Article 1(b)") == "The crew may repair ropes."


def test_older_guidance_writes_the_last_point_without_brackets(read):
    document = read(RULES.replace("GM1 77.A.20(b);(c)", "GM 77.A.20(a)1 and (b)"))
    assert section(document, "GM 77.A.20(a)(1) and (b)").attached_to == ("77.A.20(a)(1)", "77.A.20(b)")


def test_an_appendix_to_guidance_is_attached_to_that_guidances_rule(read):
    document = read(RULES + "    Appendix II to AMC1 77.A.20 — Form\n    ED Decision 2031/004/R\n    Sign here.\n")
    appendix = section(document, "Appendix II to AMC1 77.A.20")
    assert (appendix.weight, appendix.attached_to) == (Weight.ACCEPTABLE_MEANS, ("77.A.20",))
