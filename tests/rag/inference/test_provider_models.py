"""Embedding and re-ranking by a provider."""

import numpy as np
import pytest

from rag.inference.embedding import get_embedder
from rag.inference.errors import BadReply, ModelError, ModelRefused
from rag.inference.reranking import get_reranker
from tests.scripted_model import Reply, failure


@pytest.fixture
def embedder(model_server, project):
    return get_embedder("provider:scripted-embedding", project)


def test_embeddings_are_masked_unit_rows_and_recorded(embedder, model_server, project):
    model_server.embedding_dimensions = 3072
    vectors = embedder.embed_passages(["Tools are calibrated by ada@example.org", "", "Staff are trained"])
    assert (vectors.shape, vectors.dtype, embedder.dimensions) == ((3, 3072), np.float32, 3072)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert model_server.requests[0].body["input"][0] == "Tools are calibrated by <EMAIL_1>"
    assert (vectors @ embedder.embed_query("calibrated tools")).argmax() == 0
    assert {record.purpose for record in project.token_usage.all()} == {"embedding"}


def test_a_refused_batch_shrinks_and_stays_small(embedder, model_server):
    texts = [f"text {number}" for number in range(20)]
    expected = embedder.embed_passages(texts)
    model_server.embedding_responder = lambda request: len(request.body["input"]) > 6 and failure(400, "Batch size")
    assert np.array_equal(embedder.embed_passages(texts), expected)
    model_server.requests.clear()
    embedder.embed_passages(texts)
    assert [len(request.body["input"]) for request in model_server.requests] == [5] * 4


def test_no_word_of_a_long_text_is_lost(embedder, model_server):
    accepted = []

    def refuse_long(request):
        if any(len(text) > 500 for text in request.body["input"]):
            return failure(400, "The input is too long")
        return accepted.extend(request.body["input"])

    model_server.embedding_responder = refuse_long
    words = [f"w{number}" for number in range(600)]
    assert embedder.embed_passages([" ".join(words)]).shape == (1, 64)
    assert " ".join(accepted).split() == words


@pytest.mark.parametrize("data", [[], [{"embedding": [0, 0]}], [{"embedding": "AAAA"}], [{"embedding": [1e999]}], None])
def test_unusable_vectors_are_refused(embedder, model_server, data):
    model_server.embedding_responder = lambda request: Reply(body={"data": data})
    with pytest.raises(BadReply, match="usable vector"):
        embedder.embed_query("Well?")


def test_a_change_of_size_behind_the_same_name_is_noticed(embedder, model_server):
    assert embedder.dimensions == 64
    model_server.embedding_dimensions = 32
    with pytest.raises(BadReply, match="32 dimensions, after 64"):
        embedder.embed_query("Well?")


def test_a_project_that_forbids_hosted_models_sends_nothing(embedder, model_server, project):
    project.allow_hosted_models = False
    project.save()
    for call in (lambda: embedder.embed_query("Well?"), lambda: get_reranker("llm", project)):
        with pytest.raises(ModelRefused, match="forbids hosted models"):
            call()
    assert not model_server.requests


def test_a_provider_without_embeddings_needs_another_address(model_server, settings, project):
    settings.LLM_PROVIDER = "anthropic"
    with pytest.raises(ModelRefused, match="RAG_EMBEDDING_BASE_URL"):
        get_embedder("text-embedding-3-small", project)
    settings.RAG_EMBEDDING_BASE_URL, settings.RAG_EMBEDDING_API_KEY = model_server.url, "other-key"
    get_embedder("text-embedding-3-small", project).embed_query("Well?")
    assert model_server.requests[0].headers["authorization"] == "Bearer other-key"


def test_the_language_model_reranks_in_groups(model_server, project):
    def grade(request):
        count = request.text.count("<passage ")
        return {"grades": [{"passage": number, "grade": number % 10} for number in range(count, 0, -1)]}

    model_server.respond(grade)
    scores = get_reranker("llm:small", project).score("Well?", ["A passage."] * 22)
    assert scores == [number % 10 / 10 for number in [*range(1, 21), 1, 2]]
    assert [request.body["model"] for request in model_server.requests] == ["small"] * 2


def test_grades_that_miss_a_passage_are_refused(model_server, project):
    model_server.respond({"grades": [{"passage": 1, "grade": 9}, {"passage": 7, "grade": 2}]})
    with pytest.raises(ModelError, match="each of the 2 passages"):
        get_reranker("llm", project).score("Well?", ["One.", "Two."])
