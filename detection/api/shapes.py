from typing import Any

from django.conf import settings

from detection.mice.encoders import names
from projects.api.fields import Text


def _default_encoder() -> str:
    return str(settings.IDIOMINE_ENCODERS[0] if names.DEFAULT not in settings.IDIOMINE_ENCODERS else names.DEFAULT)


class Encoder(Text):
    def __init__(self, **options: Any) -> None:
        super().__init__(300, default=_default_encoder, allow_blank=False, help_text="One that `models` lists.")
