"""What an audit does when it does not say."""

from fablecraft import environment

COMPLIANCE_JUDGE = environment.choice("COMPLIANCE_JUDGE", "auto", ("auto", "local", "llm"))
COMPLIANCE_USE_RECURSIVE_RAG = environment.flag("COMPLIANCE_USE_RECURSIVE_RAG", True)
COMPLIANCE_MAX_DEPTH = environment.integer("COMPLIANCE_MAX_DEPTH", 3, minimum=0)
COMPLIANCE_MAX_REFERENCES_PER_CHUNK = environment.integer("COMPLIANCE_MAX_REFERENCES_PER_CHUNK", 10, minimum=0)
COMPLIANCE_CONTEXT_TOKENS = environment.integer("COMPLIANCE_CONTEXT_TOKENS", 6000)
COMPLIANCE_MAX_WORKERS = environment.integer("COMPLIANCE_MAX_WORKERS", 8)  # that one audit can keep busy
COMPLIANCE_PDF_FONTS = environment.items("COMPLIANCE_PDF_FONTS")  # TrueType files, for scripts that ours lacks
