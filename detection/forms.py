from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from corpus.models import Source
from detection.discovery import scanning
from detection.mice import registry
from detection.mice.active import planning, strategies
from detection.mice.encoders import names
from detection.models import Detector
from projects.models import Project


def encoder_choices() -> list[tuple[str, str]]:
    return [(name, names.short(name)) for name in settings.IDIOMINE_ENCODERS]


class TrainingForm(forms.Form):
    model = forms.ChoiceField(
        label=_("Model"), choices=[(name, f"{name}: {kind.about}") for name, kind in registry.MODELS.items()]
    )
    encoder = forms.ChoiceField(label=_("Encoder"), choices=encoder_choices)
    model_labels = forms.BooleanField(label=_("Also learn from what was accepted from a model"), required=False)


class LearningForm(forms.Form):
    strategy = forms.ChoiceField(
        label=_("Strategy"),
        choices=[(name, each.title) for name, each in strategies.STRATEGIES.items()],
        initial=strategies.DEFAULT,
    )
    encoder = forms.ChoiceField(label=_("Encoder"), choices=encoder_choices)
    every = forms.IntegerField(label=_("Judgments a round"), min_value=5, max_value=5_000, initial=planning.EVERY)
    random_share = forms.IntegerField(
        label=_("Percent drawn at random"), min_value=5, max_value=100, initial=planning.RANDOM_SHARE
    )
    control_share = forms.IntegerField(label=_("Percent with the suggestion hidden"), min_value=0, max_value=100)


class ScanForm(forms.Form):
    detector = forms.ModelChoiceField(Detector.objects.none(), label=_("Detector"), empty_label=None)
    source = forms.ModelChoiceField(Source.objects.none(), label=_("Text"), required=False, empty_label=_("All texts"))

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data)
        fields: Any = self.fields
        fields["detector"].queryset = usable = project.detectors.filter(card__model__in=scanning.MODELS)
        fields["source"].queryset = project.sources.ready().filter(sentence_count__gt=0)
        self.initial["detector"] = usable.filter(card__model="tagger").first()
        self.possible = usable.exists()
