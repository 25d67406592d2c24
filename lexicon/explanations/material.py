"""The lexicon and the models on offer, as explaining needs them."""

import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _

from lexicon.article import DRAFT, Sense
from lexicon.explain import backend
from lexicon.explain.prompts import Idiom
from lexicon.models import Entry, Explanation, TunedModel
from projects.errors import UserError
from projects.models import Project


def idiom_of(entry: Entry, sense: Sense, explanations: dict[str, str] | None = None) -> Idiom:
    """A draft's definition has not been reviewed, so no model sees it."""
    own, examples = entry.article, tuple(each.text for each in sense.examples if not each.literal)
    return Idiom(
        own.headword, own.language, sense.definition * (own.status != DRAFT), examples, own.themes, explanations or {}
    )


def solved(project: Project) -> Iterator[Idiom]:
    """The senses of reviewed and published entries, with their approved explanations."""
    reviewed = project.entries.live().exclude(status=DRAFT)
    approved: dict[tuple[int, str], dict[str, str]] = defaultdict(dict)
    rows = Explanation.objects.filter(entry__in=reviewed, state=Explanation.State.APPROVED)
    for entry_id, sense_id, language, text in rows.values_list("entry", "sense", "language", "text"):
        approved[entry_id, sense_id][language] = text
    for entry in reviewed.order_by("pk").iterator():
        for sense in entry.article.senses:
            yield idiom_of(
                entry,
                sense,
                {code: text for old in sense.ids for code, text in approved.get((entry.pk, old), {}).items()},
            )


def on_offer(project: Project) -> list[str]:
    return [*settings.IDIOMINE_GENERATORS, *map(str, project.tuned_models.order_by("pk"))]


def check_offered(project: Project, name: str) -> None:
    """No member may make the server fetch a model, or call an address, that the operator has not listed."""
    if name not in on_offer(project):
        raise UserError(_("The model “%s” is not on offer here.") % name[:200])


def _unpacked(model: TunedModel) -> Path:
    folder = Path(settings.IDIOMINE_HOME) / "cache" / "generators" / Path(model.archive.name or "").stem
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with model.archive.open("rb") as stream, zipfile.ZipFile(stream) as archive:
            archive.extractall(draft := Path(tempfile.mkdtemp(dir=folder.parent)))
        draft.rename(folder)
    return folder


def connect(project: Project, name: str) -> backend.Backend:
    check_offered(project, name)
    tuned = next((each for each in project.tuned_models.all() if str(each) == name), None)
    return backend.connect(str(_unpacked(tuned)) if tuned else name, settings.IDIOMINE_SERVERS)
