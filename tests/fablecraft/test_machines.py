"""Workers that share nothing but PostgreSQL, the queue, the graph and file storage."""

from django.conf import settings

from compliance import audits
from fablecraft.cli.demo import DOCUMENTS, SAMPLE
from rag import entities
from rag.models import Job
from rag.work.presence import workers_by_queue
from tests.processes import eventually, start


def test_two_workers_with_different_homes_share_one_ingestion_and_one_audit(process_environment, project, tmp_path):
    shared = {"REDIS_URL": settings.REDIS_URL, "GRAPH_URL": settings.GRAPH_URL, "FILES_ROOT": settings.MEDIA_ROOT}
    machines = [
        start(
            process_environment | shared | {"FABLECRAFT_HOME": str(tmp_path / name)},
            *("worker", "--queue", "ingest", "--queue", "audit"),
        )
        for name in ("east", "west")
    ]

    def workers_of(queue):
        eventually(lambda: not Job.objects.filter(status__in=Job.ACTIVE).exists(), seconds=300)
        return set(Job.objects.filter(queue=queue).values_list("worker", flat=True))

    try:
        eventually(lambda: workers_by_queue()["ingest"] == 2)
        added = {
            name: entities.add_text(project, name, (SAMPLE / f"{name}.md").read_text(), kind=kind)
            for name, kind in DOCUMENTS.items()
        }
        assert len(workers_of("ingest")) == 2
        audit = audits.start(project, *(list(project.entities.filter(name=name)) for name in ("manual", "rulebook")))
        assert len(workers_of("audit")) == 2
    finally:
        for machine in machines:
            machine.terminate()
            machine.communicate()
    audit.refresh_from_db()
    assert (audit.status, len(added)) == ("completed", project.entities.filter(status="ready").count())
    assert audit.assessments.get(label="CAB.A.25(b)").result == "contradicted"
    assert not list(tmp_path.glob("*/services/*/*")) + list(tmp_path.glob("*/files"))
