"""Against a real llama.cpp server. To opt in, put llama-server on PATH and a chat model in FABLECRAFT_TEST_GGUF.

A small model tests the protocol and the guards, not quality, so nothing here depends on its being right.
"""

import os
import socket
import subprocess
import time
from typing import Literal

import httpx
import pytest
from pydantic import BaseModel

from rag.answers import Source, SynthesisService
from rag.inference.errors import ModelRefused, PromptTooLong, ReplyCutOff
from rag.inference.llm import get_language_model

GGUF = os.environ.get("FABLECRAFT_TEST_GGUF")
KEY = "test-key"
RECORDS = "The organisation shall keep maintenance records for three years."

pytestmark = pytest.mark.skipif(not GGUF, reason="FABLECRAFT_TEST_GGUF names no model")


@pytest.fixture(scope="module")
def llama_url():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        port = unused.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --ctx-size 2048 --parallel 1 --threads 1 --jinja --api-key {KEY}"
    with subprocess.Popen(["llama-server", "--model", GGUF, *options.split()], stderr=subprocess.DEVNULL) as server:
        try:
            while not is_healthy(port):
                assert server.poll() is None, "llama-server ended"
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def is_healthy(port):
    try:
        return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    except httpx.TransportError:
        return False


@pytest.fixture
def model(llama_url, settings, project):
    settings.LLM_PROVIDER, settings.LLM_BASE_URL, settings.LLM_API_KEY = "custom", llama_url, KEY
    settings.LLM_MODEL = settings.RAG_AGENTIC_MODEL = "local"
    settings.LLM_TIMEOUT, settings.RAG_AGENTIC_TEMPERATURE, settings.RAG_AGENTIC_MAX_TOKENS = 300, 0, 150
    return get_language_model(project)


def user(text):
    return [{"role": "user", "content": text}]


def test_a_reply_whole_and_streamed(model, project):
    question = user("What is the capital of France? Answer in one word.")
    assert "Paris" in model.complete(question, purpose="whole", max_tokens=40)
    assert "Paris" in "".join(model.stream(question, purpose="streamed", max_tokens=40))
    whole, streamed = project.token_usage.order_by("id")
    assert whole.prompt_tokens == streamed.prompt_tokens > 20  # the server's count, which includes its template


def test_structured_output(model):
    class Period(BaseModel):
        amount: int
        unit: Literal["days", "months", "years"]

    class Periods(BaseModel):
        retention: Period

    reply = model.structured(user(f"{RECORDS} How long?"), Periods, purpose="test", max_tokens=60)
    assert reply.retention.unit in ("days", "months", "years")


def test_the_guards_know_this_server(model, project, settings):
    with pytest.raises(ReplyCutOff):
        model.complete(user("Tell a long story."), purpose="test", max_tokens=3)
    with pytest.raises(PromptTooLong, match="--ctx-size"):
        model.complete(user("word " * 8000), purpose="test")
    settings.LLM_API_KEY = "wrong"
    with pytest.raises(ModelRefused, match="LLM_API_KEY"):
        get_language_model(project).complete(user("Hello"), purpose="test")


def test_nothing_unchecked_is_shown_as_checked(model, project):
    sources = [Source(1, "Tools are calibrated every month.", "Manual", "2.5"), Source(2, RECORDS, "Manual", "2.14")]
    *pieces, answer = SynthesisService(project).stream("How long are records kept?", sources)
    print("".join(pieces), answer)
    assert answer.status in ("generated", "no_answer")
    assert all(citation.quote in sources[citation.number - 1].text for citation in answer.citations)
    assert answer.status == "no_answer" or answer.citations or "[unsupported]" in answer.text
