"""Retries, timeouts, the rate limit, and parameters that a model does not take."""

import socket
import subprocess
import sys
import threading
import time

import django_rq
import pytest
from pydantic import BaseModel

from rag.inference.errors import ModelError, ModelRefused, PromptTooLong
from rag.inference.llm import get_language_model
from rag.inference.remote.rate_limit import wait_for_turn
from tests.scripted_model import Reply, failure

QUESTION = [{"role": "user", "content": "Well?"}]


class Yes(BaseModel):
    yes: bool


def closed_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def test_429_waits_as_told_and_500_is_retried(ask, model_server):
    model_server.reply(failure(429, retry_after=0.4), failure(500), "Yes.")
    started = time.monotonic()
    assert ask() == "Yes."
    assert time.monotonic() - started >= 0.4 + 0.75
    assert model_server.requests[0].headers["authorization"] == f"Bearer {model_server.api_key}"


def test_retries_are_bounded_and_cost_nothing(ask, model_server, settings, project):
    settings.LLM_MAX_RETRIES = 2
    model_server.respond(failure(503, "Overloaded", retry_after=0.01))
    with pytest.raises(ModelError, match="503: Overloaded") as raised:
        ask()
    assert not raised.value.permanent
    assert len(model_server.requests) == 3
    assert not project.token_usage.exists()


def test_an_error_inside_a_200_is_retried(ask, stream, model_server):
    broken = {"error": {"code": 502, "message": "Provider returned error"}}
    model_server.reply(Reply(body=broken), "Yes.", Reply(pieces=[broken]), "Yes.")
    assert ask() == stream()[1] == "Yes."


@pytest.mark.parametrize(
    ("reply", "kind", "message"),
    [
        (failure(401, "Incorrect API key: scripted-key"), ModelRefused, "check LLM_API_KEY.*: <key>"),
        (failure(429, "Quota exceeded", code="insufficient_quota"), ModelRefused, "no credit"),
        (failure(402, "Payment required"), ModelRefused, "no credit"),
        (failure(403, "Flagged"), ModelError, "forbidden"),
        (failure(404, "No such model"), ModelRefused, "scripted-model was not found"),
        (failure(429, retry_after=3600), ModelError, "wait of 3600 seconds"),
        (failure(429, retry_after="Fri, 01 Jan 2100 00:00:00 GMT"), ModelError, "asks for a wait"),
        (failure(400, "Maximum context length is 8192; lower max_tokens"), PromptTooLong, "LLM_CONTEXT_TOKENS"),
        (failure(400, "Unknown role"), ModelError, "rejected.*Unknown role"),
    ],
)
def test_what_retrying_cannot_mend_stops_at_once(ask, model_server, reply, kind, message):
    model_server.respond(reply)
    with pytest.raises(kind, match=message):
        ask()
    assert len(model_server.requests) == 1


def test_a_hanging_or_trickling_model_times_out(ask, stream, model_server, settings):
    settings.LLM_TIMEOUT = 0.3
    model_server.reply(Reply(hang=True), Reply("Slowly. " * 100, delay=0.05))
    for call in (ask, stream):
        with pytest.raises(ModelError, match=r"timed out after 0.3 seconds \(LLM_TIMEOUT\)") as raised:
            call()
        assert not raised.value.permanent


def test_a_server_that_is_down_is_named(model_server, settings, project):
    settings.LLM_BASE_URL, settings.LLM_MAX_RETRIES = f"http://user:word@127.0.0.1:{closed_port()}/v1", 0
    with pytest.raises(ModelError, match=r"^The connection to 127.0.0.1:\d+ failed"):
        get_language_model(project).complete(QUESTION, purpose="test")


