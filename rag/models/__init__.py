from rag.models.chunk import Chunk
from rag.models.entity import Entity
from rag.models.job import Job
from rag.models.project import ApiKey, Membership, Project, Role
from rag.models.reference import Reference, ReferenceCorrection, Term, TermUse
from rag.models.section import Section, SectionCorrection
from rag.models.usage import ModelReply, TokenUsage
from rag.models.version import Version, VersionText

__all__ = [
    "ApiKey",
    "Chunk",
    "Entity",
    "Job",
    "Membership",
    "ModelReply",
    "Project",
    "Reference",
    "ReferenceCorrection",
    "Role",
    "Section",
    "SectionCorrection",
    "Term",
    "TermUse",
    "TokenUsage",
    "Version",
    "VersionText",
]
