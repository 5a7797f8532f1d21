"""Clients query over HTTP while documents are ingested without a pause. Records errors, speed and memory.

    python -m benchmarks.load FOLDER [--clients 16] [--seconds 300]

FOLDER holds `documents/` and `search.jsonl`. The documents are ingested first, unless FABLECRAFT_HOME already has them.
During the run, copies with changed words go into the project that is being queried; they are deleted at the end.
"""

import argparse
import http.client
import itertools
import json
import os
import random
import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.stack import megabytes, serving
from fablecraft import runtime

SAMPLES = 10  # of memory


def ask_until(end: float, port: int, token: str, bodies: list[str], seed: int) -> list[tuple[str, float]]:
    connection, choose, replies = http.client.HTTPConnection("127.0.0.1", port, timeout=60), random.Random(seed), []
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    while (start := time.monotonic()) < end:
        try:
            connection.request("POST", "/api/v1/rag/query", choose.choice(bodies), headers)
            reply = connection.getresponse()
            reply.read()
            status = str(reply.status)
        except (OSError, http.client.HTTPException) as error:
            status = type(error).__name__
            connection.close()
            time.sleep(0.1)
        replies.append((status, time.monotonic() - start))
    return replies


def measure(folder: Path, clients: int, seconds: int) -> dict[str, object]:
    from fablecraft.cli.ingest import wait_until_searchable
    from rag import entities, removal
    from rag.models import ApiKey, Chunk, Project

    project, _ = Project.objects.get_or_create(name=folder.name)
    files = sorted((folder / "documents").iterdir())
    missing = [file for file in files if not project.entities.filter(name=file.stem).exists()]
    wait_until_searchable(
        project, [entities.add_text(project, f.stem, f.read_text(), filename=f.name) for f in missing]
    )
    questions = [json.loads(line)["question"] for line in (folder / "search.jsonl").read_text().splitlines()]
    bodies = [json.dumps({"project_id": str(project.pk), "query_text": text, "top_k": 10}) for text in questions]
    key, token = ApiKey.issue(project, "load benchmark")
    copies, supply = project.entities.filter(name__startswith="load copy"), enumerate(itertools.cycle(files))

    with serving() as server, ThreadPoolExecutor(clients) as pool:
        ask_until(time.monotonic() + 10, server.port, token, bodies, -1)  # loads the model
        start, memory = time.monotonic(), []
        asking = [pool.submit(ask_until, start + seconds, server.port, token, bodies, n) for n in range(clients)]
        while (elapsed := time.monotonic() - start) < seconds:
            if copies.filter(status__in=["pending", "processing"]).count() < 2:
                number, file = next(supply)
                text = file.read_text().replace(" the ", f" the {number + 1}. ")
                entities.add_text(project, f"load copy {number}", text, filename=file.name)
            if elapsed >= (len(memory) + 0.9) * seconds / SAMPLES:
                memory.append(megabytes(server.process))
            time.sleep(0.5)
        replies = [reply for client in asking for reply in client.result()]
        ingested = Chunk.objects.current().filter(version__entity__in=copies).count()
    for entity in copies:
        removal.delete(entity)
    key.revoke()
    times = [seconds for _, seconds in replies]
    return {
        "statuses": Counter(status for status, _ in replies),
        "queries_a_second": round(len(replies) / seconds, 1),
        "p50_ms": round(1000 * statistics.median(times)),
        "p95_ms": round(1000 * statistics.quantiles(times, n=20)[-1]),
        "chunks_ingested": ingested,
        "megabytes": {name: [sample.get(name) for sample in memory] for name in memory[-1]},
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--seconds", type=int, default=300)
    options = parser.parse_args()
    os.environ["RAG_CACHE_ENABLED"] = "false"
    with runtime.running():
        print(json.dumps(measure(options.folder.resolve(), options.clients, options.seconds)))
