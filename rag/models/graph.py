"""What PostgreSQL knows of the graph: enough to tell what is stale in it, and to write all of it again."""

from django.db import models

from rag.models.entity import Entity


class GraphState(models.Model):
    """A project's graph. It outlives the project, until the graph has been dropped too."""

    project_id = models.UUIDField(primary_key=True)
    embedding_model = models.CharField(max_length=300, blank=True, help_text="Empty asks for a fresh start.")
    writes = models.PositiveBigIntegerField(default=0, help_text="The graph counts too; a difference is a loss.")
    content_version = models.PositiveBigIntegerField(null=True, help_text="The project's, when last reconciled.")
    changed_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Graph of {self.project_id}"


class GraphPart(models.Model):
    """Nodes and edges that are brought up to date together, such as one document's references."""

    state = models.ForeignKey(GraphState, models.CASCADE, related_name="parts", db_index=False)
    key = models.CharField(max_length=64)
    fingerprint = models.CharField(max_length=32, blank=True, help_text="Of what it was made from. Empty if in doubt.")
    written_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["state", "key"], name="one_graph_part_a_key")]

    def __str__(self) -> str:
        return self.key


class Extraction(models.Model):
    """What a language model found in one chunk. Kept by content, so no version or rebuild pays for it again."""

    entity = models.ForeignKey(Entity, models.CASCADE, related_name="extractions", db_index=False)
    content_hash = models.CharField(max_length=32)
    subjects = models.JSONField(default=dict)  # {id: name}
    facts = models.JSONField(default=dict)  # {id: {"source", "target", "relation", "text", "valid_at", "invalid_at"}}
    endings = models.JSONField(default=list)  # [[id of a fact, id of the fact that ends it]]
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["entity", "content_hash"], name="one_extraction_a_content")]

    def __str__(self) -> str:
        return f"{len(self.facts)} facts from {self.entity}"
