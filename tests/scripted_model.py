"""An OpenAI-compatible server on loopback that says what a test tells it to.

    def test_something(model_server):                        # the settings now point at it
        model_server.reply("Plain text.", {"some": "json"})  # used up in order
        model_server.reply(failure(429, retry_after=1), Reply("Cut o", finish_reason="length"), Reply(hang=True))
        model_server.respond(lambda request: {"ok": "tools" in request.text})  # whenever those have run out
        ...
        assert "secret" not in model_server.requests[0].text

Worker processes reach it through `model_server.environment`. A chat request with nothing scripted gets a 400.
"""

import json
import re
import threading
import uuid
import zlib
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from rag.inference import estimate_tokens


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def is_embedding(self):
        return self.path.endswith("/embeddings")

    @property
    def text(self):
        """Every message, or every input to embed."""
        parts = self.body["input"] if self.is_embedding else [message["content"] for message in self.body["messages"]]
        return "\n".join(parts)

    @property
    def schema_name(self):
        """The name of the pydantic class that a structured request asks for."""
        return self.body.get("response_format", {}).get("json_schema", {}).get("name")


@dataclass
class Reply:
    text: str = ""
    finish_reason: str | None = "stop"  # None breaks a stream off
    prompt_tokens: int | None = None  # what to report, if not the truth
    pieces: list | None = None  # a stream's events, if not five characters each; a dict is sent as it is
    delay: float = 0  # seconds before the reply, or before each event of a stream
    hang: bool = False  # until the server stops, or `release()`
    status: int = 200
    headers: dict = field(default_factory=dict)
    body: dict | str | None = None  # sent instead of a completion


def failure(status, message="Scripted failure", *, retry_after=None, **details):
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    return Reply(status=status, headers=headers, body={"error": {"message": message, **details}})


class ScriptedModelServer:
    api_key = "scripted-key"
    model = "scripted-model"

    def __init__(self):
        self.requests = []
        self.embedding_dimensions = 64
        self.embedding_responder = lambda request: None  # a Reply from it replaces the vectors
        self.most_at_once = 0
        self._at_once = 0
        self._script = deque()
        self._responder = lambda request: failure(400, "The test scripted no reply to this request")
        self._lock = threading.Lock()
        self._released = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.script = self
        # A path of its own, since clients remember what they learn of an address and ports come round again.
        self.url = f"http://127.0.0.1:{self._http.server_port}/{uuid.uuid4().hex[:8]}/v1"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def environment(self):
        return {
            "LLM_PROVIDER": "custom",
            "LLM_BASE_URL": self.url,
            "LLM_API_KEY": self.api_key,
            "LLM_MODEL": self.model,
            "LLM_REQUESTS_PER_MINUTE": "0",
        }

    def reply(self, *replies):
        """Each is text, something to send as JSON, a Reply, or a function from the request to one of those."""
        self._script.extend(replies)

    def respond(self, responder):
        """The reply, in any of the same forms, to every chat request that `reply` has not covered."""
        self._responder = responder

    def release(self):
        self._released.set()

    def stop(self):
        self.release()
        self._http.shutdown()
        self._http.server_close()

    def _serve(self, request, handler):
        with self._lock:
            self.requests.append(request)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
            scripted = self._script.popleft() if self._script and not request.is_embedding else self._responder
        try:
            reply = self._embeddings(request) if request.is_embedding else _as_reply(scripted, request)
            self._released.wait(None if reply.hang else reply.delay)
        finally:
            with self._lock:
                self._at_once -= 1
        if reply.body is not None:
            handler.send(reply, "application/json", [reply.body])
        elif request.body.get("stream"):
            handler.send(reply, "text/event-stream", self._events(request, reply))
        else:
            choice = {"message": {"role": "assistant", "content": reply.text}, "finish_reason": reply.finish_reason}
            handler.send(reply, "application/json", [{"choices": [choice], "usage": _usage(request, reply)}])

    def _events(self, request, reply):
        for piece in reply.pieces or re.findall(r".{1,5}", reply.text, re.S):
            event = piece if isinstance(piece, dict) else {"choices": [{"delta": {"content": piece}}]}
            yield f"data: {json.dumps(event)}\n\n"
            self._released.wait(reply.delay)
        if reply.finish_reason:
            yield f"data: {json.dumps({'choices': [{'delta': {}, 'finish_reason': reply.finish_reason}]})}\n\n"
            yield f"data: {json.dumps({'choices': [], 'usage': _usage(request, reply)})}\n\ndata: [DONE]\n\n"

    def _embeddings(self, request):
        """Bags of hashed words, so that texts which share words are near each other."""
        rows = []
        for index, text in enumerate(request.body["input"]):
            vector = [0.01] * self.embedding_dimensions
            for word in re.findall(r"\w+", text.lower()):
                vector[zlib.crc32(word.encode()) % len(vector)] += 1
            rows.append({"index": index, "embedding": vector})
        body = {"data": rows, "usage": {"prompt_tokens": estimate_tokens(request.text)}}
        return self.embedding_responder(request) or Reply(body=body)


def _as_reply(scripted, request):
    value = scripted(request) if callable(scripted) else scripted
    return value if isinstance(value, Reply) else Reply(value if isinstance(value, str) else json.dumps(value))


def _usage(request, reply):
    prompt_tokens = estimate_tokens(request.text) if reply.prompt_tokens is None else reply.prompt_tokens
    return {"prompt_tokens": prompt_tokens, "completion_tokens": estimate_tokens(reply.text)}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        with suppress(ConnectionError):  # the client timed out, or was killed
            self.server.script._serve(Request(self.path, headers, body), self)

    def send(self, reply, content_type, parts):
        self.send_response(reply.status)
        for name, value in {"Content-Type": content_type, **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        for part in parts:
            self.wfile.write((part if isinstance(part, str) else json.dumps(part)).encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def model_server(settings):
    server = ScriptedModelServer()
    for name, value in server.environment.items():
        setattr(settings, name, value)
    settings.LLM_REQUESTS_PER_MINUTE = 0
    settings.RAG_AGENTIC_MODEL = server.model
    yield server
    server.stop()
