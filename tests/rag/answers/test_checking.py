import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rag.answers import Source
from rag.answers.checking import checked_answer
from rag.answers.claims import read_claims

KEEP = '"shall keep maintenance records for three years"'


@pytest.mark.parametrize(
    ("reply", "quote"),
    [
        (f"Records must be kept for 3 years [1: {KEEP}].", KEEP[1:-1]),
        (f"Under section 2.14 of the manual, records are kept for three years. [Source 1: {KEEP}]", KEEP[1:-1]),
        (
            "The operator may hold copies [1: “Copies may be\nheld by the operator.”].",
            "Copies may be held by the operator.",
        ),
        ("The operator may hold copies [1: held by the operator].", "held by the operator"),
        (f'The organisation {KEEP[:-1]}." [1]', KEEP[1:-1]),
        ("The operator may hold copies of them [1].", "Copies may be held by the operator."),
        (f"Organisaation on säilytettävä huoltotallenteet kolme vuotta [1: {KEEP}].", KEEP[1:-1]),
        ("Tools are tagged. [2]", "Tools are tagged."),
        ('Staff must not borrow tools from another hangar [2: "borrow tools"].', "borrow tools"),
        ('Tallenteet säilytetään 3 vuotta [3: "säilytetään 3 vuotta"].', "säilytetään 3 vuotta"),
        ('The records are kept for three years [3: "säilytetään 3 vuotta"].', "säilytetään 3 vuotta"),
        (f"The rule is:\n1. **Records** are kept for three years [7][1: {KEEP}]", KEEP[1:-1]),
    ],
)
def test_a_supported_sentence_keeps_its_citation(sources, reply, quote):
    answer = checked_answer(reply, sources)
    (citation,) = answer.citations
    assert citation.quote == quote
    assert answer.text.count("[") == answer.text.count(f"[{citation.number}]") == 1
    assert answer.warnings == []


@pytest.mark.parametrize(
    "reply",
    [
        "Records are kept for three years.",
        f"Records are kept for three years [7: {KEEP}].",
        f"Records are kept for three years [0: {KEEP}].",
        f"Records are kept for three years [2: {KEEP}].",
        'Records are not kept [1: "shall not keep maintenance records"].',
        'The organisation "shall not keep maintenance records" [1].',
        f'Records are kept "in a locked safe" for three years [1: {KEEP}].',
        f"The organisation shall not keep maintenance records [1: {KEEP}].",
        f"Records are kept for five years [1: {KEEP}].",
        f"Records are kept for thirty-one years [1: {KEEP}].",
        f"The organisation may keep maintenance records for three years [1: {KEEP}].",
        'Copies must be held by the operator [1: "held by the operator"].',
        'Staff are allowed to borrow tools from another hangar [2: "borrow tools from another hangar"].',
        'Pilots wear blue uniforms [1: "the"].',
        "Records are kept in a fireproof safe [1].",
        f"Maintenance records are kept for three years in a fireproof safe [1: {KEEP}].",
        'Tallenteet säilytetään 5 vuotta [3: "säilytetään 3 vuotta"].',
        "Huoltotallenteita ei säilytetä lainkaan [3].",
        'Työkaluja ei kalibroida vuosittain [3: "kalibroidaan vuosittain"].',
    ],
)
def test_a_sentence_without_a_good_citation_is_marked(sources, reply):
    answer = checked_answer(reply, sources)
    assert answer.citations == []
    assert answer.text.endswith(" [unsupported].") and answer.text.count("[") == 1
    assert "1 of the answer's 1 sentences" in answer.warnings[0]


def test_each_sentence_stands_on_its_own_citations(sources):
    answer = checked_answer(
        f'Records are kept for three years and tools are tagged [1: {KEEP}; 2: "Tools are tagged"]. '
        "See Smith [2019] EWCA 15.\n\n[2] Tools are tagged.",
        sources,
    )
    assert answer.text == (
        "Records are kept for three years and tools are tagged [1][2]. See Smith [2019] EWCA 15 [unsupported]."
        "\n\n Tools are tagged [2]."
    )
    first = answer.citations[0]
    assert (first.id, first.entity, first.section, first.page) == (11, "Manual", "2.14", 61)
    assert sources[0].text[first.start_char - 1000 : first.end_char - 1000] == first.quote


def test_a_prohibition_worded_with_may_is_binding():
    source = Source(1, "No person may sign a release without an authorisation.")
    reply = 'A person must not sign a release without an authorisation [1: "No person may sign a release"].'
    assert checked_answer(reply, [source]).warnings == []


def test_a_sentence_may_name_the_section_that_it_cites():
    source = Source(1, "The organisation shall retain the records for 3 years.", "Part-145", "145.A.55(a)(3)")
    reply = 'Under Part-145 145.A.55(a)(3), records must be retained for three years [1: "for 3 years"].'
    assert checked_answer(reply, [source]).warnings == []


def test_a_quote_may_hold_brackets_quotation_marks_and_full_stops():
    text = 'Point 4 is [Reserved]. The "owner" signs. Nobody else does.'
    answer = checked_answer('The owner signs [1: "[Reserved]. The "owner" signs."].', [Source(1, text)])
    assert answer.text == "The owner signs [1]."
    answer = checked_answer('It says: "signs. Nobody else does." [1]', [Source(1, text)])
    assert [citation.quote for citation in answer.citations] == ["signs. Nobody else does."]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["Aa", " ", ". ", "\n", ":", '"', "[1]", "[2", "]", '[3: "b"]'])).map("".join))
def test_reading_a_reply_loses_no_word(reply):
    claims = read_claims(reply)
    kept = "".join(claim.text + "".join(quote or "" for _, quote in claim.citations) for claim in claims)
    assert kept.count("Aa") == reply.count("Aa") or not claims
