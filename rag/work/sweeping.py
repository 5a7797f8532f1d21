"""Brings back work that a dead worker or an emptied queue lost. Every worker sweeps; doing it twice is harmless."""

import logging
from datetime import timedelta

from django.conf import settings
from django.db.models.functions import Now

from rag.models import Job
from rag.work.delivery import deliver, waiting_in
from rag.work.running import give_up

KEEP_FINISHED = timedelta(days=14)

logger = logging.getLogger(__name__)


def sweep() -> None:
    _reclaim_expired_leases()
    _deliver_lost_jobs()
    Job.objects.exclude(status__in=Job.ACTIVE).filter(due_at__lt=Now() - KEEP_FINISHED).delete()


def _reclaim_expired_leases() -> None:
    expired = Job.objects.filter(status=Job.Status.RUNNING, due_at__lt=Now())
    for job in expired:
        logger.warning("The worker %s stopped while running %s", job.worker, job)
        row = expired.filter(pk=job.pk, lease=job.lease)
        if job.attempts >= settings.JOB_MAX_ATTEMPTS:
            give_up(job, row, f"The worker died on each of {job.attempts} attempts, perhaps for lack of memory.")
        else:
            row.update(status=Job.Status.PENDING)


def _deliver_lost_jobs() -> None:
    due = Job.objects.filter(status=Job.Status.PENDING, due_at__lte=Now()).order_by("created_at")
    for queue in settings.RQ_QUEUES:
        if jobs := list(due.filter(queue=queue)):
            waiting = waiting_in(queue)
            for job in jobs:
                if str(job.id) not in waiting:
                    deliver(job)
