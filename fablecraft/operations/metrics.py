"""Prometheus metrics. Workers need no port of their own: what they do is counted from the database."""

import os
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.db.models import Count, F, Min, QuerySet, Sum
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, CollectorRegistry, generate_latest, multiprocess
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from compliance.models import Audit
from rag.models import Chunk, Entity, Job, TokenUsage
from rag.work.presence import workers_by_queue


def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        return JsonResponse({"detail": "Metrics are off. Set METRICS_TOKEN."}, status=404)
    if not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {settings.METRICS_TOKEN}"):
        return JsonResponse({"detail": "Send METRICS_TOKEN as a bearer token."}, status=401)
    registry = CollectorRegistry()
    registry.register(StoredState())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        multiprocess.MultiProcessCollector(registry)
    else:
        registry.register(REGISTRY)
    return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)


class StoredState(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        yield _grouped("entities", "Entities.", Entity.objects.all(), "status")
        yield _grouped("chunks", "Chunks that are searched.", Chunk.objects.current(), "processing_status")
        yield _grouped("audits", "Audits.", Audit.objects.all(), "status")
        yield _grouped("jobs", "Jobs, those of the last two weeks included.", Job.objects.all(), "queue", "status")
        tokens = Sum(F("prompt_tokens") + F("completion_tokens"))
        yield _grouped("tokens", "Language-model tokens spent.", TokenUsage.objects.all(), "purpose", total=tokens)

        workers, alive = GaugeMetricFamily("fablecraft_workers", "Workers alive.", labels=["queue"]), workers_by_queue()
        for queue in settings.RQ_QUEUES:
            workers.add_metric([queue], alive[queue])
        yield workers

        oldest = Job.objects.filter(status=Job.Status.PENDING).aggregate(due=Min("due_at"))["due"]
        waited = max(0.0, (timezone.now() - oldest).total_seconds()) if oldest else 0
        yield GaugeMetricFamily("fablecraft_longest_wait_seconds", "How long the oldest job has waited.", waited)


def _grouped(name: str, about: str, rows: QuerySet[Any], *fields: str, total: Any = None) -> GaugeMetricFamily:
    gauge = GaugeMetricFamily(f"fablecraft_{name}", about, labels=fields)
    for *labels, value in rows.order_by().values_list(*fields).annotate(value=total or Count("*")):
        gauge.add_metric(labels, value)
    return gauge
