import tempfile
from typing import Any

from django import forms
from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from annotation import access, datasets
from annotation.models import Campaign
from projects.access import LEADS, Actor


class ExportForm(forms.Form):
    format = forms.ChoiceField(
        label=_("Format"),
        required=False,
        choices=[*((name, each.title) for name, each in datasets.FORMATS.items()), *datasets.JUDGMENT_FORMATS.items()],
    )
    campaign = forms.ModelChoiceField(
        Campaign.objects.none(), label=_("From"), required=False, empty_label=_("The whole project")
    )
    unclear = forms.BooleanField(label=_("Keep what was settled as vague or don't know"), required=False)

    def __init__(self, data: Any, actor: Actor) -> None:
        super().__init__(data)
        campaign: Any = self.fields["campaign"]
        campaign.queryset = Campaign.objects.of(actor.project)


@access.revealing(LEADS)
def export(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    form = ExportForm(request.GET, actor)
    context: dict[str, Any] = {"actor": actor, "form": form}
    if form.is_valid():
        name = form.cleaned_data["format"] or "sloie"
        scope = datasets.Scope(actor.project, form.cleaned_data["campaign"], form.cleaned_data["unclear"])
        dataset = datasets.FORMATS.get(name)
        if "download" in request.GET:
            stream = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
            datasets.export(scope, name, stream)
            stream.seek(0)
            suffix = dataset.suffix if dataset else f"-{name}.csv"
            return FileResponse(stream, as_attachment=True, filename=f"{actor.project.slug}{suffix}")
        context["tally"] = datasets.tally(scope, scope.meanings(dataset)) if dataset else None
    return render(request, "annotation/export.html", context)
