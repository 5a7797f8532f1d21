"""The stages in which the language model chooses boundaries and writes context."""

import pytest

from rag.documents import read_document, split_document
from rag.inference import estimate_tokens
from rag.inference.errors import ModelError
from rag.inference.llm import get_language_model
from rag.pipeline.model_boundaries import boundary_chooser, estimate_boundaries
from rag.pipeline.model_context import estimate_contexts, write_contexts
from tests.scripted_model import Reply, failure

STORY = " ".join(f"The caravan reached well number {number} at dusk." for number in range(1, 13))


@pytest.fixture
def model(model_server, project):
    return get_language_model(project)


@pytest.fixture
def read(tmp_path):
    def read_markdown(text):
        (tmp_path / "text.md").write_text(text)
        return read_document(tmp_path / "text.md")

    return read_markdown


def chunks(document, chooser=None):
    return [document.text[span.start : span.end] for span in split_document(document, estimate_tokens, 80, chooser)]


def manual(chapters, sentences=1):
    body = "Staff shall follow the procedure of chapter {0}. "
    return "".join(f"# {n} Topic {n}\n\n{body.format(n) * sentences}\n\n" for n in range(1, chapters + 1))


def test_the_model_chooses_boundaries_once_and_chunks_stay_slices(model, model_server, read):
    document = read(STORY)
    model_server.reply({"starts": [1, 3, 10]})
    chosen = chunks(document, boundary_chooser(model))
    assert [chunk.count("caravan") for chunk in chosen] == [2, 7, 3]
    assert "".join(chosen) == document.text
    assert chunks(document, boundary_chooser(model)) == chosen
    assert len(model_server.requests) == 1


@pytest.mark.parametrize("reply", [{"starts": [1, 40]}, {"starts": [5, 2]}, {"starts": []}, {"starts": ["The"]}, "No."])
def test_a_bad_reply_falls_back_to_sentences(model, model_server, read, reply):
    model_server.respond(reply)
    assert chunks(read(STORY), boundary_chooser(model)) == chunks(read(STORY))


def test_a_wrong_key_is_not_hidden_by_the_fallback(model, model_server, read):
    model_server.respond(failure(401))
    with pytest.raises(ModelError, match="LLM_API_KEY"):
        chunks(read(STORY), boundary_chooser(model))


def test_a_long_text_goes_in_several_calls_as_estimated(model, model_server, read, project):
    document = read(" ".join(f"The caravan reached well number {number} at dusk." for number in range(600)))
    calls, tokens = estimate_boundaries(model, document, estimate_tokens, 80)
    assert not model_server.requests
    model_server.respond({"starts": [1, 4]})
    assert "".join(chunks(document, boundary_chooser(model))) == document.text
    assert len(model_server.requests) == calls > 1
    assert tokens == pytest.approx(project.token_usage.total_tokens(), rel=0.1)


@pytest.mark.django_db(transaction=True)
def test_contexts_are_written_at_once_with_the_document_first(model, model_server, read):
    document = read(manual(6))
    spans = split_document(document, estimate_tokens, 80)

    def place(request):
        passage = request.text.split("<passage>")[1]
        return failure(400) if "Topic 4" in passage else Reply(f"On\n{passage.split('Topic ')[1][0]}.", delay=0.1)

    model_server.respond(place)
    contexts = dict(write_contexts(model, document, "Manual", spans))
    assert isinstance(contexts.pop(3), ModelError)
    assert contexts == {0: "On 1.", 1: "On 2.", 2: "On 3.", 4: "On 5.", 5: "On 6."}
    assert model_server.most_at_once > 1
    assert all(request.text.startswith(f"<document>\nManual\n\n{document.text}") for request in model_server.requests)

    model_server.respond("On 4.")
    assert dict(write_contexts(model, document, "Manual", spans)) == contexts | {3: "On 4."}
    assert len(model_server.requests) == 7


def test_a_long_document_is_stood_in_for_by_its_outline(model, model_server, read, project):
    document = read(manual(100, sentences=6))
    spans = split_document(document, estimate_tokens, 80)[50:52]
    model_server.respond("A long reply. " * 100)
    contexts = dict(write_contexts(model, document, "Manual", spans))
    prompt = model_server.requests[0].text
    assert prompt.startswith("<outline>") and "100 Topic 100" in prompt
    assert "chapter 50." in prompt and "chapter 90." not in prompt
    assert len(contexts[0]) <= 500 and contexts[0].endswith("reply.")
    sent = sum(project.token_usage.values_list("prompt_tokens", flat=True))
    assert estimate_contexts(model, document, "Manual", spans) == (2, pytest.approx(sent, rel=0.1))


def test_the_outline_is_used_when_the_server_takes_less_than_expected(model, model_server, read):
    document = read(manual(3))
    too_long = failure(400, "The request exceeds the available context size")
    model_server.respond(lambda request: too_long if request.text.startswith("<document>") else "Placed.")
    contexts = write_contexts(model, document, "Manual", split_document(document, estimate_tokens, 80))
    assert [context for _, context in contexts] == ["Placed."] * 3
    assert len(model_server.requests) == 4
