import pytest

from rag import entities, removal
from rag.search import Filters, Query, QueryService
from tests.rag.search.library import RULES, ask, places
from tests.scripted_model import failure

ANSWER = 'Records are kept for three years [1: "keep maintenance records for three years"].'


def test_a_response_is_kept_whole_and_gets_a_new_id(project, rules, model_server):
    model_server.reply(ANSWER)
    first, second = (ask(project, "How long are records kept?", use_agentic_rag=True) for _ in range(2))
    assert (first.pop("cached"), second.pop("cached"), first["answer_status"]) == (False, True, "generated")
    assert first.pop("query_id") != second.pop("query_id")
    assert first == second
    streamed = dict(QueryService(project).stream(Query("How long are records kept?")))
    assert streamed["results"]["synthesized_answer"] is None
    assert streamed["text"]["text"] == streamed["done"]["synthesized_answer"] == first["synthesized_answer"]
    assert len(model_server.requests) == 1


def test_any_other_option_setting_or_content_misses(project, other_project, rules, ingest, settings):
    changes = [
        lambda: setattr(settings, "RAG_DEFAULT_TOP_K", 4),
        lambda: setattr(settings, "RAG_AGENTIC_TEMPERATURE", 0.9),
        lambda: setattr(settings, "RAG_RERANKING_MODEL", "llm"),
        lambda: setattr(project, "allow_hosted_models", False),
        lambda: entities.update_entity(rules, name="renamed"),
        lambda: entities.update_entity(rules, kind="guidance"),
        lambda: ingest("renamed", RULES.replace("three", "four")),
    ]
    ask(project, "records")
    for change in changes:
        assert ask(project, "records")["cached"]
        change()
        assert not ask(project, "records")["cached"]
    assert not ask(project, "records", filters=Filters(sections=("1",)))["cached"]
    assert ask(other_project, "records")["results"] == []
    settings.RAG_CACHE_ENABLED = False
    assert not ask(project, "records")["cached"]


@pytest.mark.parametrize("remove", [removal.delete, removal.archive])
def test_s5_a_removed_document_leaves_cached_results(project, rules, manual, remove):
    assert ("rules", "1.2") in places(ask(project, "records"))
    remove(rules)
    assert {entity for entity, _ in places(ask(project, "records"))} == {"manual"}


def test_a_degraded_response_is_not_kept(project, rules, model_server):
    model_server.reply(failure(400, "No."), ANSWER)
    statuses = [ask(project, "How long are records kept?", use_agentic_rag=True)["answer_status"] for _ in range(2)]
    assert statuses == ["failed", "generated"]


def test_search_goes_on_without_redis(project, rules, settings, tmp_path):
    settings.CACHES = {"default": settings.CACHES["default"] | {"LOCATION": f"unix://{tmp_path}/none"}}
    assert [places(ask(project, "torque"))[0] for _ in range(2)] == [("rules", "1.1")] * 2
