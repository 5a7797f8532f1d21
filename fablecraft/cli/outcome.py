import json
import sys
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
        text = json.dumps(self.data, cls=DjangoJSONEncoder) if as_json else self.text
        encoding = sys.stdout.encoding or "utf-8"
        print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)
