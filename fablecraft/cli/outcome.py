import json
from dataclasses import dataclass
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder


@dataclass(frozen=True)
class Outcome:
    """What a command gives: `data` for programs and `text` for people."""

    data: dict[str, Any]
    text: str
    failed: bool = False

    def show(self, as_json: bool) -> None:
        print(json.dumps(self.data, cls=DjangoJSONEncoder) if as_json else self.text, flush=True)
