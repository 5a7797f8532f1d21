"""Rate limits, counted in Redis so that all web servers share them."""

import logging
import time
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.core.cache.backends.locmem import LocMemCache
from redis import RedisError
from rest_framework.throttling import BaseThrottle

from rag.models.chunk import text_hash

PERIODS = {"s": 1, "m": 60, "h": 3600, "d": 86400}

logger = logging.getLogger(__name__)
_own_counts = LocMemCache("throttle", {})


def seconds_to_wait(key: str, rate: str) -> float:
    """Count one use against a rate such as "10/minute". Zero if it is allowed."""
    limit, _, unit = rate.partition("/")
    period = PERIODS[unit[0]]
    window, elapsed = divmod(time.time(), period)
    name = f"throttle:{text_hash(ascii(key))}:{window}"
    try:
        cache.add(name, 0, period + 1)
        count = cache.incr(name)
    except (RedisError, ValueError) as error:
        logger.warning("Redis is down, so this process counts requests alone: %s", error)
        _own_counts.add(name, 0, period + 1)
        count = _own_counts.incr(name)
    return period - elapsed if count > int(limit) else 0


def login_wait(request: Any, username: str) -> float:
    """Count a login attempt, for the API and the admin alike: by address and name, and more loosely by address."""
    address = BaseThrottle().get_ident(request)
    limit, _, unit = str(settings.LOGIN_RATE_LIMIT).partition("/")
    return max(
        seconds_to_wait(f"login {address} {username.casefold()}", f"{limit}/{unit}"),
        seconds_to_wait(f"login {address}", f"{int(limit) * 10}/{unit}"),
    )


class CallerThrottle(BaseThrottle):
    """`API_RATE_LIMIT`, for each user or key."""

    def allow_request(self, request: Any, view: Any) -> bool:
        if not settings.API_RATE_LIMIT:
            return True
        self.seconds = seconds_to_wait(f"api {request.user.pk or self.get_ident(request)}", settings.API_RATE_LIMIT)
        return not self.seconds

    def wait(self) -> float:
        return self.seconds
