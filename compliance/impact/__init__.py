"""What an amendment reopens."""

from compliance.impact.changes import AffectedRow, Changes, changes_since, is_outdated
from compliance.impact.differences import DocumentChange, SectionChange

__all__ = ["AffectedRow", "Changes", "DocumentChange", "SectionChange", "changes_since", "is_outdated"]
