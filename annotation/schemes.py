"""A project's schemes."""

from annotation import questions
from annotation.models import Scheme
from projects.models import Project


def preset(project: Project, name: str) -> Scheme:
    """The project's own copy, so that what its annotators were asked stays fixed whatever later versions offer."""
    ready = questions.presets()[name]
    defaults = {"name": ready.name, "definition": questions.to_json(ready.questions)}
    return Scheme.objects.get_or_create(project=project, preset=name, defaults=defaults)[0]


def available(project: Project) -> list[Scheme]:
    ready = [preset(project, name) for name in questions.presets()]
    return [*ready, *project.schemes.filter(preset="").order_by("name")]
