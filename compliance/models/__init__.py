from compliance.models.assessment import Assessment, ChunkCheck, Step
from compliance.models.audit import Audit, AuditDocument
from compliance.models.exclusion import Exclusion
from compliance.models.finding import Finding, Question
from compliance.models.review import Review

__all__ = ["Assessment", "Audit", "AuditDocument", "ChunkCheck", "Exclusion", "Finding", "Question", "Review", "Step"]
