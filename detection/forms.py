from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from detection.mice import registry
from detection.mice.encoders import names


def encoder_choices() -> list[tuple[str, str]]:
    return [(name, names.short(name)) for name in settings.IDIOMINE_ENCODERS]


class TrainingForm(forms.Form):
    model = forms.ChoiceField(
        label=_("Model"), choices=[(name, f"{name}: {kind.about}") for name, kind in registry.MODELS.items()]
    )
    encoder = forms.ChoiceField(label=_("Encoder"), choices=encoder_choices)

    def __init__(self, data: Any = None) -> None:
        super().__init__(data, label_suffix="")
