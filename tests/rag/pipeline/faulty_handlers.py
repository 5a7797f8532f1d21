import os
import signal

from rag.pipeline import Handler


class Poison(Handler):
    """Kills its worker on one document, as running out of memory would."""

    def applies(self, version):
        return version.entity.name == "poison"

    def process(self, version):
        os.kill(os.getpid(), signal.SIGKILL)
