"""Cross-references and defined terms."""

from django.conf import settings
from django.db import models

from rag.models.entity import Entity
from rag.models.project import Project
from rag.models.section import Section
from rag.models.version import Version


class Reference(models.Model):
    """A citation in a version's text. Its targets are an entity and a label, so they outlive a new version."""

    class Status(models.TextChoices):
        RESOLVED = "resolved"
        AMBIGUOUS = "ambiguous"
        EXTERNAL = "external"  # its target document is not loaded
        DANGLING = "dangling"  # its target document is loaded, and has no such section

    project = models.ForeignKey(Project, models.CASCADE, related_name="references")
    version = models.ForeignKey(Version, models.CASCADE, related_name="references")
    section = models.ForeignKey(Section, models.CASCADE, related_name="references")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    text = models.TextField()
    status = models.CharField(max_length=20, choices=Status)
    targets = models.JSONField(default=list)  # [{"entity_id": ..., "label": ...}]

    class Meta:
        ordering = ["version_id", "start"]

    def __str__(self) -> str:
        return self.text


class ReferenceCorrection(models.Model):
    """What staff say a citation points to. It is applied to every later version too."""

    entity = models.ForeignKey(Entity, models.CASCADE, related_name="reference_corrections")
    section_label = models.TextField(blank=True)
    text = models.TextField()
    target_entity = models.ForeignKey(Entity, models.CASCADE, related_name="+")
    target_label = models.TextField()
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    made_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"{self.text} means {self.target_label}"


class Term(models.Model):
    """A term that a document defines. `start:end` is the definition."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="terms")
    section = models.ForeignKey(Section, models.CASCADE, related_name="terms")
    name = models.TextField()
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()

    def __str__(self) -> str:
        return self.name


class TermUse(models.Model):
    term = models.ForeignKey(Term, models.CASCADE, related_name="uses")
    section = models.ForeignKey(Section, models.CASCADE, related_name="term_uses")

    def __str__(self) -> str:
        return f"{self.term} in {self.section}"
