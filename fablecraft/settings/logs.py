"""Logs, which go to standard error, and metrics."""

from fablecraft import environment
from fablecraft.settings.site import PRODUCTION

LOG_LEVEL = environment.choice("LOG_LEVEL", "info" if PRODUCTION else "warning", ("debug", "info", "warning", "error"))
LOG_FORMAT = environment.choice("LOG_FORMAT", "json" if PRODUCTION else "text", ("text", "json"))
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"safe": {"()": "fablecraft.operations.logs.Formatter", "as_json": LOG_FORMAT == "json"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "safe"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        **{name: {"level": LOG_LEVEL.upper()} for name in ("fablecraft", "compliance", "rag")},
        "django": {"handlers": [], "level": "WARNING"},
    },
}
METRICS_TOKEN = environment.text("METRICS_TOKEN")
