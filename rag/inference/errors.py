"""How a model can fail. Catch ModelError; the kinds are for callers that can do something about one of them."""

from rag.errors import FableCraftError


class ModelError(FableCraftError):
    """A model could not be fetched, reached or understood."""


class ModelRefused(ModelError):
    """No call will work until someone changes a setting: a wrong key, an unknown model, no credit left."""


class TokenCapReached(ModelRefused):
    """The call would take the project past its token cap."""


class PromptTooLong(ModelError):
    """The server refused the input for its size, or read only part of it."""


class BadReply(ModelError):
    """The model answered, but with nothing that can be used."""


class ReplyCutOff(BadReply):
    """The reply stopped at its token limit."""
