"""Which chunks a query may return. Both arms apply this before they cut their top."""

import numpy as np
from django.db.models import Q

from rag.documents import clean_text
from rag.models import Project, Section
from rag.references.labels import label_key
from rag.search.passages import chunks_of
from rag.search.query import Filters
from rag.search.snapshot import Snapshot


def allowed_chunks(project: Project, snapshot: Snapshot, filters: Filters, warnings: list[str]) -> np.ndarray:
    allowed = snapshot.live
    if filters.kinds or filters.entities:
        allowed = allowed & snapshot.of_entities(_entity_ids(project, filters, warnings))
    if filters.sections:
        inside = np.zeros(len(snapshot), bool)
        for chunk_ids in chunks_of(_sections(project, filters.sections)):
            inside[snapshot.positions_of(chunk_ids)] = True
        allowed = allowed & inside
    return allowed


def _entity_ids(project: Project, filters: Filters, warnings: list[str]) -> set[str]:
    rows = list(project.entities.values_list("pk", "name", "aliases", "kind"))
    chosen = set() if filters.entities else {row[0] for row in rows}
    for wanted in filters.entities:
        exact = {pk for pk, name, _, _ in rows if wanted in (name, str(pk))}
        found = exact or {
            pk for pk, name, aliases, _ in rows if wanted.casefold() in map(str.casefold, (name, str(pk), *aliases))
        }
        if not found:
            warnings.append(f"The filter names {clean_text(wanted)!r}, and this project has no such entity.")
        chosen |= found
    return {str(pk) for pk, _, _, kind in rows if pk in chosen and (not filters.kinds or kind in filters.kinds)}


def _sections(project: Project, labels: tuple[str, ...]) -> list[Section]:
    """The outermost sections within the labels. "2" takes in 2.1 even where no section is itself labelled 2."""
    within = Q(pk__in=[])
    for key in filter(None, map(label_key, labels)):
        within |= Q(key=key) | Q(key__startswith=f"{key}.") | Q(key__startswith=f"{key}(")
    rows = Section.objects.filter(within, version__current_of__project=project)
    sections = list(rows.only("version_id", "parent_id", "start", "subtree_end"))
    found = {section.pk for section in sections}
    return [section for section in sections if section.parent_id not in found]
