"""What language models were asked, and what it cost."""

from django.db import models

from rag.models.project import Project


class TokenUsageQuerySet(models.QuerySet["TokenUsage"]):
    def total_tokens(self) -> int:
        return self.aggregate(total=models.Sum("prompt_tokens") + models.Sum("completion_tokens"))["total"] or 0


class TokenUsage(models.Model):
    """One call to a model. While the call is under way, its figures are the most that it can cost."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="token_usage")
    purpose = models.CharField(max_length=50)
    model = models.CharField(max_length=300)
    prompt_tokens = models.PositiveIntegerField()
    completion_tokens = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    objects = TokenUsageQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.purpose}: {self.prompt_tokens + self.completion_tokens} tokens"


class ModelReply(models.Model):
    """A reply, stored under the hash of its request so that it is paid for once."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="model_replies")
    entity = models.ForeignKey("rag.Entity", models.CASCADE, null=True, blank=True, related_name="model_replies")
    key = models.CharField(max_length=64)
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_reply_a_request")]

    def __str__(self) -> str:
        return self.key
