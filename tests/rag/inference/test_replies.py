"""What models really send, and what the client makes of it."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel

from rag.inference.errors import BadReply, ModelError, PromptTooLong, ReplyCutOff
from rag.inference.remote.reasoning import ReasoningFilter
from rag.inference.remote.structured import parse, response_format
from tests.scripted_model import Reply


class Verdict(BaseModel):
    result: str
    quotes: list[str] = []


class Names(BaseModel):
    names: list[str] = []


GOOD = '{"result": "partial", "quotes": ["a {b}"]}'


@pytest.fixture
def judge(model):
    return lambda text="Judge.": model.structured([{"role": "user", "content": text}], Verdict, purpose="test")


@pytest.mark.parametrize(
    "reply",
    [
        GOOD,
        f'<think>Perhaps {{"result": "addressed"}}, or {{not.</think>{GOOD}',
        f'Perhaps {{"result": "addressed"}}.</think>\n{GOOD}',
        f"```json\n{GOOD}\n```",
        f"As [1] shows:\n```\n{GOOD}\n```\nThat is all {{really}}.",
        '{"result": "partial", "quotes": "[\\"a {b}\\"]"}',
        '{"result": "partial", "quotes": "[\'a {b}\']"}',
        '{"result": "par\\u0000tial\\ud800", "quotes": ["a \x00{b}"]}',
    ],
)
def test_json_is_found_in_one_call(judge, model_server, reply):
    model_server.reply(reply)
    assert judge() == Verdict(result="partial", quotes=["a {b}"])
    assert len(model_server.requests) == 1


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (f"<think>It is surely {GOOD}", "no JSON object"),
        ("I cannot say.", "no JSON object"),
        ('{"outer": {"result": "addressed"}, "broken', "no JSON object"),
        (json.dumps(Verdict.model_json_schema()), "repeats the schema"),
        ('{"verdict": "partial"}', "none of the fields result, quotes"),
        ('{"result": 5}', "result: Input should be a valid string"),
        (f'The manual says {{"result": "addressed"}}. Mine: {GOOD}', "several different"),
    ],
)
def test_an_unusable_reply_is_asked_for_again_once(judge, model_server, reply, cause):
    model_server.reply(reply, GOOD, reply, reply)
    assert judge().result == "partial"
    assert cause in model_server.requests[1].text
    with pytest.raises(BadReply, match=cause):
        judge()
    assert len(model_server.requests) == 4


def test_a_schema_of_optional_fields_is_not_satisfied_by_any_object():
    assert parse('["Ada"]', Names, str) == Names(names=["Ada"])
    assert parse('{"names": ["</think>"]}', Names, str) == Names(names=["</think>"])
    for reply in ('{"entities": ["Ada"]}', json.dumps(Names.model_json_schema())):
        with pytest.raises(BadReply):
            parse(reply, Names, str)


def test_the_schema_is_strict_where_it_can_be(judge, model_server):
    class Open(BaseModel):
        counts: dict[str, int]

    model_server.reply(GOOD)
    judge()
    sent = model_server.requests[0].body["response_format"]["json_schema"]
    assert sent["strict"] and sent["schema"]["required"] == ["result", "quotes"]
    assert sent["schema"]["additionalProperties"] is False
    assert '"quotes"' in model_server.requests[0].text
    assert not response_format(Open)["json_schema"]["strict"]


def test_a_reply_cut_off_at_its_limit_is_never_accepted(ask, judge, stream, model_server):
    model_server.respond(Reply(GOOD, finish_reason="length"))
    for call in (judge, ask, stream):
        with pytest.raises(ReplyCutOff):
            call()
    assert [request.body["max_tokens"] for request in model_server.requests] == [2000, 4000, 1000, 1000]


@pytest.mark.parametrize(("words", "reported"), [(8000, 2048), (2000, 2048)])
def test_no_reply_is_accepted_when_the_server_cut_the_prompt(judge, stream, model_server, words, reported):
    model_server.respond(Reply(GOOD, prompt_tokens=reported))
    for call in (judge, stream):
        with pytest.raises(PromptTooLong, match=r"read only 2,048.*OLLAMA_CONTEXT_LENGTH"):
            call("word, " * words)


@pytest.mark.parametrize("reported", [0, 10, 2600])
def test_a_server_that_counts_differently_or_not_at_all_is_believed(ask, model_server, reported):
    model_server.reply(Reply("Yes.", prompt_tokens=reported))
    assert ask("word, " * 2000) == "Yes."


def test_prose_is_cleaned(ask, model_server):
    model_server.reply("<think>Never ends", "<think>Hm.</think>\n Three\x00 years.")
    assert ask("Nul\x00 and \ud800 in the question") == "Three years."
    assert model_server.requests[0].text == "Nul and  in the question"


def test_reasoning_split_across_events_is_not_streamed(stream, model_server):
    model_server.reply(Reply(pieces=["<th", "ink>{secret} </thi", "nk", ">2 <", " 3 ye", "ars <"]))
    pieces, final = stream()
    assert "".join(pieces) == final == "2 < 3 years <"
    assert len(pieces) > 1


def test_reasoning_with_no_opening_tag_is_left_out_of_the_final_text(stream, model_server):
    model_server.reply("Let me see.</think>Three years.")
    assert stream()[1] == "Three years."


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply("Three ye", finish_reason=None), "broke off"),
        (Reply(pieces=["Three", {"error": {"code": 502, "message": "Upstream died"}}]), "Upstream died"),
        (Reply("No", finish_reason="content_filter"), "declined"),
        (Reply(body="<html>Welcome</html>"), "OpenAI-compatible"),
        (Reply(body={"choices": "none"}), "not a chat completion"),
    ],
)
def test_a_stream_that_goes_wrong_says_how(stream, model_server, reply, cause):
    model_server.reply(reply)
    with pytest.raises(ModelError, match=cause):
        stream()
    assert len(model_server.requests) == 1


def test_a_server_that_does_not_stream_is_still_read(stream, model_server):
    model_server.reply(Reply(body={"choices": [{"message": {"content": [{"type": "text", "text": "Yes."}]}}]}))
    assert stream() == (["Yes."], "Yes.")


FRAGMENTS = st.lists(st.sampled_from(["<think>", "</think>", "<", "</th", "a ", "{", "}", "[", '"result"', ":", '"x"']))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(FRAGMENTS.map("".join), st.integers(1, 9))
def test_the_filter_does_not_depend_on_where_events_divide(text, size):
    whole, divided = ReasoningFilter(), ReasoningFilter()
    pieces = [divided.feed(text[start : start + size]) for start in range(0, len(text), size)]
    assert "".join(pieces) + divided.finish() == whole.feed(text) + whole.finish()


@settings(max_examples=150, derandomize=True, deadline=None)
@given(FRAGMENTS.map("".join) | st.text())
def test_any_reply_is_parsed_or_refused(text):
    try:
        assert parse(text, Verdict, str).result in text
    except BadReply as error:
        assert "could not be used" in str(error)