@pytest.mark.parametrize(
    ("refuses", "message", "expected"),
    [
        (lambda body: "max_tokens" in body, "Unsupported: 'max_tokens'", {"max_completion_tokens": 2000}),
        (lambda body: body["max_tokens"] > 512, "max_tokens is too large: at most 512 tokens", {"max_tokens": 512}),
        (lambda body: "temperature" in body, "'temperature' does not support 0", {"temperature": None}),
        (
            lambda body: body["response_format"]["type"] == "json_schema",
            "'response_format' of type 'json_schema' is not supported",
            {"response_format": {"type": "json_object"}},
        ),
    ],
)
def test_a_refused_parameter_is_adapted_once_and_remembered(model_server, project, refuses, message, expected):
    model_server.respond(lambda request: failure(400, message) if refuses(request.body) else {"yes": True})
    for _ in range(2):
        assert get_language_model(project).structured(QUESTION, Yes, purpose="test").yes
    assert len(model_server.requests) == 3
    assert {name: model_server.requests[-1].body.get(name) for name in expected} == expected


def test_adapting_ends_when_nothing_is_left_to_try(model, model_server):
    model_server.respond(failure(400, "Bad max_tokens, max_completion_tokens, temperature or response_format"))
    with pytest.raises(ModelError, match="rejected"):
        model.structured(QUESTION, Yes, purpose="test")
    assert len(model_server.requests) == 4
    assert "response_format" not in model_server.requests[-1].body


@pytest.mark.parametrize(
    ("provider", "limit", "has_format"),
    [
        ("openai", "max_completion_tokens", True),
        ("anthropic", "max_tokens", False),
        ("ollama", "max_tokens", True),
        ("openrouter", "max_tokens", True),
    ],
)
def test_each_provider_gets_what_it_documents(model_server, settings, project, provider, limit, has_format):
    settings.LLM_PROVIDER = provider
    model_server.reply({"yes": True})
    get_language_model(project).structured(QUESTION, Yes, purpose="test", max_tokens=50)
    body = model_server.requests[0].body
    assert (body[limit], "response_format" in body) == (50, has_format)


def test_a_key_meant_for_openai_is_not_sent_elsewhere(model_server, settings, project, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai-only")
    settings.LLM_API_KEY = ""
    model_server.reply("Yes.")
    get_language_model(project).complete(QUESTION, purpose="test")
    assert "for-openai-only" not in str(model_server.requests[0].headers)


def test_the_rate_limit_is_shared_between_processes(db, settings):
    settings.LLM_REQUESTS_PER_MINUTE, settings.LLM_TIMEOUT = 1, 1
    take_turn = "from rag.inference.remote.rate_limit import wait_for_turn; wait_for_turn('shared')"
    one_a_minute = "import os; os.environ['LLM_REQUESTS_PER_MINUTE'] = '1'"
    subprocess.run([sys.executable, "-c", f"{one_a_minute}; {take_turn}"], check=True)
    settings.LLM_REQUESTS_PER_MINUTE = 600
    with pytest.raises(ModelError, match="queued for"):
        wait_for_turn("shared")


@pytest.mark.parametrize("redis_is_up", [True, False])
def test_requests_are_paced_after_a_burst(db, settings, redis_is_up):
    settings.LLM_REQUESTS_PER_MINUTE = 600
    if not redis_is_up:
        settings.REDIS_URL = f"redis://127.0.0.1:{closed_port()}"
    started = time.monotonic()
    for _ in range(55):
        wait_for_turn("paced")
    assert time.monotonic() - started >= 0.39


def test_one_workers_retry_after_holds_back_the_others(db, settings):
    settings.LLM_REQUESTS_PER_MINUTE = 0
    started = time.monotonic()
    told_to_wait = threading.Thread(target=wait_for_turn, args=["busy"], kwargs={"pause": 0.6})
    told_to_wait.start()
    while told_to_wait.is_alive() and not django_rq.get_connection("ingest").exists("fablecraft:model-turns:busy"):
        time.sleep(0.01)
    wait_for_turn("busy")
    assert time.monotonic() - started >= 0.59
    told_to_wait.join()
