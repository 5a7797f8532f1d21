import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel

from rag.inference.remote.masking import Mask, excerpt
from tests.scripted_model import Reply

# Made up, and joined from parts so that secret scanners leave this file alone.
KEY = "sk-" + "proj-a1B2c3D4e5F6g7H8i9J0"
PRIVATE_KEY = "-----BEGIN " + "PRIVATE KEY-----\nMIIEvQ+/=\nAB12\n-----END PRIVATE KEY-----"

MASKED = [
    ("Write to {}.", "quality.manager+moe@hangar.example.fi", "EMAIL"),
    ("({})", "äijä@esimerkki.example", "EMAIL"),
    ("Use {} here", KEY, "SECRET"),
    ("Use {} here", "fck_" + "x7Yq-3LmZ0a9Bc8De7Fg6", "SECRET"),
    ("Use {} here", "AKIA" + "ABCDEFGH12345678", "SECRET"),
    ("Key:\n{}\nEnd", PRIVATE_KEY, "SECRET"),
    ("Authorization: Bearer {}", "abcdef0123456789abcdef", "SECRET"),
    ("A token {}.", "eyJhbGciOiJI.eyJzdWIiOiIx.c2lnbmF0dXJl", "SECRET"),
    ("Password: {}, then log in", "Tr0ub4dor&3", "SECRET"),
    ('"api_key": "{}"', "9f8e7d6c5b4a", "SECRET"),
    ("postgres://app:{}@localhost/db", "hunter", "SECRET"),
    ("Ring {} today", "+358 40 123 4567", "PHONE"),
    ("Ring {}.", "+44 (0)20 7946 0958", "PHONE"),
    ("Ring {}.", "+1-202-555-0143", "PHONE"),
    ("Ring {}.", "(202) 555-0143", "PHONE"),
    ("Ring {}.", "202-555-0143", "PHONE"),
    ("Soita {}.", "040 123 4567", "PHONE"),
    ("Tel. {}", "67 830 936", "PHONE"),
    ("Puh: {}", "0401234567", "PHONE"),
    ("Card {}.", "4111 1111 1111 1111", "CARD"),
    ("Card {} 12/27", "5500-0000-0000-0004", "CARD"),
    ("Card {}", "378282246310005", "CARD"),
    ("Pay {} EUR", "FI21 1234 5600 0007 85", "ACCOUNT"),
    ("Pay {} ONLY", "BE68 5390 0754 7034", "ACCOUNT"),
    ("Staff {}", "078-05-1120", "ID"),
    ("Hetu {}.", "131052-308T", "ID"),
    ("NI {}", "QQ 12 34 56 C", "ID"),
    ("Holder {}", "784-1980-1234567-1", "ID"),
    ("Passport no. {}", "XP8271602", "ID"),
]

UNTOUCHED = [
    "See 145.A.30(e), AMC1 145.A.30(e), M.A.801 and 21.A.307.",
    "Regulation (EU) 2018/1139, (EU) No 1321/2014, Directive 95/46/EC and ED Decision 2022/011/R",
    "164.308(a)(1)(ii)(A); §§ 142.13, 142.45, and 142.53; 14 CFR 43.9; 1910.1200.100",
    "Rules 3.8.2 to 3.8.9, 12.10.11.14, kohtien 2.3.2-3, 2.13.1-4, 100.200.3000",
    "Case C-311/18, ECLI:EU:C:2020:559, [2019] EWCA Civ 1599, CELEX 32016R0679",
    "FI.145.9999, ISO 9001:2015, AC 145-9, AD 2020-24-02, ATA 05-10-00, SB 737-32-1234",
    "On 1.8.2021, 2021-08-01, 01-08-2021 and 10.03.10 at 08.30; call 01.08.2021",
    "EUR 10 000 000, 1,000,000.50, 1 050 000 000, +25 °C, +/- 0.005 mm, 2019 2020 2021 2022",
    "Password: changed quarterly. The token is 145.A.30(e). Secret: Section 4.2. The secret is well-kept.",
    "Phone 2.13.1, Tel. 145.A.30, identity 164.312(d), risk-based-approach-to-supervision",
]


@pytest.mark.parametrize(("frame", "value", "kind"), MASKED)
def test_identifiers_are_masked_and_restored(frame, value, kind):
    mask = Mask([])
    hidden = mask.hide(frame.format(value))
    assert hidden == frame.format(f"<{kind}_1>")
    assert mask.restore(hidden) == frame.format(value)


@pytest.mark.parametrize("text", UNTOUCHED)
def test_citations_and_figures_are_never_masked(text):
    assert Mask([]).hide(text) == text


def test_a_citation_next_to_an_identifier_stays_whole():
    text = "Tel. +358 40 123 4567 145.A.30 and +358401234567 2.13.1"
    assert Mask([]).hide(text) == "Tel. <PHONE_1> 145.A.30 and <PHONE_2> 2.13.1"


PARTS = [value for _, value, _ in MASKED] + UNTOUCHED + ["<EMAIL_1>", "PHONE_1", "<", ">", " ", "\n", "ID"]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=8).map("".join), st.integers(1, 12))
def test_restoring_undoes_hiding_however_the_reply_is_divided(text, size):
    mask = Mask([text])
    hidden, shown, held = mask.hide(text), "", ""
    for start in range(0, len(hidden), size):
        piece, held = mask.restore_finished(held + hidden[start : start + size])
        shown += piece
    assert shown + mask.restore(held) == mask.restore(hidden) == text


def test_nothing_secret_is_sent_or_stored_and_replies_are_whole(ask, stream, model, model_server, project):
    class Quote(BaseModel):
        quote: str

    text = f"Under 145.A.30 tell ada@example.org, or ada@example.org again: {PRIVATE_KEY}"
    model_server.reply("Tell EMAIL_1.", Reply(pieces=["Tell <EM", "AIL_", "1>."]), {"quote": "again: <SECRET_1>"})
    assert ask(text, reuse=True) == ask(text, reuse=True) == "".join(stream(text)[0]) == "Tell ada@example.org."
    quote = model.structured([{"role": "user", "content": text}], Quote, purpose="test").quote
    assert quote == f"again: {PRIVATE_KEY}"
    for request in model_server.requests:
        assert request.text.startswith("Under 145.A.30 tell <EMAIL_1>, or <EMAIL_1> again: <SECRET_1>")
    assert project.model_replies.get().text == "Tell EMAIL_1."


def test_an_excerpt_does_not_halve_an_identifier():
    text = "Ring +358 40 123 4567 or write to ada@example.org today"
    assert excerpt(text, 14, 38) == "+358 40 123 4567 or write to ada@example.org"
