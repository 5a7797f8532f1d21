"""The RQ worker. It runs jobs in its own process, so that models stay loaded; run it under a supervisor."""

import logging
import threading
import time
from typing import Any

from django.db import DatabaseError, InterfaceError, close_old_connections, connection
from redis import RedisError
from rq.job import Job as Delivery
from rq.queue import Queue
from rq.worker import SimpleWorker

from rag.work.sweeping import sweep

SWEEP_SECONDS = 2

logger = logging.getLogger(__name__)


class Worker(SimpleWorker):
    def work(self, burst: bool = False, *args: Any, **kwargs: Any) -> bool:
        if not burst:
            threading.Thread(target=_keep_sweeping, name="sweeper", daemon=True).start()
        return super().work(burst, *args, **kwargs)

    def execute_job(self, job: Delivery, queue: Queue) -> None:
        if not connection.in_atomic_block:
            close_old_connections()  # the database may have restarted since the last job
        super().execute_job(job, queue)


def _keep_sweeping() -> None:
    while True:
        try:
            sweep()
        except (DatabaseError, InterfaceError, RedisError) as error:
            logger.warning("Could not look for lost jobs: %s", error)
            connection.close()
        except Exception:
            logger.exception("Could not look for lost jobs")
        time.sleep(SWEEP_SECONDS)
