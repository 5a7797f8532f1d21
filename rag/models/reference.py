"""Cross-references and defined terms."""

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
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
    # [{"entity_id": ..., "label": ...}]. An empty label is the document as a whole. A list of which only some
    # members are dead is dangling, and keeps the others as its targets.
    targets = models.JSONField(default=list)
    missing = ArrayField(models.TextField(), default=list, blank=True, help_text="The labels that were not found.")
    missing_from = models.UUIDField(null=True, blank=True, help_text="The entity that lacks them, if it is loaded.")
    corrected = models.BooleanField(default=False, help_text="Staff have set its target.")

    # The citation as parsed, so that it can be resolved again without its text being read again.
    citation = models.JSONField(default=dict, editable=False)
    # The names, series and entities whose coming, changing or going can change where it leads.
    hints = ArrayField(models.TextField(), default=list, editable=False)
    # "entity key" for each target and for every label that holds it, to find what cites a section.
    target_keys = ArrayField(models.TextField(), default=list, editable=False)

    class Meta:
        ordering = ["version_id", "start"]
        indexes = [GinIndex(fields=["target_keys"], name="reference_by_target")]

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
    """A term that a document defines. `start:end` is the definition. Its uses are found on demand."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="terms")
    section = models.ForeignKey(Section, models.CASCADE, related_name="terms")
    name = models.TextField()
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()

    def __str__(self) -> str:
        return self.name


class LinkState(models.Model):
    """The documents that a project's references were last resolved against, so that only a difference costs work."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    books = models.JSONField(default=dict)  # {entity id: {"version", "names", "kind", "series", "stamp"}}
    stamp = models.CharField(max_length=32, blank=True, help_text="Changes whenever `books` does.")

    def __str__(self) -> str:
        return f"Links of {self.project}"
