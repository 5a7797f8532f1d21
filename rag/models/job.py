import uuid

from django.db import models
from django.db.models.functions import Now

from rag.models.project import Project


class Job(models.Model):
    """Work to do. The queue only delivers this row's id; see `rag.work`."""

    class Status(models.TextChoices):
        PENDING = "pending"
        RUNNING = "running"
        COMPLETED = "completed"
        FAILED = "failed"
        CANCELLED = "cancelled"

    ACTIVE = (Status.PENDING, Status.RUNNING)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    project = models.ForeignKey(Project, models.SET_NULL, null=True, blank=True, related_name="jobs")
    task = models.CharField(max_length=200, help_text="The dotted path of the task.")
    subject = models.CharField(max_length=200, help_text="The task's one argument, usually an id.")
    queue = models.CharField(max_length=50)
    status = models.CharField(max_length=20, choices=Status, default=Status.PENDING)
    attempts = models.PositiveIntegerField(default=0, help_text="Starts since it last saved any progress.")
    error = models.TextField(blank=True)
    lease = models.UUIDField(null=True, blank=True, help_text="New at each start; only its holder may end the job.")
    worker = models.CharField(max_length=200, blank=True)
    # Pending: when the sweeper next sees that it is in the queue. Running: when the lease runs out.
    due_at = models.DateTimeField(db_default=Now())
    created_at = models.DateTimeField(db_default=Now())
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-created_at"]
        indexes = [
            models.Index(fields=["status", "due_at"], name="job_by_due_time"),
            models.Index(fields=["task", "subject"], name="job_by_subject"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["task", "subject"], condition=models.Q(status="running"), name="one_run_a_subject"
            )
        ]

    def __str__(self) -> str:
        return f"{self.task.rpartition('.')[2]}({self.subject})"
