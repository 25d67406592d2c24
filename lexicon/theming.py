"""A project's list of themes."""

from collections.abc import Iterable
from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _

from corpus.keys import folded, tidy
from lexicon import entries, finding
from lexicon.article import MAX_HEADWORD
from lexicon.models import Lexicon
from projects.errors import UserError
from projects.models import Project, User

MAX_THEMES = 1_000


def _locked(project: Project) -> Lexicon:
    return Lexicon.objects.select_for_update().get(pk=finding.lexicon_of(project).pk)


@transaction.atomic
def add(project: Project, names: Iterable[str]) -> dict[str, str]:
    """Returns each name as the list spells it."""
    lexicon, names = _locked(project), list(names)
    known = {folded(each): each for each in [*map(tidy, reversed(names)), *lexicon.themes]}
    if len(known) > MAX_THEMES or not all(0 < len(each) <= MAX_HEADWORD for each in known):
        raise UserError(
            _("There can be %(n)d themes, each with a name of up to %(size)d characters.")
            % {"n": MAX_THEMES, "size": MAX_HEADWORD}
        )
    lexicon.themes = sorted(known.values(), key=folded)
    lexicon.save(update_fields=["themes"])
    return {each: known[folded(each)] for each in names}


@transaction.atomic
def rename(*, editor: User, project: Project, old: str, new: str) -> None:
    """In the entries too. An existing name merges the two, and an empty one removes the theme."""
    lexicon = _locked(project)
    lexicon.themes = [each for each in lexicon.themes if each != old]
    lexicon.save(update_fields=["themes"])
    new = add(project, [new])[new] if tidy(new) else ""
    for entry in project.entries.live().filter(themes__contains=[old]).order_by("pk"):
        themes = tuple(dict.fromkeys(filter(None, (new if each == old else each for each in entry.themes))))
        article = replace(entry.article, themes=themes)
        entries.save(editor=editor, entry=entry, article=article, version=entry.version, note=_("Changed a theme"))
