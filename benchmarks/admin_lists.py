"""Time the admin's lists with 100,000 chunks, as a member of the project, and count their queries.

    python -m benchmarks.admin_lists

It works in a temporary home. The chunks are the sample manual's, repeated, and are not embedded.
"""

import argparse
import os
import statistics
import tempfile
import time
from importlib.resources import files

from fablecraft.runtime import running

RUNS = 5


def fill(count: int) -> str:
    """Returns the name of a user who may see it all."""
    from django.contrib.auth.models import User
    from django.db import connection

    from rag import entities, projects
    from rag.models import Chunk
    from rag.pipeline import RagProcessor

    user = User.objects.create_user("member", is_staff=True)
    project = projects.create_project("large", user, graph_mode="off")
    manual = (files("fablecraft") / "sample" / "manual.md").read_text()
    RagProcessor().add(entity := entities.add_text(project, "manual", manual))
    originals = list(entity.latest_version.chunks.values("project_id", "version_id", "section_id", "start", "end"))
    Chunk.objects.bulk_create(
        (
            Chunk(
                **originals[order % len(originals)],
                order=order,
                raw_chunk=manual[order % 3000 :][:800],
                processing_status=Chunk.Status.COMPLETED if order % 1000 else Chunk.Status.FAILED,
            )
            for order in range(len(originals), count)
        ),
        batch_size=5000,
    )
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    return user.username


def measure(username: str, count: int) -> None:
    from django.contrib.auth.models import User
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.get(username=username))
    pages = {
        "Home": "",
        "Documents": "rag/entity/",
        "Chunks, first page": "rag/chunk/",
        "Chunks, last page": f"rag/chunk/?p={count // 50}",
        "Chunks that failed": "rag/chunk/?processing_status__exact=Failed",
        "Chunks, searched for a common word": "rag/chunk/?q=brake",
        "Chunks, searched for a word that none has": "rag/chunk/?q=zeppelin",
    }
    for name, address in pages.items():
        times = []
        for _ in range(RUNS):
            with CaptureQueriesContext(connection) as queries:
                started = time.perf_counter()
                status = client.get(f"/admin/{address}").status_code
                times.append(time.perf_counter() - started)
        print(f"{name:45} {statistics.median(times) * 1000:6.0f} ms {len(queries):3} queries  HTTP {status}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chunks", type=int, default=100_000)
    count = parser.parse_args().chunks
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(FABLECRAFT_HOME=home, FABLECRAFT_ENV_FILE=os.devnull)
        for name in ("DATABASE_URL", "REDIS_URL", "GRAPH_URL", "FILES_ROOT", "FILES_S3_BUCKET"):
            os.environ.pop(name, None)
        with running():
            measure(fill(count), count)


if __name__ == "__main__":
    main()
