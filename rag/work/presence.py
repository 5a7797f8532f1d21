"""Which workers are alive. Each names one of its database connections, so the name goes when the process does."""

from collections import Counter

from django.db import connection

PREFIX = "fablecraft worker "


def announce(queues: list[str]) -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT set_config('application_name', %s, false)", [PREFIX + ",".join(queues)])


def workers_by_queue() -> Counter[str]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_stat_clear_snapshot()")
        cursor.execute(
            "SELECT application_name FROM pg_stat_activity"
            " WHERE datname = current_database() AND starts_with(application_name, %s)",
            [PREFIX],
        )
        return Counter(queue for (name,) in cursor.fetchall() for queue in name.removeprefix(PREFIX).split(","))
