"""Starting an audit, in two steps: what to compare, then what that will take."""

from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from compliance import audits
from rag.admin.pages import errors_shown, page_in_project, posted, show
from rag.models import Entity, Project, Role

BINDING = (Entity.Kind.REGULATION, Entity.Kind.CHECKLIST)


class DocumentsField(forms.ModelMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def label_from_instance(self, entity: Any) -> str:
        return f"{entity.name} ({entity.kind})"


class StartForm(forms.Form):
    manuals = DocumentsField(Entity.objects.none(), label="Audit this manual")
    regulations = DocumentsField(Entity.objects.none(), label="Against")
    scope = forms.CharField(
        required=False, help_text="Sections of the regulation, with commas between: 145.A, Article 6. Empty for all."
    )
    judge = forms.ChoiceField(
        choices=[("auto", "The language model if there is one"), ("local", "Local models"), ("llm", "Language model")]
    )
    draft = forms.BooleanField(
        label="Quick draft",
        required=False,
        help_text="Finds the passages and makes exact checks only. Nothing turns green, and it cannot be signed.",
    )
    name = forms.CharField(required=False, max_length=255, help_text="Empty to name it after its documents.")
    use_recursive_rag = forms.BooleanField(label="Follow cross-references", required=False)
    max_depth = forms.IntegerField(label="How many references deep", min_value=0, max_value=20)
    max_references_per_chunk = forms.IntegerField(label="References followed from a chunk", min_value=0, max_value=1000)
    context_tokens = forms.IntegerField(label="Tokens of context for a requirement", min_value=1, max_value=1_000_000)

    BASIC = ("manuals", "regulations", "scope", "judge", "draft")
    FROM_SETTINGS = ("judge", "use_recursive_rag", "max_depth", "max_references_per_chunk", "context_tokens")

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data)
        self.initial = {name: getattr(settings, f"COMPLIANCE_{name.upper()}") for name in self.FROM_SETTINGS}
        ready = project.entities.exclude(current_version=None)
        self.has_documents = ready.count() >= 2
        for name, kinds in (("manuals", [Entity.Kind.MANUAL]), ("regulations", BINDING)):
            usual = ready.filter(kind__in=kinds)
            field: Any = self.fields[name]
            field.queryset = usual if usual.exists() else ready
            self.initial[name] = list(usual) if len(usual) == 1 else []

    def clean_scope(self) -> list[str]:
        return [label.strip() for label in self.cleaned_data["scope"].split(",") if label.strip()]


@page_in_project("New audit", Role.EDITOR)
def start_audit(request: HttpRequest, project: Project) -> HttpResponse:
    form = StartForm(posted(request), project)
    if form.is_valid() and "change" not in request.POST:
        choices = dict(form.cleaned_data)
        name, documents = choices.pop("name"), (list(choices.pop("manuals")), list(choices.pop("regulations")))
        with errors_shown(form):
            if "start" in request.POST:
                audit = audits.start(project, *documents, name=name, by=request.user, **choices)
                return redirect("admin:compliance_audit_change", audit.pk)
            estimate = audits.estimate(project, *documents, **choices)
            return show(request, "compliance/estimate", "New audit", project, form=form, estimate=estimate)
    return show(request, "compliance/start", "New audit", project, form=form)
