from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.utils.html import format_html

from rag import entities
from rag.access import projects_for
from rag.admin.lists import ProjectFilter, ScopedList, excerpt, link
from rag.admin.pages import page_about, show
from rag.models import Chunk, Role
from rag.templatetags.parts import badge


@page_about(Chunk, write=Role.EDITOR)
def chunk_page(request: HttpRequest, chunk: Chunk) -> HttpResponse:
    if request.method == "POST":
        _retry(request, Chunk.objects.filter(pk=chunk.pk))
        return redirect(request.path)
    return show(request, "rag/chunk", f"Chunk {chunk.order + 1}", chunk.project, chunk=chunk)


def _retry(request: HttpRequest, chunks: QuerySet[Chunk]) -> None:
    if count := entities.retry_chunks(chunks.filter(project__in=projects_for(request.user, Role.EDITOR))):
        messages.success(request, f"Queued again: {count} chunk{pluralize(count)}.")
    else:
        messages.warning(request, "Only an editor can retry a chunk, and only a failed one of a newest version.")


@admin.register(Chunk)
class ChunkList(ScopedList):
    title = "Chunks"
    empty = "A document is cut into chunks, the passages that search finds. Add a document and they appear here."
    tabs_by = "processing_status"
    narrowed_by = ("version", "version__entity")
    list_display = ("place", "text", "state", "attempts")
    list_filter = (ProjectFilter, "processing_status")
    list_select_related = ()
    search_fields = ("raw_chunk", "last_error", "=knowledge_graph_node_id")
    sortable_by = ()
    actions = ["retry"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Chunk]:
        # Fetched apart: a join would be made for every row that a far page skips.
        return super().get_queryset(request).prefetch_related("version__entity", "section")

    @admin.action(description="Retry those that failed", permissions=["edit"])
    def retry(self, request: HttpRequest, chunks: Any) -> None:
        _retry(request, chunks)

    @admin.display(description="Chunk")
    def place(self, chunk: Chunk) -> str:
        name = f"{chunk.version.entity} {chunk.section.nearest_label}"
        return link("rag_chunk_change", chunk.pk, name, f"Version {chunk.version.number}, chunk {chunk.order + 1}")

    def text(self, chunk: Chunk) -> str:
        return excerpt(chunk.raw_chunk[:400], 150)

    @admin.display(description="Status")
    def state(self, chunk: Chunk) -> str:
        state = badge(chunk.processing_status, chunk.get_processing_status_display())
        return format_html("{}{}", state, excerpt(chunk.last_error, 100))
