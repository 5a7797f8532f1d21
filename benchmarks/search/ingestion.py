"""The time from adding documents to a new project until all are searchable, against embedding the same chunks alone.

The first time includes starting a worker and loading its model; the second starts with the model loaded.
"""

import argparse
import json
import time
import uuid
from pathlib import Path

from fablecraft.runtime import running


def compare(folder: Path, every: int) -> dict[str, object]:
    from benchmarks.search import corpus
    from fablecraft.cli.waiting import wait_for
    from rag.inference.embedding import get_embedder
    from rag.models import Entity, Project
    from rag.removal import delete_project

    project = Project.objects.create(name=f"benchmark {uuid.uuid4()}", graph_mode=Project.GraphMode.OFF)
    embedder = get_embedder(project.embedding_model, project)
    arriving = project.entities.filter(status__in=[Entity.Status.PENDING, Entity.Status.PROCESSING])
    try:
        started = time.perf_counter()
        corpus.add_documents(project, folder, every)
        ends: list[float] = []

        def all_done() -> bool:
            if not ends and not arriving.exists():
                ends.append(time.perf_counter())
            return bool(ends) and not project.jobs.filter(queue="ingest", status__in=["pending", "running"]).exists()

        wait_for(all_done, queues=["ingest"])
        searchable, indexed = ends[0] - started, time.perf_counter() - started
        if project.entities.exclude(status=Entity.Status.READY).exists():
            raise RuntimeError("A document failed.")
        texts = list(dict.fromkeys(chunk.get_content() for chunk in project.chunks.all()))
    finally:
        delete_project(project)
    started = time.perf_counter()
    embedder.embed_passages(texts)
    bare = time.perf_counter() - started
    return {
        "chunks": len(texts),
        "until_searchable_s": round(searchable, 1),
        "until_hnsw_built_s": round(indexed, 1),
        "bare_embedding_s": round(bare, 1),
        "ratio": round(searchable / bare, 2),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds case.json and the documents")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take each Nth document")
    options = parser.parse_args()
    with running():
        print(json.dumps(compare(options.folder.resolve(), options.every)))
