from datetime import timedelta

import django_rq
import pytest
from django.utils import timezone

from rag.errors import FableCraftError
from rag.models import Job
from rag.work import checkpoint, task
from rag.work.running import perform
from rag.work.sweeping import sweep

events = []


@pytest.fixture(autouse=True)
def no_events(db):
    events.clear()


@task("ingest", on_failure=lambda subject, message: events.append(message))
def misbehave(how):
    events.append(how)
    if how == "permanent":
        raise FableCraftError("Never.")
    if how == "passing" and len(events) < 3:
        raise FableCraftError("Not yet.", permanent=False)
    if how == "crash":
        raise KeyError("bug")
    if how == "cancelled":
        misbehave.cancel(how)
        checkpoint()
        events.append("went on")


@task("ingest")
def three_steps(name):
    while events.count(name) < 3:
        events.append(name)
        checkpoint()


@pytest.mark.parametrize(
    ("how", "expected", "status"),
    [
        ("fine", ["fine"], "completed"),
        ("permanent", ["permanent", "Never."], "failed"),
        ("passing", ["passing"] * 3, "completed"),
        ("crash", [*["crash"] * 5, "KeyError: 'bug'"], "failed"),
        ("cancelled", ["cancelled"], "cancelled"),
    ],
)
def test_outcomes(run_jobs, how, expected, status):
    misbehave.submit(how)
    run_jobs()
    assert (events, Job.objects.get().status) == (expected, status)


def test_a_job_submitted_or_delivered_twice_runs_once():
    job = misbehave.submit("fine")
    assert misbehave.submit("fine") == job
    perform(str(job.pk))
    perform(str(job.pk))
    assert events == ["fine"]


def test_a_second_job_of_a_subject_waits_for_the_first():
    Job.objects.filter(pk=misbehave.submit("fine").pk).update(status="running")
    perform(str(misbehave.submit("fine").pk))
    assert (events, Job.objects.filter(status="pending").count()) == ([], 1)


def test_a_long_job_takes_turns_with_those_that_wait(run_jobs, settings):
    settings.JOB_TURN_SECONDS = 0
    three_steps.submit("large")
    misbehave.submit("small")
    run_jobs()
    assert events == ["large", "small", "large", "large"]


def test_the_sweeper_delivers_what_the_queue_lost_and_nothing_twice():
    queue = django_rq.get_queue("ingest")
    misbehave.submit("fine")
    for _ in range(2):
        queue.connection.flushall()
        sweep()
        sweep()
        assert queue.count == 1


@pytest.mark.parametrize(("seconds", "attempts", "status"), [(60, 1, "running"), (-1, 1, "pending"), (-1, 5, "failed")])
def test_the_sweeper_takes_back_only_a_lease_that_ran_out(seconds, attempts, status):
    misbehave.submit("fine")
    Job.objects.update(status="running", attempts=attempts, due_at=timezone.now() + timedelta(seconds=seconds))
    sweep()
    assert Job.objects.get().status == status
    assert bool(events) == (status == "failed")
