"""How long a document takes to become searchable again after one clause is edited, against the first time.

    python -m benchmarks.updates FILE

FILE is plain text or Markdown. The chain runs in this process with the model loaded, as on a worker that is up.
Three edits are made in turn, and the median counts.
"""

import argparse
import json
import time
import uuid
from pathlib import Path

from fablecraft import runtime


def measure(path: Path) -> dict[str, float]:
    from rag import entities, removal
    from rag.jobs import process_entity
    from rag.models import Embedding, Project
    from rag.pipeline import RagProcessor

    project = Project.objects.create(name=f"updates {uuid.uuid4()}", graph_mode=Project.GraphMode.OFF)
    vectors = Embedding.objects.filter(space__project=project)

    def ingest(name: str, text: str) -> tuple[float, int]:
        start, before = time.perf_counter(), vectors.count()
        entity = entities.add_text(project, name, text, filename=path.name)
        process_entity.cancel(entity.pk)  # it is done here instead
        RagProcessor().add(entity)
        return time.perf_counter() - start, vectors.count() - before

    text = path.read_text()
    places = [text.index(" shall ", len(text) * quarter // 4) for quarter in (3, 2, 1)]
    try:
        ingest("warm-up", text[:20_000].upper())
        first, embedded = ingest(path.stem, text)
        edits = []
        for place in places:
            text = f"{text[:place]} normally{text[place:]}"
            edits.append(ingest(path.stem, text))
        again, embedded_again = sorted(edits)[1]
    finally:
        removal.delete_project(project)
    return {
        "first_seconds": round(first, 2),
        "again_seconds": round(again, 2),
        "ratio": round(again / first, 3),
        "embedded_first": embedded,
        "embedded_again": embedded_again,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path)
    file = parser.parse_args().file
    with runtime.running():
        print(json.dumps(measure(file)))
