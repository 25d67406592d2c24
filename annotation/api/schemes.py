from typing import Any

from django.db.models import QuerySet

from annotation import schemes
from annotation.api.shapes import QuestionShape
from annotation.forms.schemes import MAX_QUESTIONS
from annotation.models import Scheme
from annotation.questions import from_json
from projects import access
from projects.api.base import InProject, Readable, operation
from projects.api.fields import Text, shape, stored

SchemeShape = stored(Scheme, "id name preset", questions=QuestionShape(many=True))
Definition = shape("Definition", name=Text(120), questions=QuestionShape(many=True, max_length=MAX_QUESTIONS))


class Schemes(Readable, InProject):
    """The ready schemes, which have a `preset`, and the project's own."""

    model, serializer_class, lookup_url_kwarg, readers = Scheme, SchemeShape, "scheme_id", access.LEADS

    def visible(self) -> QuerySet[Scheme]:
        schemes.available(self.project)
        return self.project.schemes.all()

    @operation("post", takes=Definition, gives=SchemeShape, status=201)
    def create(self, name: str, questions: Any) -> Scheme:
        """Exports, training and the lexicon read its first question."""
        return schemes.save(Scheme(project=self.project), name, from_json(questions), by=self.user)

    @operation("put", takes=Definition, gives=SchemeShape)
    def update(self, name: str, questions: Any) -> Scheme:
        """Labels that have been given cannot change their meaning."""
        return schemes.save(self.target, name, from_json(questions), by=self.user)
