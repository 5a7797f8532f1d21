from math import ceil
from typing import Any

from django.core.exceptions import ValidationError
from unfold.forms import AuthenticationForm

from rag.api.throttling import login_wait


class ThrottledLoginForm(AuthenticationForm):
    """Shares its count of attempts with the API's login, and looks at no password while it is over the limit."""

    def clean(self) -> dict[str, Any]:
        if seconds := login_wait(self.request, self.cleaned_data.get("username", "")):
            raise ValidationError(f"Too many attempts. Try again in {ceil(seconds)} seconds.", code="throttled")
        return super().clean()
