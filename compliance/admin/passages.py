"""Stored evidence and traces, made ready to show."""

from collections.abc import Iterable
from typing import Any

from compliance.models import Audit
from rag.admin.marking import in_section, reader_url
from rag.models import Version


def highlighted(audit: Audit, passages: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each passage among the words around it, cut from the pinned version itself."""
    versions = {str(version.pk): version for version in Version.objects.filter(audit_documents__audit=audit)}
    shown = []
    for passage in passages:
        start, end, version = passage["start"], passage["end"], versions.get(passage["version_id"])
        html = in_section(version, start, end) if version else passage["quote"]
        shown.append(passage | {"html": html, "url": reader_url(passage["version_id"], start, end)})
    return shown


def trace_tree(hops: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each hop under the one that first reached its source."""
    roots: list[dict[str, Any]] = []
    reached: dict[str, dict[str, Any]] = {}
    for hop in hops:
        node = hop | {"children": []}
        parent = reached.get(hop["source"])
        (parent["children"] if parent else roots).append(node)
        reached.setdefault(hop["target"], node)
    return roots
